/** @import { Take } from "./types.js" */
import { byId, find } from "./dom.js";

const FEWEST = 2;
const MOST = 6;

/** A class's row, with what has been recorded for it. */
export class ClassRow {
  /** For each take, its crops. @type {number[][][]} */
  takes = [];

  /** @param {string} name */
  constructor(name) {
    const template = find("#class-row", HTMLTemplateElement).content;
    this.element = find("li", HTMLElement, document.importNode(template, true));
    this.name = Object.assign(find("input", HTMLInputElement, this.element), { value: name });
    this.record = find(".record", HTMLButtonElement, this.element);
    this.remove = find(".remove", HTMLButtonElement, this.element);
  }

  get label() {
    return this.name.value.trim();
  }

  get count() {
    return this.takes.flat().length;
  }
}

/** The classes that the user is teaching. */
export class ClassList {
  /** @type {ClassRow[]} */
  rows = [];

  /** @param {(row: ClassRow) => void} onRecord */
  constructor(onRecord) {
    this.onRecord = onRecord;
    byId("add-class").onclick = () => this.add("").name.focus();
    for (const name of ["rest", "smile"]) this.add(name);
  }

  /** @param {string} name */
  add(name) {
    const row = new ClassRow(name);
    row.record.onclick = () => this.onRecord(row);
    // Of the last two, only the recordings go.
    row.remove.onclick = () => {
      row.takes = [];
      if (this.rows.length > FEWEST) this.rows = this.rows.filter((other) => other !== row);
      this.refresh();
      if (!row.element.isConnected) byId("add-class").focus();
    };
    this.rows.push(row);
    this.refresh();
    return row;
  }

  get isEmpty() {
    return this.rows.every((row) => row.count === 0);
  }

  /** Throws an error that says what is missing. @returns {Take[]} */
  takes() {
    const names = new Set();
    for (const { label, count } of this.rows) {
      if (!label) throw new Error("Give every class a name.");
      if (names.has(label.toLowerCase())) throw new Error(`Two classes are named “${label}”.`);
      if (count === 0) throw new Error(`Record “${label}” first.`);
      names.add(label.toLowerCase());
    }
    return this.rows.flatMap(({ label, takes }) => takes.map((crops) => ({ label, crops })));
  }

  refresh() {
    const list = byId("classes");
    for (const item of [...list.children]) {
      if (!this.rows.some(({ element }) => element === item)) item.remove();
    }
    for (const [index, row] of this.rows.entries()) {
      if (!row.element.isConnected) list.append(row.element);
      row.name.ariaLabel = `Name of class ${index + 1}`;
      row.record.ariaLabel = `Record class ${index + 1}`;
      row.remove.ariaLabel = `${this.rows.length > FEWEST ? "Remove" : "Clear"} class ${index + 1}`;
      row.remove.title = row.remove.ariaLabel;
      find(".count", HTMLElement, row.element).textContent = `${row.count} pictures`;
    }
    byId("add-class").hidden = this.rows.length >= MOST;
    byId("use-samples").hidden = !this.isEmpty;
  }
}
