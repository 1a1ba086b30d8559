// Records conversation.txt from a real server:  tests/browser/run.sh record
import { writeFileSync } from "node:fs";
import { connect } from "node:net";
import { test } from "node:test";
import { Link } from "../../client/web/src/link/link";
import { decode, Framer } from "../../client/web/src/link/wire";
import { act, hex, meaning, NAME } from "./conversation";
import { serve, until } from "./support";

const HEADING = `# A short match on a real server, which both the C link and the TypeScript link must follow.
# do: what the client is told to do. sends: what it must then write. hears: bytes from the server.
# means: what it must make of them. Made by record.ts, which leaves out Welcome's lists and Effects.`;
const SHORT_WELCOME = Buffer.from("0a020802", "hex");

test("record a conversation", async (t) => {
  const options = "--map open-320x240 --teams 2 --particles 400 --tick-rate 20 --time-limit 1";
  const { address } = await serve(t, options.split(" "));
  const socket = connect(Number(address.split(":")[1]), "127.0.0.1");
  const lines = [HEADING];
  const link = new Link(
    {
      name: NAME,
      operatorToken: "",
      write: (bytes) => {
        lines.push(`sends ${hex(bytes)}`);
        socket.write(bytes);
      },
      onMessage: (message) => lines.push(`means ${meaning(message)}`),
      onEnd: () => socket.destroy(),
    },
    0,
  );
  const framer = new Framer();
  socket.on("data", (bytes: Buffer) => {
    for (const whole of framer.read(bytes)) {
      const { kind } = decode(whole);
      if (kind === "effects") continue;
      const body = kind === "welcome" ? SHORT_WELCOME : whole;
      const framed = Buffer.concat([Buffer.alloc(4), body]);
      framed.writeUInt32BE(body.length);
      lines.push(`hears ${hex(framed)}`);
      link.receive(framed, 0);
    }
  });

  const script: [deed: string, awaited: string][] = [
    ["join main", "room"],
    ["say Grüße <b>🌊</b>", "chat"],
    ["start", "room 2"],
    ["steer 160 120", "frame"],
    ["steer -5 300", "result"],
    ["leave", "goodbye"],
  ];
  for (const [deed, awaited] of script) {
    const from = lines.push(`do ${deed}`);
    act(link, deed);
    await until(awaited, () =>
      lines.slice(from).some((line) => line.startsWith(`means ${awaited}`)),
    );
  }
  writeFileSync("tests/browser/conversation.txt", `${lines.join("\n")}\n`);
});
