// Sends a picture to be the room's map.
import type { Game, Source } from "./game";

const PART_BYTES = 3840;
const PARTS_AT_ONCE = 24;
const GAP_MS = 50; // well within the server's limit on messages a second

const sizeInWords = (bytes: number): string =>
  bytes < 1 << 20 ? `${Math.ceil(bytes / 1024)} KiB` : `${+(bytes / (1 << 20)).toFixed(1)} MiB`;

/** Why no picture would be taken now, or "". */
export function uploadObstacle(game: Game): string {
  if (!game.welcome?.upload_bytes)
    return "This server's operator has not allowed pictures as maps.";
  if (!game.isHost || game.isPlayback) return "Only a room's host can choose the map.";
  return game.inMatch ? "The map can change once the match is over." : "";
}

let newest: File | undefined;

export async function upload(game: Game, source: Source, file: File): Promise<void> {
  const { size } = file;
  const limit = game.welcome?.upload_bytes ?? 0;
  const obstacle = uploadObstacle(game);
  if (obstacle) return game.tell(obstacle);
  if (!size) return game.tell(`${file.name} is empty.`);
  if (size > limit)
    return game.tell(
      `${file.name} has ${sizeInWords(size)}, and this server takes at most ${sizeInWords(limit)}.`,
    );

  newest = file;
  const buffer = await file.arrayBuffer().catch(() => undefined);
  if (!buffer) return game.tell(`${file.name} cannot be read.`);
  const name = Array.from(file.name).slice(0, 30).join(""); // even in four bytes each, they fit
  const { refusals, joined } = game;
  for (let offset = 0, parts = 1; offset < size; offset += PART_BYTES, parts++) {
    if (game.refusals !== refusals || game.joined !== joined || newest !== file) return;
    const part = new Uint8Array(buffer, offset, Math.min(PART_BYTES, size - offset));
    source.send({ upload: { name, size, offset, part } });
    if (parts % PARTS_AT_ONCE) continue;
    game.tell(`Sending ${file.name}: ${Math.round((100 * offset) / size)}%`);
    await new Promise((resolve) => setTimeout(resolve, GAP_MS));
  }
  if (game.refusals === refusals) game.tell("");
}
