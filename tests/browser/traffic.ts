// The newest of what has passed over a page's sockets.
import { PbfReader } from "pbf";
import type { Page } from "playwright-core";
import { type Detail, type Frame, type FrameRate, readClientMessage, type View } from "protocol";
import { decode, Framer } from "../../client/web/src/link/wire";
import type { Point } from "../../client/web/src/scene/scene";

export class Traffic {
  view?: View;
  detail?: Detail;
  frameRate?: FrameRate;
  frame?: Frame;
  /** The view in the last `Join`. */
  joinedWith?: View;

  constructor(page: Page) {
    page.on("websocket", (socket) => {
      const [sent, received] = [new Framer(), new Framer()];
      socket.on("framesent", ({ payload }) => {
        for (const body of sent.read(payload as Buffer)) this.takeRequest(body);
      });
      socket.on("framereceived", ({ payload }) => {
        for (const body of received.read(payload as Buffer))
          this.frame = decode(body).frame ?? this.frame;
      });
    });
  }

  cursorOf(team: number): Point {
    const { cursor_x = NaN, cursor_y = NaN } = this.frame?.teams[team] ?? {};
    return { x: cursor_x, y: cursor_y };
  }

  /** Whether the view is a part of the map, with this cell in it. */
  viewHas(cell: Point): boolean {
    const { x = 0, y = 0, width = 0, height = 0 } = this.view ?? {};
    return cell.x >= x && cell.x < x + width && cell.y >= y && cell.y < y + height;
  }

  private takeRequest(body: Uint8Array): void {
    const { join, set_view, set_detail, set_frame_rate } = readClientMessage(new PbfReader(body));
    if (join) this.joinedWith = join.view;
    this.view = set_view ?? this.view;
    this.detail = (set_detail ?? join)?.detail ?? this.detail;
    this.frameRate = (set_frame_rate ?? join)?.frame_rate ?? this.frameRate;
  }
}
