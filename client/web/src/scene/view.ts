// A scene on a canvas. Places here are in the page's pixels, whatever the canvas's resolution.
import type { Point, Scene } from "./scene";

const MOST_PIXELS = 2560 * 1440;
const LEAST_DENSITY = 0.5;
const SLOW_DRAW_MS = 13;
const QUICK_DRAW_MS = 5;
const DRAWS_TO_JUDGE = 45;
const DENSITY_STEP = 1.25;

export interface Label {
  cell: Point;
  text: string;
  colour: string;
}

export class View {
  /** What the bars above and below cover. */
  margins = { top: 0, bottom: 0 };
  private readonly context: CanvasRenderingContext2D;
  private density = 1;
  private coarseness = 1;
  private drawTimes: number[] = [];

  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly scene: Scene,
  ) {
    const context = canvas.getContext("2d", { alpha: false });
    if (!context) throw new Error("this browser cannot draw on a canvas.");
    this.context = context;
  }

  get centre(): Point {
    return { x: this.canvas.clientWidth / 2, y: this.canvas.clientHeight / 2 };
  }

  /** Pixels to a cell. */
  get scale(): number {
    return this.scene.scale / this.density;
  }

  cellAt(place: Point): Point {
    return this.scene.cellAt(this.toCanvas(place));
  }

  zoom(factor: number, about = this.centre): void {
    this.scene.zoom(factor, this.toCanvas(about));
  }

  pan(by: Point): void {
    this.scene.pan(this.toCanvas(by));
  }

  /** Pans, for so many seconds, as fast as a cell is near the edge of the screen. */
  follow(cell: Point, seconds: number): void {
    const pixel = this.scene.pixelOf(cell);
    const push = (at: number, size: number): number =>
      (Math.min(Math.max(at, 0.15 * size), 0.85 * size) - at) * Math.min(1, 6 * seconds);
    const by = { x: push(pixel.x, this.canvas.width), y: push(pixel.y, this.canvas.height) };
    if (by.x || by.y) this.scene.pan(by);
  }

  draw(labels: Label[], labelSize: number): void {
    this.fit();
    const started = performance.now();
    this.scene.draw(this.context);
    this.judge(performance.now() - started);
    for (const label of labels) this.drawLabel(label, labelSize * this.density);
  }

  private toCanvas({ x, y }: Point): Point {
    return { x: x * this.density, y: y * this.density };
  }

  private fit(): void {
    const { canvas, margins } = this;
    const { clientWidth, clientHeight } = canvas;
    if (!clientWidth || !clientHeight) return;
    const most = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / clientWidth / clientHeight));
    const density = (this.density = most / this.coarseness);
    const width = Math.round(clientWidth * density);
    const height = Math.round(clientHeight * density);
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    this.scene.setViewport(width, height, margins.top * density, margins.bottom * density);
  }

  /** The processor draws every pixel, so a slow one is given fewer. */
  private judge(milliseconds: number): void {
    if (this.drawTimes.push(milliseconds) < DRAWS_TO_JUDGE) return;
    const usual = this.drawTimes.sort((a, b) => a - b)[DRAWS_TO_JUDGE >> 1] ?? 0;
    this.drawTimes = [];
    if (usual > SLOW_DRAW_MS && this.density / DENSITY_STEP >= LEAST_DENSITY)
      this.coarseness *= DENSITY_STEP;
    else if (usual < QUICK_DRAW_MS) this.coarseness = Math.max(1, this.coarseness / DENSITY_STEP);
  }

  private drawLabel({ cell, text, colour }: Label, size: number): void {
    const { context, canvas } = this;
    const pixel = this.scene.pixelOf(cell);
    if (pixel.x < 0 || pixel.x > canvas.width) return;
    context.font = `600 ${size}px system-ui, sans-serif`;
    const { width } = context.measureText(text);
    const x = Math.min(Math.max(pixel.x - width / 2, 0), canvas.width - width);
    const y = pixel.y - 1.6 * size;
    context.lineJoin = "round";
    context.lineWidth = size / 3;
    context.strokeStyle = "#070a12e0";
    context.fillStyle = colour;
    context.strokeText(text, x, y);
    context.fillText(text, x, y);
  }
}
