// The third job's panel.
/** @import { Answer, Epoch, Model, ModelFile } from "./types.js" */
/** @import { ClassRow } from "./class-list.js" */
import { drawBars } from "./bars.js";
import { ClassList } from "./class-list.js";
import { drawCurve } from "./curve.js";
import { announce, byId, chooseFileWith, find, messageOf } from "./dom.js";
import { Engine } from "./engine.js";
import { SAMPLE_DIRECTIONS, SAMPLES_PER_DIRECTION, samplePicture } from "./sample.js";

/**
 * @typedef {object} Host
 * @property {(label: string, onAnswer: (answer: Answer) => void) => Promise<void>} record
 * @property {(file: ModelFile) => Promise<void>} adopt throws if the file is no model
 * @property {() => number} maxMegabytes
 */

export class Teacher {
  #classes = new ClassList((row) => this.#attempt(() => this.#record(row)));
  /** A worker of its own, so that the picture goes on. @type {Engine | undefined} */
  #trainer;
  #isRecording = false;
  #isUnsaved = false;

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
    byId("train").onclick = () =>
      this.#trainer ? this.#trainer.stop() : this.#attempt(() => this.#train());
    byId("use-samples").onclick = () => this.#attempt(() => this.#useSamples());
    chooseFileWith("load", "model-file", (file) => this.#attempt(() => this.#load(file)));
    addEventListener("beforeunload", (event) => this.#isUnsaved && event.preventDefault());
  }

  /** The answer of the user's own model, if it is that. @type {(answer: Answer, own?: Model) => void} */
  show({ faces }, own) {
    if (own) drawBars(byId("own-scores"), faces.at(0), own);
  }

  /** @param {() => Promise<void>} work */
  async #attempt(work) {
    byId("teach-problem").textContent = "";
    try {
      await work();
    } catch (failure) {
      const message = messageOf(failure);
      byId("teach-problem").textContent = message.charAt(0).toUpperCase() + message.slice(1);
    }
  }

  /** @param {string} text */
  #report(text) {
    announce((byId("progress").textContent = text));
  }

  /** @param {ClassRow} row */
  async #record(row) {
    if (this.#isRecording) return;
    if (!row.label) throw new Error("Give the class a name first.");
    this.#isRecording = true;
    /** @type {number[][]} */
    const crops = [];
    row.takes.push(crops);
    try {
      await this.host.record(row.label, ({ prompt, crop }) => {
        const text = `${prompt?.isHolding ? "Hold" : "Get ready"}: ${row.label}`;
        if (byId("prompt-text").textContent !== text)
          announce((byId("prompt-text").textContent = text));
        find("#prompt-progress", HTMLProgressElement).value = prompt?.progress ?? 0;
        byId("prompt").hidden = false;
        if (crop) crops.push(crop);
        this.#classes.refresh();
      });
    } finally {
      this.#isRecording = false;
      byId("prompt").hidden = true;
      byId("prompt-text").textContent = "";
    }
    if (crops.length === 0) throw new Error("No face was recorded. Face the camera and try again.");
    this.#isUnsaved = true;
    this.#report(`Recorded ${crops.length} pictures of “${row.label}”.`);
  }

  async #useSamples() {
    const engine = new Engine();
    await engine.use({ name: "general" });
    const takes = await Promise.all(
      SAMPLE_DIRECTIONS.map(async (direction) => {
        const crops = [];
        for (let number = 1; number <= SAMPLES_PER_DIRECTION; number++) {
          const picture = await createImageBitmap(await samplePicture(direction, number));
          const { crop } = await engine.detect(picture, true);
          if (crop) crops.push(crop);
        }
        return crops;
      }),
    ).finally(() => engine.stop());
    if (!this.#classes.isEmpty) return;
    this.#classes.rows = [];
    for (const [index, name] of SAMPLE_DIRECTIONS.entries())
      this.#classes.add(name).takes = [takes[index]];
    this.#classes.refresh();
    byId("train").focus();
    this.#report("The sample faces are ready. Press Train.");
  }

  async #train() {
    const takes = this.#classes.takes();
    /** @type {Epoch[]} */
    const epochs = [];
    this.#trainer = new Engine();
    byId("train").textContent = "Stop";
    this.#report("Training…");
    try {
      const { payload, bestEpoch, stoppedEarly, accuracy } = await this.#trainer.train(
        takes,
        (more) => {
          epochs.push(...more);
          byId("curves").hidden = false;
          drawCurve(epochs);
        },
      );
      drawCurve(epochs, bestEpoch);
      await this.host.adopt({ name: "mine.model", bytes: payload });
      this.#offer(payload);
      const ending = stoppedEarly
        ? "Stopped early, as validation no longer improved."
        : "Finished.";
      this.#report(
        `${ending} Epoch ${bestEpoch} gets ${Math.round(100 * accuracy)}% of the pictures that ` +
          "were kept back right. Your network is answering now.",
      );
    } catch (failure) {
      this.#report("Training was stopped.");
      if (!(failure instanceof DOMException)) throw failure;
    } finally {
      this.#trainer.stop();
      this.#trainer = undefined;
      byId("train").textContent = "Train";
    }
  }

  /** @param {Uint8Array<ArrayBuffer>} bytes */
  #offer(bytes) {
    const href = URL.createObjectURL(new Blob([bytes]));
    byId("download").hidden = byId("download-note").hidden = false;
    byId("download").onclick = () => {
      Object.assign(document.createElement("a"), { href, download: "mine.model" }).click();
      this.#isUnsaved = false;
    };
  }

  /** @param {File} file */
  async #load(file) {
    const limit = this.host.maxMegabytes();
    if (file.size > limit * 2 ** 20) throw new Error(`A model file can have up to ${limit} MB.`);
    await this.host.adopt({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) });
    this.#report(`${file.name} is answering now.`);
  }
}
