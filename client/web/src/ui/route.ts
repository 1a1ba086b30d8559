// The page's addresses. They are kept after the #, so that any web server can host the page and no
// room's name reaches a proxy's log.
import type { Join } from "protocol";
import { findTicket } from "../game/storage";

/** A way into a room or a broadcast. */
export interface Route {
  join?: Partial<Join>;
  broadcast?: string;
  /** Start a match at once. */
  start?: boolean;
  seconds?: number;
  projector?: boolean;
}

const LONGEST_MATCH_SECONDS = 86_400;

type Parts = Record<string, string | number | boolean | undefined>;

/** `spate replay export` adds this to the page. */
export const exported =
  document.querySelector<HTMLMetaElement>("meta[name=spate-broadcast]")?.content ?? "";

const currentParts = (): URLSearchParams =>
  new URLSearchParams(location.hash.slice(1) || location.search);

/**
 * Undefined means the first page. With `resuming`, a tab that was watching goes on watching.
 * Whatever the link says, a token takes back a seat that is still kept.
 */
export function readRoute({ resuming }: { resuming: boolean }): Route | undefined {
  const parts = currentParts();
  const view = {
    seconds: Math.min(Math.max(0, Number(parts.get("t")) || 0), LONGEST_MATCH_SECONDS),
    projector: parts.has("projector"),
  };
  const broadcast = exported || parts.get("broadcast");
  const recording = parts.get("recording");
  const room = parts.get("room") ?? parts.get("watch");
  if (broadcast) return { ...view, broadcast };
  if (recording) return { ...view, join: { recording } };
  if (room === null) return view.projector ? { ...view, join: {} } : undefined;
  const ticket = findTicket(room);
  const watched = resuming && !!ticket && !ticket.token;
  const play = parts.has("room") && !view.projector && !watched;
  return { ...view, join: { ...ticket, room, play } };
}

export function linkTo(parts: Parts): string {
  const words = Object.entries(parts).flatMap(([key, value]) => {
    if (value === true) return key;
    return value ? `${key}=${encodeURIComponent(value).replaceAll("%2F", "/")}` : [];
  });
  return `${location.origin}${location.pathname}#${words.join("&")}`;
}

/** This page's address, with some parts changed. */
export function linkHere(changes: Parts): string {
  const parts = [...currentParts()].map(([key, value]) => [key, value || true] as const);
  return linkTo({ ...Object.fromEntries(parts), ...changes });
}
