// Runs the core off the main thread, and answers requests in order.
/** @import { Epoch, Request } from "./types.js" */
import createModule from "./core.js";

const core = await createModule();
const canvas = new OffscreenCanvas(1, 1);
const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
  canvas.getContext("2d", { willReadFrequently: true })
);

/** @type {Epoch[]} */
let epochs = [];
let lastReport = 0;

function reportEpochs() {
  postMessage({ epochs });
  epochs = [];
  lastReport = performance.now();
}

core._facedir_on_epoch(
  core.addFunction((training, validation) => {
    epochs.push([training, validation]);
    if (performance.now() - lastReport > 50) reportEpochs();
  }, "vdd"),
);

/** @param {ImageBitmap} bitmap */
function pixelsOf(bitmap) {
  const { width, height } = bitmap;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  return context.getImageData(0, 0, width, height).data;
}

/** @param {Request} request */
function call({ payload, ...request }) {
  if (payload instanceof ImageBitmap) {
    Object.assign(request, { width: payload.width, height: payload.height });
  }
  if (payload) {
    const bytes = payload instanceof ImageBitmap ? pixelsOf(payload) : payload;
    const address = core._facedir_payload(bytes.length);
    if (address === 0) throw new Error("there is not enough memory");
    core.HEAPU8.set(bytes, address);
  }
  const answer = JSON.parse(
    core.ccall("facedir_call", "string", ["string"], [JSON.stringify(request)]),
  );
  if (epochs.length > 0) reportEpochs();
  if (answer.payloadSize) {
    const address = core._facedir_payload(answer.payloadSize);
    answer.payload = core.HEAPU8.slice(address, address + answer.payloadSize);
  }
  return answer;
}

onmessage = ({ data }) => {
  try {
    postMessage(call(data));
  } catch (failure) {
    postMessage({ error: failure instanceof Error ? failure.message : String(failure) });
  }
};
postMessage({});
