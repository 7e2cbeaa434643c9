/** @import { Answer, Model, ModelFile, Source } from "./types.js" */
import { byId } from "./dom.js";
import { Engine } from "./engine.js";

/** Gives one source at a time to one model, and passes on the answers. */
export class Viewer {
  #engine = new Engine();
  /** @type {ModelFile | undefined} */
  #file;
  /** @type {Model | undefined} */
  model;
  /** @type {Source | undefined} */
  source;
  isPaused = false;
  // Rises with each change, so that an answer from before it is dropped.
  #round = 0;
  /** @type {{ onAnswer: (answer: Answer) => void, end: () => void } | undefined} */
  #recording;

  /**
   * @param {(answer: Answer, model: Model, source: Source) => void} onAnswer
   * @param {(failure: unknown) => void} onFailure
   */
  constructor(onAnswer, onFailure) {
    this.onAnswer = onAnswer;
    this.onFailure = onFailure;
  }

  /** Throws if the file is no model, and then the one before it stays. @param {ModelFile} file */
  async use(file) {
    if (file === this.#file) return;
    const before = this.#file;
    this.#file = file;
    this.#interrupt();
    try {
      this.model = await this.#engine.use(file);
    } catch (failure) {
      if (this.#file === file) this.#file = before;
      throw failure;
    } finally {
      this.#run();
    }
  }

  /** @param {Source} source */
  show(source, isPaused = false) {
    if (source !== this.source) {
      this.source?.stop?.();
      byId("picture").replaceChildren(source.element);
    }
    document.body.classList.toggle("mirrored", source.kind === "camera");
    Object.assign(this, { source, isPaused });
    this.#run();
  }

  /**
   * Records a class from the frames that follow. Another source or model cuts it short.
   * @type {(label: string, onAnswer: (answer: Answer) => void) => Promise<void>}
   */
  async record(label, onAnswer) {
    await this.#engine.record(label);
    return new Promise((end) => (this.#recording = { onAnswer, end }));
  }

  #interrupt() {
    this.#recording?.end();
    this.#recording = undefined;
    return ++this.#round;
  }

  async #run() {
    const round = this.#interrupt();
    const { source, model } = this;
    if (!source || !model) return;
    const nextFrame = this.isPaused ? undefined : source.nextFrame;
    try {
      await this.#engine.restart();
      while (round === this.#round) {
        const seconds = await nextFrame?.();
        const picture = await createImageBitmap(source.element);
        if (round !== this.#round) return picture.close();
        const answer = await (seconds === undefined
          ? this.#engine.detect(picture)
          : this.#engine.track(picture, seconds));
        if (round !== this.#round) return;
        this.onAnswer(answer, model, source);
        if (answer.prompt) this.#recording?.onAnswer(answer);
        else this.#recording?.end();
        if (!nextFrame) return;
      }
    } catch (failure) {
      if (round === this.#round) this.onFailure(failure);
    }
  }
}
