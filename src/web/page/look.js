/** @import { Answer, Model } from "./types.js" */
import { drawBars } from "./bars.js";
import { byId, find, make } from "./dom.js";
import { colourOf, labelOf } from "./overlay.js";

let gestureTimer = 0;

/** @param {string} gesture */
function showGesture(gesture) {
  const count = find(`[data-gesture="${gesture}"] b`, HTMLElement);
  count.textContent = String(Number(count.textContent) + 1);
  const banner = Object.assign(byId("gesture"), {
    textContent: gesture.replace("-", " "),
    hidden: false,
  });
  clearTimeout(gestureTimer);
  gestureTimer = setTimeout(() => (banner.hidden = true), 1200);
}

/** The first job's panel. @type {(answer: Answer, model: Model, isStill: boolean) => void} */
export function showLook({ faces, events }, model, isStill) {
  const face = faces.at(0);
  byId("verdict").textContent = face ? labelOf(face) : "no face";
  byId("verdict").style.color = face ? colourOf(face, model) : "var(--muted)";
  byId("doubt").textContent = face?.doubt ? `Uncertain: ${face.doubt}.` : "";
  drawBars(byId("look-scores"), face, model);
  for (const [axis, cell] of byId("angles").querySelectorAll("dd").entries()) {
    cell.textContent = face?.angles ? `${Math.round(face.angles[axis])}°` : "–";
  }
  const listed = faces.length > 1 ? faces : [];
  byId("faces").replaceChildren(
    ...listed.map((each) => make("li", "", make("b", "", `${each.id + 1}`), ` ${labelOf(each)}`)),
  );
  byId("gesture-log").hidden = isStill;
  for (const { kind, direction } of events) if (kind === "gesture") showGesture(direction);
}
