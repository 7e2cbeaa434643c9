/**
 * The element that the page is known to have.
 * @template {Element} Kind
 * @param {string} selector
 * @param {new () => Kind} kind
 * @param {ParentNode} [within]
 * @returns {Kind}
 */
export function find(selector, kind, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`the page has no ${selector}`);
  return found;
}

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => find(`#${id}`, HTMLElement);

/** @type {(tag: string, className: string, ...children: (Node | string)[]) => HTMLElement} */
export function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/** @type {(width: number, height: number) => CanvasRenderingContext2D} */
export function newCanvas(width, height) {
  return contextOf(Object.assign(document.createElement("canvas"), { width, height }));
}

/** @type {(canvas: HTMLCanvasElement) => CanvasRenderingContext2D} */
export const contextOf = (canvas) =>
  /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/**
 * Clears a canvas for drawing in CSS pixels, at the screen's own resolution.
 * @type {(canvas: HTMLCanvasElement) => CanvasRenderingContext2D}
 */
export function cleared(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = contextOf(canvas);
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/** Tells a screen reader. @type {(text: string) => void} */
export function announce(text) {
  byId("announcer").textContent = text;
}

/** @type {(failure: unknown) => string} */
export const messageOf = (failure) =>
  failure instanceof Error ? failure.message : String(failure);

/** @type {(button: string, input: string, open: (file: File) => void) => void} */
export function chooseFileWith(button, input, open) {
  const chooser = find(`#${input}`, HTMLInputElement);
  byId(button).onclick = () => chooser.click();
  chooser.onchange = () => {
    const file = chooser.files?.[0];
    chooser.value = ""; // so that the same file can be chosen again
    if (file) open(file);
  };
}
