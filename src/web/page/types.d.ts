// What passes between the page and ../core.cpp.

export interface Face {
  id: number;
  direction: string;
  confidence: number;
  scores: number[];
  doubt: string; // empty if the answer is certain
  box?: [x: number, y: number, width: number, height: number];
  angles?: [yaw: number, pitch: number, roll: number];
  toward?: [x: number, y: number]; // the facing vector, as the picture shows it
}

export interface Answer {
  faces: Face[]; // largest first
  events: { face: number; kind: "enter" | "leave" | "gesture"; direction: string }[];
  activity?: { input: number[]; hidden: number[] }; // for the largest face
  prompt?: { isHolding: boolean; progress: number }; // while recording
  crop?: number[]; // 960 inputs to learn from
}

export interface Model {
  classes: string[];
  colours: string[];
  enoughPixels: number;
  maxMegabytes: number;
  hidden?: { count: number; weights: number[][] }; // of a 960-input model
}

export interface ModelFile {
  name: string;
  bytes?: Uint8Array<ArrayBuffer>; // none for a built-in model
}

export interface Trained {
  payload: Uint8Array<ArrayBuffer>; // the model file
  bestEpoch: number;
  stoppedEarly: boolean;
  accuracy: number;
}

export type Epoch = [trainingError: number, validationError: number];

export interface Request {
  method: "use" | "detect" | "restart" | "record" | "track" | "train";
  payload?: Uint8Array | ImageBitmap | undefined;
  [argument: string]: unknown;
}

export interface Take {
  label: string;
  crops: number[][];
}

// A camera, a photo or the sample.
export interface Source {
  kind: "camera" | "photo" | "sample";
  element: HTMLVideoElement | HTMLCanvasElement;
  nextFrame?: () => Promise<number>; // its time in seconds; a photo has no frames
  stop?: () => void;
}
