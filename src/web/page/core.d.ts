// The part of Emscripten's module that the worker uses. core.js is built from ../core.cpp.

export default function createModule(): Promise<{
  HEAPU8: Uint8Array<ArrayBuffer>;
  _facedir_payload(size: number): number;
  _facedir_on_epoch(listener: number): void;
  addFunction(listener: (training: number, validation: number) => void, signature: "vdd"): number;
  ccall(name: "facedir_call", result: "string", types: ["string"], request: [string]): string;
}>;
