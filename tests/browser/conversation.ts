// The lines of conversation.txt, which test_conversation.c reads in the same way.
import type { ServerMessage } from "protocol";
import type { Link } from "../../client/web/src/link/link";

export const NAME = "Zoë";

export const hex = (bytes: Uint8Array): string => Buffer.from(bytes).toString("hex");

/** Carries out the rest of a line that starts with "do". */
export function act(link: Link, deed: string): void {
  const [verb, ...words] = deed.split(" ");
  if (verb === "join") link.send({ join: { room: words[0], play: true, detail: 4 } });
  else if (verb === "steer") link.steer(Number(words[0]), Number(words[1]));
  else if (verb === "say") link.send({ chat: { text: words.join(" ") } });
  else if (verb === "start") link.send({ start: {} });
  else if (verb === "leave") link.send({ leave: {} });
  else throw new Error(`there is no deed called ${verb}`);
}

/** The rest of a line that starts with "means". */
export function meaning(message: ServerMessage): string {
  const { joined, room, map, frame, chat_line, result, goodbye } = message;
  if (joined) return `joined ${joined.member} ${joined.name}`;
  if (room) return `room ${room.phase} ${room.seats.length}`;
  if (map) return `map ${map.width} ${map.height}`;
  if (frame) return `frame ${frame.tick} ${frame.teams.map(({ army }) => army).join(" ")}`;
  if (chat_line) return `chat ${chat_line.team} ${chat_line.text}`;
  if (result) return `result ${result.ending} ${result.ticks}`;
  if (goodbye) return `goodbye ${goodbye.reason} ${goodbye.text}`;
  return "other";
}
