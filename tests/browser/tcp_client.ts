// A spectator or a player over TCP, through which the tests see the server's state.
import { connect } from "node:net";
import type { TestContext } from "node:test";
import { Detail, type Frame, type Join, type Room, type Team } from "protocol";
import { Link } from "../../client/web/src/link/link";
import { type Server, until } from "./support";

export class TcpClient {
  room?: Room;
  frame?: Frame;
  map = { width: 0, height: 0 };
  readonly chat: string[] = [];
  notice = "";
  readonly link: Link;

  /** `from` is the loopback address that it comes from. */
  constructor(
    t: TestContext,
    server: Server,
    options: Partial<Join> & { name?: string; from?: string } = {},
  ) {
    const { name = "Observer", from: localAddress, ...join } = options;
    const port = Number(server.address.split(":")[1]);
    const socket = connect({ host: "127.0.0.1", port, localAddress });
    const link = new Link(
      {
        name,
        operatorToken: "",
        write: (bytes) => socket.write(bytes),
        onMessage: (message) => {
          this.room = message.room ?? this.room;
          this.frame = message.frame ?? this.frame;
          if (message.chat_line) this.chat.push(message.chat_line.text);
          this.notice = message.notice?.text ?? this.notice;
          this.map = message.map ?? this.map;
        },
        onEnd: () => socket.destroy(),
      },
      0,
    );
    socket.on("data", (bytes: Buffer) => link.receive(bytes, 0));
    socket.on("error", (error) => link.lose(error.message));
    t.after(() => socket.destroy());
    this.link = link;
    link.send({ join: { ...join, detail: Detail.DETAIL_NONE } });
  }

  /** Waits until a cursor's place, in shares of the map's sides, passes a test. */
  async seesCursor(
    team: number,
    where: string,
    fits: (x: number, y: number) => boolean,
  ): Promise<void> {
    const isThere = ({ cursor_x, cursor_y }: Team): boolean =>
      fits(cursor_x / this.map.width, cursor_y / this.map.height);
    await until(`team ${team}'s cursor is ${where}`, () => {
      const seen = this.frame?.teams[team];
      return seen && isThere(seen);
    });
  }
}
