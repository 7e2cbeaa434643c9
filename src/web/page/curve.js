/** @import { Epoch } from "./types.js" */
import { cleared, find } from "./dom.js";

const canvas = find("#curve", HTMLCanvasElement);

/**
 * Training and validation error on a logarithmic scale, and the epoch whose weights were kept.
 * @type {(epochs: Epoch[], best?: number) => void}
 */
export function drawCurve(epochs, best) {
  const context = cleared(canvas);
  const colour = (/** @type {string} */ name) => getComputedStyle(canvas).getPropertyValue(name);
  const [left, right, top, bottom] = [50, canvas.clientWidth - 4, 8, canvas.clientHeight - 20];
  const errors = epochs.flat();
  const least = errors.reduce((a, b) => Math.min(a, b), Infinity);
  const most = errors.reduce((a, b) => Math.max(a, b), 1.01 * least);
  const x = (/** @type {number} */ epoch) => left + ((right - left) * epoch) / epochs.length;
  const y = (/** @type {number} */ error) =>
    bottom - ((bottom - top) * Math.log(error / least)) / Math.log(most / least);

  /** @type {(points: number[][], name: string, dash?: number[]) => void} */
  function line(points, name, dash = []) {
    context.beginPath();
    for (const [across, down] of points) context.lineTo(across, down);
    context.strokeStyle = colour(name);
    context.setLineDash(dash);
    context.stroke();
  }

  line(
    [
      [left, top],
      [left, bottom],
      [right, bottom],
    ],
    "--line",
  );
  context.font = "12px system-ui, sans-serif";
  context.fillStyle = colour("--muted");
  context.textAlign = "right";
  for (const error of [least, most]) context.fillText(error.toPrecision(2), left - 6, y(error) + 4);
  context.fillText(`epoch ${epochs.length}`, right, bottom + 16);
  line(
    epochs.map(([error], epoch) => [x(epoch), y(error)]),
    "--training",
    [2, 2],
  );
  context.lineWidth = 2;
  line(
    epochs.map(([, error], epoch) => [x(epoch), y(error)]),
    "--validation",
  );
  if (best === undefined) return;
  line(
    [
      [x(best - 1), top],
      [x(best - 1), bottom],
    ],
    "--accent",
  );
  const isLate = 2 * best > epochs.length;
  context.fillStyle = colour("--accent");
  context.textAlign = isLate ? "right" : "left";
  context.fillText(`kept: epoch ${best}`, x(best - 1) + (isLate ? -6 : 6), top + 10);
}
