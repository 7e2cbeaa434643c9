/** @import { Source } from "./types.js" */

const BUSY = "The camera is busy or did not start. Close other programs that use it, and try again";
const PROBLEMS = new Map([
  ["NotAllowedError", "The camera was refused. Allow it in the address bar and try again"],
  ["NotFoundError", "No camera was found. Plug one in and try again"],
  ["TypeError", "Browsers offer the camera only over https or on localhost. Open the page there"],
]);
const LONGEST_START = 10000; // milliseconds

/**
 * Throws an error that says what to do.
 * @param {(problem: string) => void} onLost
 * @returns {Promise<Source>}
 */
export async function openCamera(onLost) {
  const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
  /** @type {MediaStreamTrack[]} */
  let tracks = [];
  const stop = () => tracks.forEach((track) => track.stop());
  try {
    const stream = await navigator.mediaDevices.getUserMedia({
      video: { facingMode: "user", width: { ideal: 640 }, height: { ideal: 480 } },
    });
    tracks = stream.getTracks();
    video.srcObject = stream;
    await Promise.race([video.play(), new Promise((_, fail) => setTimeout(fail, LONGEST_START))]);
  } catch (failure) {
    stop();
    const problem = PROBLEMS.get(failure instanceof Error ? failure.name : "") ?? BUSY;
    throw new Error(`${problem}, or open a photo.`, { cause: failure });
  }
  for (const track of tracks) {
    track.onended = () =>
      onLost("The camera was unplugged or switched off. Start it again, or open a photo.");
  }
  return {
    kind: "camera",
    element: video,
    nextFrame: () =>
      new Promise((resolve) => video.requestVideoFrameCallback((now) => resolve(now / 1000))),
    stop,
  };
}
