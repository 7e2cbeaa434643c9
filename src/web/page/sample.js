// A clip for when there is no camera, made by fading and turning the sample faces.
/** @import { Source } from "./types.js" */
import { newCanvas } from "./dom.js";

export const SAMPLE_DIRECTIONS = ["straight", "left", "right", "up"];
export const SAMPLES_PER_DIRECTION = 10;

/**
 * Each pose with the seconds to reach it, the seconds that it is held, and its tilt in degrees.
 * @type {[direction: string, fade: number, hold: number, tilt?: number][]}
 */
const SCRIPT = [
  ["straight", 0.3, 1.4],
  ["left", 0.3, 1.4],
  ["straight", 0.3, 1],
  ["straight", 0.4, 1.2, 26],
  ["straight", 0.4, 1],
  ["right", 0.3, 1.4],
  ["straight", 0.3, 1],
  ["up", 0.3, 1.4],
  ["straight", 0.3, 1.2],
  ["left", 0.2, 0],
  ["straight", 0.2, 0],
  ["right", 0.2, 0],
  ["straight", 0.2, 0],
  ["left", 0.2, 0],
  ["straight", 0.2, 0],
  ["right", 0.2, 0],
];
// A face that turns also moves, by this many pixels.
/** @type {Record<string, number>} */
const SWAY = { straight: 0, left: 22, right: -22, up: 0 };
const DURATION = SCRIPT.reduce((sum, [, fade, hold]) => sum + fade + hold, 0);
const FRAME_TIME = 1 / 30;

/** @type {(direction: string, number: number) => Promise<HTMLImageElement>} */
export async function samplePicture(direction, number) {
  const picture = new Image();
  picture.src = `samples/${direction}${String(number).padStart(2, "0")}.jpg`;
  await picture.decode();
  return picture;
}

/** @returns {Promise<Source>} */
export async function openSample() {
  const pictures = await Promise.all(SAMPLE_DIRECTIONS.map((name) => samplePicture(name, 1)));
  const context = newCanvas(480, 360);
  context.imageSmoothingQuality = "high";

  /** @type {(direction: string, opacity: number, tilt: number, sway: number) => void} */
  function paint(direction, opacity, tilt, sway) {
    context.save();
    context.globalAlpha = opacity;
    context.translate(240 + sway, 260); // the neck
    context.rotate((tilt * Math.PI) / 180);
    context.drawImage(pictures[SAMPLE_DIRECTIONS.indexOf(direction)], -286, -360, 544, 510);
    context.restore();
  }

  /** @param {number} seconds */
  function draw(seconds) {
    let step = 0;
    for (seconds %= DURATION; seconds > SCRIPT[step][1] + SCRIPT[step][2]; step++) {
      seconds -= SCRIPT[step][1] + SCRIPT[step][2];
    }
    const [before, , , tiltBefore = 0] = SCRIPT[(step || SCRIPT.length) - 1];
    const [direction, fade, , tiltAfter = 0] = SCRIPT[step];
    const share = Math.min(seconds / fade, 1);
    const tilt = tiltBefore + (tiltAfter - tiltBefore) * share;
    const sway = SWAY[before] + (SWAY[direction] - SWAY[before]) * share;
    context.fillRect(0, 0, 480, 360);
    paint(before, 1, tilt, sway);
    paint(direction, share, tilt, sway);
  }

  let seconds = SCRIPT[0][1];
  let due = 0;
  draw(seconds);
  return {
    kind: "sample",
    element: context.canvas,
    // Every frame is shown, so a slow device sees the same clip, only slower.
    async nextFrame() {
      let now;
      do now = await new Promise(requestAnimationFrame);
      while (now < due);
      due = now + 900 * FRAME_TIME;
      draw((seconds += FRAME_TIME));
      return seconds;
    },
  };
}
