// The mouse and fingers on the canvas.
import type { Point } from "../scene/scene";
import { Camera } from "../scene/view";
import type { CursorController } from "./cursor_controller";

const TRACKPAD_GAIN = 1.3;
const PINCH_DRIFT = 40; // pixels

const placeOf = (event: MouseEvent): Point => ({ x: event.clientX, y: event.clientY });
const between = (a: Point, b: Point): Point => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
const minus = (a: Point, b: Point): Point => ({ x: a.x - b.x, y: a.y - b.y });
const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y) || 1;

export function listenToPointers(cursor: CursorController, signal: AbortSignal): void {
  const { game, view } = cursor;
  const { canvas } = view;
  const held = new Map<number, Point>();
  // A finger that lands beside the map moves the cursor as on a trackpad, and so hides nothing.
  let drag: "steer" | "trackpad" | "pan" | "minimap" = "pan";
  let drift: Point = { x: 0, y: 0 };

  const press = (event: PointerEvent): void => {
    const place = placeOf(event);
    const mouse = event.pointerType === "mouse";
    held.set(event.pointerId, place);
    canvas.setPointerCapture(event.pointerId);
    drift = { x: 0, y: 0 };
    const first = !event.button && held.size === 1;
    if (first && view.isOnMinimap(place)) drag = "minimap";
    else if (!first || !game.steers) drag = "pan";
    else drag = mouse || view.isOnMap(place) ? "steer" : "trackpad";
    cursor.holding = drag === "steer" || drag === "trackpad";
    if (drag === "minimap") view.lookAtMinimap(place);
    if (drag !== "steer") return cursor.stopPointing();
    const wasLooking = view.camera === Camera.Looking;
    view.stopLooking();
    cursor.pointAt(place);
    if (mouse && !wasLooking) cursor.fire();
  };

  // No pinch keeps its middle still, and a pan would stop the camera from following.
  const panWithPinch = (by: Point): void => {
    drift = { x: drift.x + by.x, y: drift.y + by.y };
    if (!view.isFollowing || Math.hypot(drift.x, drift.y) > PINCH_DRIFT) view.pan(by);
  };

  const move = (event: PointerEvent): void => {
    const place = placeOf(event);
    const before = held.get(event.pointerId);
    if (!before) return view.isOnMinimap(place) ? cursor.stopPointing() : cursor.pointAt(place);
    const other = [...held.values()].find((finger) => finger !== before);
    const by = minus(place, before);
    held.set(event.pointerId, place);
    if (other) {
      view.zoom(distance(place, other) / distance(before, other), between(before, other));
      panWithPinch({ x: by.x / 2, y: by.y / 2 });
    } else if (drag === "pan") view.pan(by);
    else if (drag === "minimap") view.lookAtMinimap(place);
    else if (drag === "steer") cursor.pointAt(place);
    else cursor.nudge({ x: by.x * TRACKPAD_GAIN, y: by.y * TRACKPAD_GAIN });
  };

  const release = (event: PointerEvent): void => {
    held.delete(event.pointerId);
    cursor.holding = false;
    if (event.pointerType !== "mouse") cursor.stopPointing();
  };

  const turnWheel = (event: WheelEvent): void => {
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    const rate = event.ctrlKey ? 0.01 : 0.002; // a pinch on a touchpad comes with ctrl
    view.zoom(Math.exp(Math.max(-1, Math.min(1, -event.deltaY * pixels * rate))), placeOf(event));
  };

  canvas.addEventListener("pointerdown", press, { signal });
  canvas.addEventListener("pointermove", move, { signal });
  canvas.addEventListener("pointerup", release, { signal });
  canvas.addEventListener("pointercancel", release, { signal });
  canvas.addEventListener("pointerleave", () => cursor.stopPointing(), { signal });
  canvas.addEventListener("wheel", turnWheel, { signal, passive: false });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
}
