import { render } from "preact";
import { Module } from "./scene/module";
import { AudioPlayer } from "./game/audio_player";
import { App } from "./ui/app";

async function start(): Promise<void> {
  if (location.protocol === "file:")
    throw new Error("this folder must come from a web server, such as `python3 -m http.server`.");
  const response = await fetch("scene.wasm");
  if (!response.ok) throw new Error(`the server answers ${response.status} for scene.wasm.`);
  const module = await Module.load(await response.arrayBuffer());
  document.body.replaceChildren();
  render(<App module={module} audio={new AudioPlayer(module)} />, document.body);
}

start().catch((error: unknown) => {
  const cause =
    error instanceof WebAssembly.CompileError
      ? "it needs a browser from 2023 or later, with WebAssembly SIMD."
      : (error as Error).message;
  const words = document.querySelector(".splash");
  if (words) words.textContent = `Spate cannot start: ${cause}`;
});
