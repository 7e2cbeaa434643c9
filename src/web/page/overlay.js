/** @import { Face, Model, Source } from "./types.js" */
import { cleared, find } from "./dom.js";

const UNCERTAIN = "#b4b4b4";
const canvas = find("#overlay", HTMLCanvasElement);

/** @type {(face: Face, model: Model) => string} */
export const colourOf = (face, model) =>
  face.doubt ? UNCERTAIN : model.colours[model.classes.indexOf(face.direction)];

/** @type {(face: Face) => string} */
export const labelOf = (face) => face.direction + (face.doubt ? "?" : "");

/**
 * Each face's box, its label and the way it points, over a picture that is fitted to the stage.
 * @type {(source: Source, faces: Face[], model: Model) => void}
 */
export function drawOverlay({ element, kind }, faces, model) {
  const [columns, rows] =
    element instanceof HTMLVideoElement
      ? [element.videoWidth, element.videoHeight]
      : [element.width, element.height];
  const context = cleared(canvas);
  const scale = Math.min(canvas.clientWidth / columns, canvas.clientHeight / rows);
  const mirror = kind === "camera" ? -1 : 1;
  for (const face of faces) {
    if (!face.box) continue;
    const [width, height] = [face.box[2] * scale, face.box[3] * scale];
    const x = canvas.clientWidth / 2 + mirror * ((face.box[0] - columns / 2) * scale + width / 2);
    const y = canvas.clientHeight / 2 + (face.box[1] - rows / 2) * scale + height / 2;
    const [left, top] = [x - width / 2, y - height / 2];
    context.strokeStyle = context.fillStyle = colourOf(face, model);
    context.lineWidth = width < 60 ? 2 : 3;
    context.lineCap = "round";
    context.beginPath();
    context.roundRect(left, top, width, height, width / 12);
    if (face.toward) {
      context.moveTo(x, y);
      context.lineTo(x + mirror * face.toward[0] * height * 0.7, y + face.toward[1] * height * 0.7);
    }
    context.stroke();

    // In a crowd a small face has only its number, and the list beside the picture has the rest.
    const size = width < 60 ? 11 : 16;
    const number = faces.length > 1 ? `${face.id + 1} ` : "";
    const text = number && width < 60 ? number.trim() : number + labelOf(face);
    context.font = `600 ${size}px system-ui, sans-serif`;
    const labelTop = Math.max(top - size - 9, 0);
    context.beginPath();
    context.roundRect(
      Math.max(left, 0),
      labelTop,
      context.measureText(text).width + size,
      size + 6,
      5,
    );
    context.fill();
    context.fillStyle = "#0d1015";
    context.fillText(text, Math.max(left, 0) + size / 2, labelTop + size);
  }
}
