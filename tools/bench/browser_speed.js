// Runs in the page that browser_speed.py opens.

/** @typedef {(frame: ImageBitmap, seconds: number) => Promise<boolean>} Track whether it saw a face */

/** @type {(path: string) => Promise<any>} */
const load = (path) => import(new URL(path, location.href).href);

async function loadFrames() {
  const rgb = new Uint8Array(await (await fetch("frames.rgb")).arrayBuffer());
  const frames = [];
  for (let at = 0; at < rgb.length; ) {
    const frame = new ImageData(640, 480);
    for (let byte = 0; byte < frame.data.length; byte++) {
      frame.data[byte] = byte % 4 === 3 ? 255 : rgb[at++];
    }
    frames.push(frame);
  }
  return frames;
}

/** @returns {Promise<Track>} */
async function newFacedir() {
  const engine = new (await load("page/engine.js")).Engine();
  await engine.use({ name: "general" });
  return async (frame, seconds) => (await engine.track(frame, seconds)).faces.length > 0;
}

/** @returns {Promise<Track>} */
async function newMediaPipe() {
  const { FaceLandmarker, FilesetResolver } = await load("peer/vision_bundle.mjs");
  const landmarker = await FaceLandmarker.createFromOptions(
    await FilesetResolver.forVisionTasks("peer/wasm"),
    {
      baseOptions: { modelAssetPath: "peer.task", delegate: "CPU" },
      runningMode: "VIDEO",
      outputFacialTransformationMatrixes: true,
    },
  );
  return async (frame, seconds) =>
    landmarker.detectForVideo(frame, 1000 * seconds).faceLandmarks.length > 0;
}

/** Seconds a frame, after a round to warm up. @type {(track: Track, frames: ImageData[]) => Promise<number>} */
async function frameTime(track, frames) {
  let elapsed = 0;
  let seen = 0;
  for (const [number, frame] of [...frames, ...frames].entries()) {
    const bitmap = await createImageBitmap(frame);
    const start = performance.now();
    seen += Number(await track(bitmap, number / 30));
    if (number >= frames.length) elapsed += performance.now() - start;
    bitmap.close();
  }
  if (seen < 1.9 * frames.length) throw new Error(`a face was seen in only ${seen} frames`);
  return elapsed / 1000 / frames.length;
}

export async function measure() {
  const frames = await loadFrames();
  return {
    frame: await frameTime(await newFacedir(), frames),
    "peer frame": await frameTime(await newMediaPipe(), frames),
  };
}
