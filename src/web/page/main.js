// Joins the picture's sources to the three jobs.
/** @import { Answer, Model, ModelFile, Source } from "./types.js" */
import { openCamera } from "./camera.js";
import { announce, byId, chooseFileWith, find, messageOf } from "./dom.js";
import { showInside } from "./inside.js";
import { showLook } from "./look.js";
import { drawOverlay, labelOf } from "./overlay.js";
import { openPhoto } from "./photo.js";
import { openSample } from "./sample.js";
import { wireTabs } from "./tabs.js";
import { Teacher } from "./teach.js";
import { Viewer } from "./viewer.js";

const GENERAL = { name: "general" };
const CLASSIC_FACE = { name: "classic-face" };
const CAPTIONS = {
  camera: "Your camera, shown as in a mirror.",
  photo: "Your photo. It stays on this device.",
  sample: "A sample of averaged faces, read live.",
};

const network = find("#network", HTMLSelectElement);
const viewer = new Viewer(present, showProblem);
const sample = openSample();
let job = "look";
let isRecording = false;
/** The user's own model. @type {ModelFile | undefined} */
let own;
/** @type {Answer | undefined} */
let latest;
// Rises with each source that is asked for, so that a slow one cannot replace a later one.
let wish = 0;
let shownWish = 0;

/** @param {unknown} failure */
function showProblem(failure) {
  byId("problem").textContent = messageOf(failure);
}

function chosenModel() {
  if (job === "inside") return own && network.value === "own" ? own : CLASSIC_FACE;
  return job === "teach" && own && !isRecording ? own : GENERAL;
}

/** @type {(answer: Answer, model: Model, source: Source) => void} */
function present(answer, model, source) {
  latest = answer;
  const isStill = source.kind === "photo";
  drawOverlay(source, answer.faces, model);
  if (job === "look") showLook(answer, model, isStill);
  if (job === "inside") showInside(answer, model);
  if (job === "teach") teacher.show(answer, chosenModel() === own ? model : undefined);

  // The sample plays unasked, and would talk over everything else.
  const news = answer.events.filter(({ kind }) => kind !== "leave").map((event) => event.direction);
  if (isStill) announce(answer.faces.map(labelOf).join(", ") || "no face");
  else if (source.kind === "camera" && !isRecording && news.length > 0) announce(news.join(", "));
}

/** @type {(opening: Promise<Source>, isPaused?: boolean) => Promise<void>} */
async function show(opening, isPaused = false) {
  const thisWish = ++wish;
  byId("problem").textContent = "";
  const source = await opening;
  if (thisWish < shownWish) return source.stop?.();
  shownWish = thisWish;
  viewer.show(source, isPaused);
  const isPlayingSample = source.kind === "sample" && !isPaused;
  byId("camera").textContent = source.kind === "camera" ? "Stop the camera" : "Start the camera";
  byId("sample").textContent = isPlayingSample ? "Pause the sample" : "Play the sample";
  byId("caption").textContent = CAPTIONS[source.kind];
}

const showSample = () => show(sample, matchMedia("(prefers-reduced-motion: reduce)").matches);
const showCamera = () =>
  show(openCamera((problem) => showSample().then(() => showProblem(problem))));

const teacher = new Teacher({
  async record(label, onAnswer) {
    if (viewer.source?.kind !== "camera") await showCamera();
    isRecording = true;
    try {
      await viewer.use(GENERAL);
      byId("stage").scrollIntoView({ block: "nearest" });
      await viewer.record(label, onAnswer);
    } finally {
      isRecording = false;
      await viewer.use(chosenModel());
    }
  },
  async adopt(file) {
    await viewer.use(file);
    own = file;
    network.value = viewer.model?.hidden ? "own" : "built-in";
    byId("network-choice").hidden = !viewer.model?.hidden;
    await viewer.use(chosenModel());
  },
  maxMegabytes: () => viewer.model?.maxMegabytes ?? 0,
});

wireTabs((panel) => {
  job = panel;
  viewer.use(chosenModel()).catch(showProblem);
});
network.onchange = () => viewer.use(chosenModel()).catch(showProblem);
addEventListener("resize", () => {
  if (viewer.source && viewer.model && latest)
    drawOverlay(viewer.source, latest.faces, viewer.model);
});

const ready = viewer.use(GENERAL);
/** @param {File} file */
function showPhoto(file) {
  show(ready.then(() => openPhoto(file, viewer.model?.enoughPixels ?? Infinity))).catch(
    showProblem,
  );
}

byId("camera").onclick = () =>
  (viewer.source?.kind === "camera" ? showSample() : showCamera()).catch(showProblem);
byId("sample").onclick = () => show(sample, viewer.source?.kind === "sample" && !viewer.isPaused);
chooseFileWith("photo", "photo-file", showPhoto);
for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  addEventListener(type, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    const file = event.dataTransfer?.files[0];
    if (type === "drop" && file) showPhoto(file);
  });
}

try {
  await Promise.all([ready, showSample()]);
  byId("loading").remove();
} catch (failure) {
  byId("loading").textContent = `This browser cannot run the networks: ${messageOf(failure)}`;
}
