// Turns mouse, keys, touch and gamepad into a cursor, and tells the server.
import { Aura } from "protocol";
import { type Game, NO_TEAM, type Source } from "../game/game";
import type { Point } from "../scene/scene";
import type { View } from "../scene/view";

export const POWERS = [
  { aura: Aura.AURA_SLOW, name: "Slow" },
  { aura: Aura.AURA_HASTE, name: "Haste" },
  { aura: Aura.AURA_HEAL, name: "Heal" },
  { aura: Aura.AURA_HURT, name: "Hurt" },
  { aura: Aura.AURA_STUN, name: "Stun" },
] as const;

const PUSH_SPEED = 0.55; // of the screen's longer side, each second
const MIN_INPUT_GAP_MS = 15;
const REPEAT_GAP_MS = 500;

export class CursorController {
  /** The index of the power that is fired next. */
  power = 0;
  /** A finger or a button is down on the map, which is steering even if it does not move. */
  holding = false;
  /** The player has steered since the last input went out. */
  private touched = false;
  private idle = false;
  private aim?: Point;
  /** While the pointer steers, the cursor stays under it even as the map moves. */
  private pointer?: Point;
  private team = NO_TEAM;
  private match = 0;
  private sent = { input: "", at: 0, joined: undefined as unknown };

  constructor(
    readonly game: Game,
    readonly source: Source,
    readonly view: View,
  ) {}

  pointAt(place: Point): void {
    [this.pointer, this.touched] = [place, true];
    this.moveTo(this.view.cellAt(place));
  }

  stopPointing(): void {
    this.pointer = undefined;
  }

  /** Moves the cursor by so many pixels; for a spectator, the view. */
  nudge(by: Point): void {
    if (!this.game.steers) return this.view.pan({ x: -by.x, y: -by.y });
    const own = this.game.frame?.teams[this.game.team];
    const from = this.aim ?? { x: own?.cursor_x ?? 0, y: own?.cursor_y ?? 0 };
    [this.pointer, this.touched] = [undefined, true];
    const cells = this.view.cellsIn(by);
    this.moveTo({ x: from.x + cells.x, y: from.y + cells.y });
  }

  /** A stick or keys, held for some time. Each axis runs from -1 to 1. */
  push({ x, y }: Point, seconds: number): void {
    if (!x && !y) return;
    const { centre, scale } = this.view;
    let speed = PUSH_SPEED * 2 * Math.max(centre.x, centre.y);
    if (this.game.steers) speed = Math.min(speed, this.game.rule("cursor-speed") * scale);
    const reach = (speed * seconds) / Math.max(1, Math.hypot(x, y));
    this.nudge({ x: x * reach, y: y * reach });
  }

  choosePower(power: number): void {
    this.power = (power + POWERS.length) % POWERS.length;
    this.game.statsChanged.raise();
  }

  fire(power = this.power): void {
    const { game } = this;
    if (!game.steers || !game.rule("powers")) return;
    this.choosePower(power);
    if (!game.frame?.teams[game.team]?.cooldown)
      this.source.send({ fire: { aura: POWERS[this.power]?.aura } });
  }

  /** Call it for each picture. */
  advance(seconds: number): void {
    const { game } = this;
    const team = game.steers ? game.team : NO_TEAM;
    const match = game.room?.match ?? 0;
    const botTookOver = game.idle && !this.idle;
    this.idle = game.idle;
    if (team !== this.team || match !== this.match || botTookOver) {
      if (this.team !== NO_TEAM) game.scene.release(this.team);
      [this.team, this.match, this.aim, this.pointer] = [team, match, undefined, undefined];
    }
    this.touched ||= this.holding;
    if (this.pointer) this.moveTo(this.view.cellAt(this.pointer));
    if (!this.aim) return;
    this.view.follow(this.aim, seconds);
    this.report(this.aim);
  }

  private moveTo(cell: Point): void {
    const { map, scene } = this.game;
    if (!map || this.team === NO_TEAM) return;
    const within = (at: number, size: number): number => Math.min(Math.max(at, 0.5), size - 0.5);
    this.aim = { x: within(cell.x, map.width), y: within(cell.y, map.height) };
    scene.aim(this.team, this.aim);
    this.report(this.aim);
  }

  /**
   * The server takes any input as a sign of life, so the same place is repeated only while the
   * player steers, and once after a reconnection, since a bot has had the cursor.
   */
  private report(aim: Point): void {
    const [x, y] = [Math.floor(aim.x), Math.floor(aim.y)];
    const input = `${this.match} ${this.team} ${x} ${y}`;
    const { joined } = this.game;
    const at = performance.now();
    const known = input === this.sent.input && joined === this.sent.joined;
    if (known && !this.touched) return;
    if (at - this.sent.at < (known ? REPEAT_GAP_MS : MIN_INPUT_GAP_MS)) return;
    this.touched = false;
    this.sent = { input, at, joined };
    this.source.steer(x, y);
  }
}
