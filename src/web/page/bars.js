/** @import { Face, Model } from "./types.js" */
import { make } from "./dom.js";

/** @type {(name: string, from: number, to: number, colour: string, className: string) => HTMLElement} */
function bar(name, from, to, colour, className) {
  const fill = make("i", "");
  Object.assign(fill.style, {
    marginLeft: `${100 * from}%`,
    width: `${100 * (to - from)}%`,
    background: colour,
  });
  const value = make("span", "", (to - from).toFixed(2));
  return make("div", className, make("span", "", name), make("span", "track", fill), value);
}

/**
 * A bar for each class's score, and one for the gap between the top two.
 * @type {(place: HTMLElement, face: Face | undefined, model: Model) => void}
 */
export function drawBars(place, face, { classes, colours }) {
  const scores = face?.scores ?? classes.map(() => 0);
  const best = Math.max(...scores);
  place.replaceChildren(
    ...classes.map((name, unit) =>
      bar(name, 0, scores[unit], colours[unit], name === face?.direction ? "best" : ""),
    ),
    bar("gap", best - (face?.confidence ?? 0), best, "var(--text)", "gap"),
  );
}
