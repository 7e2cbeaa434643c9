import { byId } from "./dom.js";

/**
 * The tabs of WAI-ARIA's authoring practices: one tab stop, and arrow keys between them.
 * @param {(panel: string) => void} onSelect
 */
export function wireTabs(onSelect) {
  const tabs = [
    .../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[role=tab]")),
  ];
  const panelOf = (/** @type {HTMLElement} */ tab) => tab.getAttribute("aria-controls") ?? "";
  for (const [index, tab] of tabs.entries()) {
    tab.onclick = () => {
      for (const other of tabs) {
        other.setAttribute("aria-selected", String(other === tab));
        other.tabIndex = other === tab ? 0 : -1;
        byId(panelOf(other)).hidden = other !== tab;
      }
      onSelect(panelOf(tab));
    };
    tab.onkeydown = (event) => {
      const places = {
        ArrowLeft: index - 1,
        ArrowRight: (index + 1) % tabs.length,
        Home: 0,
        End: -1,
      };
      const place = new Map(Object.entries(places)).get(event.key);
      if (place === undefined) return;
      event.preventDefault();
      tabs.at(place)?.focus();
      tabs.at(place)?.click();
    };
  }
}
