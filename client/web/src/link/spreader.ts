// A busy server sends a spectator several frames at once. This hands them on at the match's pace,
// with the other messages in their places between them. It touches no clock.
import type { ServerMessage } from "protocol";

/** With more frames than this waiting, the oldest goes at once. */
const MOST_FRAMES = 8;
const LONGEST_GAP_MS = 100;
/** A little faster than the match, so that a backlog drains. */
const HASTE = 0.85;

export class Spreader {
  private readonly waiting: ServerMessage[] = [];
  private last = { tick: 0, at: -Infinity };

  constructor(private readonly take: (message: ServerMessage) => void) {}

  add(message: ServerMessage): void {
    this.waiting.push(message);
  }

  /** Hands on what is due, and returns how long until more is. A `tickMs` of 0 holds nothing back. */
  release(now: number, tickMs: number): number | undefined {
    for (let next; (next = this.waiting[0]);) {
      if (next.frame) {
        const { tick } = next.frame;
        const gap = Math.min((tick - this.last.tick) * tickMs * HASTE, LONGEST_GAP_MS);
        const wait = this.last.at + gap - now;
        if (wait > 0 && this.waiting.filter(({ frame }) => frame).length <= MOST_FRAMES)
          return wait;
        this.last = { tick, at: now };
      }
      this.waiting.shift();
      this.take(next);
    }
    return undefined;
  }
}
