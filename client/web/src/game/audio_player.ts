// Plays the scene library's sounds. Browsers allow sound only after a click or a key.
import { settings } from "./storage";
import type { Module } from "../scene/module";

/** In the order of `sp_sound`. */
const SOUNDS = ["count", "start", "win", "lose", "out", "chat", "fire", "land", "battle"] as const;
export type Sound = (typeof SOUNDS)[number];

const SAMPLE_RATE = 44100;

export class AudioPlayer {
  private audio?: AudioContext;
  private battle?: GainNode;
  private readonly buffers = new Map<Sound, AudioBuffer>();

  constructor(private readonly module: Module) {
    for (const gesture of ["pointerup", "keydown"])
      addEventListener(gesture, () => {
        // Where sound is forbidden or missing, the game is silent.
        this.wake().catch(() => undefined);
      });
  }

  play(sound: Sound): void {
    const { audio } = this;
    if (audio?.state === "running" && !settings.muted) this.start(audio, sound, audio.destination);
  }

  /** Bit i is `sp_sound` i. */
  playAll(bits: number): void {
    for (const sound of SOUNDS.filter((_, i) => (bits >> i) & 1)) this.play(sound);
  }

  /** From 0 to 1. The battle sound fades unless this is called again, so a pause is silent. */
  setBattle(loudness: number): void {
    if (!this.audio || !this.battle) return;
    const now = this.audio.currentTime;
    this.battle.gain
      .cancelScheduledValues(now)
      .setTargetAtTime(settings.muted ? 0 : loudness, now, 0.15)
      .setTargetAtTime(0, now + 0.3, 0.15);
  }

  private async wake(): Promise<void> {
    if (!this.audio) {
      this.audio = new AudioContext();
      this.battle = new GainNode(this.audio, { gain: 0 });
      this.battle.connect(this.audio.destination);
      this.start(this.audio, "battle", this.battle);
    }
    if (this.audio.state !== "running") await this.audio.resume();
  }

  private start(audio: AudioContext, sound: Sound, output: AudioNode): void {
    let buffer = this.buffers.get(sound);
    if (!buffer) {
      const samples = this.module.samples(SOUNDS.indexOf(sound));
      buffer = audio.createBuffer(1, samples.length, SAMPLE_RATE);
      buffer.getChannelData(0).set(samples);
      this.buffers.set(sound, buffer);
    }
    const source = new AudioBufferSourceNode(audio, { buffer, loop: sound === "battle" });
    source.connect(output);
    source.start();
  }
}
