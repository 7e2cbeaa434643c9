/** @import { Source } from "./types.js" */
import { newCanvas } from "./dom.js";

/**
 * Upright, and on white where it is transparent, as the program reads it. Throws an error that says
 * what to do.
 * @param {File} file
 * @param {number} enoughPixels along the long side
 * @returns {Promise<Source>}
 */
export async function openPhoto(file, enoughPixels) {
  const bitmap = await createImageBitmap(file, { colorSpaceConversion: "none" }).catch((cause) => {
    const advice = "Try a JPEG, PNG or WebP file.";
    throw new Error(`${file.name} is no picture that this browser can read. ${advice}`, { cause });
  });
  const reduction = Math.max(1, Math.floor(Math.max(bitmap.width, bitmap.height) / enoughPixels));
  const context = newCanvas(
    Math.ceil(bitmap.width / reduction),
    Math.ceil(bitmap.height / reduction),
  );
  const { width, height } = context.canvas;
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.imageSmoothingQuality = "high";
  context.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  return { kind: "photo", element: context.canvas };
}
