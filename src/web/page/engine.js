/** @import { Answer, Epoch, Model, ModelFile, Request, Take, Trained } from "./types.js" */

/** The core in a worker of its own. Requests are answered in order. */
export class Engine {
  /** @type {Worker} */
  #worker;
  /** @type {{ resolve: (answer: any) => void, reject: (failure: Error) => void }[]} */
  #waiting = [];
  /** @type {(epochs: Epoch[]) => void} */
  #onEpochs = () => {};

  constructor() {
    // A worker that starts from a blob is bound by the page's security policy. One that starts
    // from a file would have only its server's.
    const script = JSON.stringify(new URL("worker.js", import.meta.url));
    const start = `import(${script}).catch((failure) => postMessage({ error: failure.message }))`;
    this.#worker = new Worker(URL.createObjectURL(new Blob([start], { type: "text/javascript" })));
    this.#worker.onmessage = ({ data }) => {
      if (data.epochs) this.#onEpochs(data.epochs);
      else if (data.error) this.#waiting.shift()?.reject(new Error(data.error));
      else this.#waiting.shift()?.resolve(data);
    };
    /** @type {Promise<unknown>} */
    this.ready = this.#answer();
  }

  /** @type {(file: ModelFile) => Promise<Model>} */
  use({ name, bytes }) {
    return this.#call({ method: "use", name, isFile: bytes !== undefined, payload: bytes });
  }

  /** @type {(picture: ImageBitmap, crops?: boolean) => Promise<Answer>} */
  detect(picture, crops = false) {
    return this.#call({ method: "detect", payload: picture, crops });
  }

  /** @type {(frame: ImageBitmap, seconds: number) => Promise<Answer>} */
  track(frame, seconds) {
    return this.#call({ method: "track", payload: frame, seconds });
  }

  /** The next frame starts another video. @type {() => Promise<unknown>} */
  restart() {
    return this.#call({ method: "restart" });
  }

  /** The next frames bring prompts and crops. @type {(label: string) => Promise<unknown>} */
  record(label) {
    return this.#call({ method: "record", label });
  }

  /** @type {(takes: Take[], onEpochs: (epochs: Epoch[]) => void) => Promise<Trained>} */
  train(takes, onEpochs) {
    this.#onEpochs = onEpochs;
    return this.#call({
      method: "train",
      takes: takes.map(({ label, crops }) => ({ label, count: crops.length })),
      payload: new Uint8Array(new Float32Array(takes.flatMap(({ crops }) => crops.flat())).buffer),
    });
  }

  /** Whatever it was doing fails with an AbortError. */
  stop() {
    this.#worker.terminate();
    for (const { reject } of this.#waiting.splice(0)) reject(new DOMException("", "AbortError"));
  }

  /** @type {() => Promise<any>} */
  #answer() {
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  /** @type {(request: Request) => Promise<any>} */
  async #call(request) {
    await this.ready;
    const { payload } = request;
    this.#worker.postMessage(request, payload instanceof ImageBitmap ? [payload] : []);
    return this.#answer();
  }
}
