// The first page's lists of rooms and recordings, kept fresh.
import type { RecordingInfo, RoomInfo, ServerMessage, Welcome } from "protocol";
import { Reason } from "protocol";
import type { CloseReason } from "../link/link";
import type { Socket } from "../link/socket";
import { connect } from "./account";
import { ListParts } from "./list_parts";
import { Signal } from "./signal";
import { operator, setOperatorToken } from "./storage";

const REFRESH_MS = 2000;

export class Directory {
  readonly changed = new Signal();
  welcome?: Welcome;
  rooms: RoomInfo[] = [];
  recordings: RecordingInfo[] = [];
  recordingCount = 0;
  /** How many of the newest recordings are left out. */
  skip = 0;
  error = "";
  tokenError = "";

  private readonly roomParts = new ListParts<RoomInfo>();
  /** More parts are on their way, so a slow link is spared the next request. */
  private roomsDue = false;
  private socket?: Socket;
  private readonly timer = window.setInterval(() => this.refresh(), REFRESH_MS);

  constructor() {
    this.refresh();
  }

  close(): void {
    clearInterval(this.timer);
    this.socket?.close();
  }

  turnTo(skip: number): void {
    this.skip = skip;
    this.refresh();
  }

  /** An empty token signs out. */
  signIn(token: string): void {
    setOperatorToken(token);
    this.socket?.close();
    [this.socket, this.welcome, this.tokenError] = [undefined, undefined, ""];
    this.refresh();
  }

  private refresh(): void {
    this.socket ??= connect({
      onMessage: (message) => this.take(message),
      onEnd: (closeReason) => this.end(closeReason),
    });
    if (!this.welcome) return;
    if (!this.roomsDue) this.socket.link.send({ list_rooms: {} });
    this.roomsDue = false;
    if (this.welcome.recordings) this.socket.link.send({ list_recordings: { skip: this.skip } });
  }

  private take({ welcome, room_list, recording_list }: ServerMessage): void {
    if (welcome) {
      [this.welcome, this.error] = [welcome, ""];
      this.refresh();
    } else if (room_list) {
      const { rooms, skip, total } = room_list;
      this.roomsDue = skip + rooms.length < total;
      this.rooms = this.roomParts.add(rooms, room_list) ?? this.rooms;
    } else if (recording_list)
      [this.recordings, this.recordingCount] = [recording_list.recordings, recording_list.total];
    else return;
    this.changed.raise();
  }

  private end({ reason, text }: CloseReason): void {
    const refused = reason === Reason.REASON_WRONG_PASSWORD || reason === Reason.REASON_TOO_FAST;
    if (operator.token && refused && !this.welcome) {
      this.signIn("");
      this.tokenError = text;
    } else {
      [this.socket, this.welcome, this.rooms, this.error] = [undefined, undefined, [], text];
    }
    this.changed.raise();
  }
}
