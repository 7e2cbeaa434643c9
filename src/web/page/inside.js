/** @import { Answer, Model } from "./types.js" */
import { drawBars } from "./bars.js";
import { byId, contextOf, find, newCanvas } from "./dom.js";

const input = contextOf(find("#input", HTMLCanvasElement));
const WHITE = [1, 1, 1];
const AMBER = [1.7, 1.35, 0.6];
/** @type {Model | undefined} */
let shown;

/** @type {(context: CanvasRenderingContext2D, levels: number[], tint: number[]) => HTMLCanvasElement} */
function paint(context, levels, tint) {
  const image = context.createImageData(input.canvas.width, input.canvas.height);
  for (const [pixel, level] of levels.entries()) {
    image.data.set([...tint.map((gain) => gain * level), 255], 4 * pixel);
  }
  context.putImageData(image, 0, 0);
  return context.canvas;
}

/** The second job's panel. @type {(answer: Answer, model: Model) => void} */
export function showInside({ faces, activity }, model) {
  if (!model.hidden) return;
  const { count, weights } = model.hidden;
  if (shown !== model) {
    shown = model;
    const { width, height } = input.canvas;
    byId("hidden").replaceChildren(
      ...weights.map((unit) => paint(newCanvas(width, height), unit, AMBER)),
    );
    const some = weights.length < count ? `${weights.length} of ` : "";
    byId("hidden-count").textContent = `${some}${count} hidden units`;
    byId("output-count").textContent = `${model.classes.length} outputs`;
  }
  paint(input, activity?.input ?? [], WHITE);
  for (const [unit, tile] of byId("hidden").querySelectorAll("canvas").entries()) {
    tile.style.setProperty("--lit", String(activity?.hidden[unit] ?? 0));
  }
  drawBars(byId("outputs"), faces.at(0), model);
}
