// What the browser remembers. Where storage is forbidden, it is remembered until the page closes.
import type { Detail } from "protocol";
import type { EffectsLevel } from "../scene/scene";
import { Signal } from "./signal";

type Area = "localStorage" | "sessionStorage";

function load<T>(area: Area, key: string): Partial<T> | undefined {
  try {
    return (JSON.parse(window[area].getItem(`spate.${key}`) ?? "null") as T | null) ?? undefined;
  } catch {
    return undefined;
  }
}

function store(area: Area, key: string, value: object | undefined): void {
  try {
    if (value) window[area].setItem(`spate.${key}`, JSON.stringify(value));
    else window[area].removeItem(`spate.${key}`);
  } catch {
    // Forbidden, or full.
  }
}

interface Settings {
  /** Undefined until one has been asked for. */
  name?: string;
  muted: boolean;
  /** Until it is chosen, it follows the system's wish for reduced motion. */
  effects?: EffectsLevel;
  detail: Detail;
  labels: boolean;
  /** Whether a wide map may be turned to fill a tall screen. */
  turns: boolean;
}

export const settings: Settings = {
  muted: false,
  detail: 0,
  labels: true,
  turns: true,
  ...load<Settings>("localStorage", "settings"),
};
export const settingsChanged = new Signal();

export function changeSettings(change: Partial<Settings>): void {
  store("localStorage", "settings", Object.assign(settings, change));
  settingsChanged.raise();
}

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
reducedMotion.addEventListener("change", () => settingsChanged.raise());

export const effectsLevel = (): EffectsLevel =>
  settings.effects ?? (reducedMotion.matches ? "off" : "full");

/** The operator's token never outlasts the tab. */
export const operator = { token: "", ...load<{ token: string }>("sessionStorage", "operator") };

export function setOperatorToken(token: string): void {
  store("sessionStorage", "operator", Object.assign(operator, { token }));
}

/** What gets this tab back into a room. The token is empty for a spectator. */
export interface Ticket {
  room: string;
  token: string;
  password: string;
}

let ticket = load<Ticket>("sessionStorage", "ticket");

export function keepTicket(kept: Ticket | undefined): void {
  store("sessionStorage", "ticket", (ticket = kept));
}

// A tab's ticket is its own, so that two tabs are two players. A tab that closes leaves its seat's
// token for the next one.
addEventListener("pagehide", () => {
  if (ticket?.token) store("localStorage", "ticket", { room: ticket.room, token: ticket.token });
});

export function findTicket(room: string): Partial<Ticket> | undefined {
  const fits = (found?: Partial<Ticket>): boolean =>
    found?.room?.toLowerCase() === room.toLowerCase();
  const left = load<Ticket>("localStorage", "ticket");
  if (!fits(ticket) && fits(left)) ticket = left;
  if (left?.token === ticket?.token) store("localStorage", "ticket", undefined);
  return fits(ticket) ? ticket : undefined;
}
