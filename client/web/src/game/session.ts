// The page's connection to one room, which is made again whenever it is lost.
import { Detail, type Join, Reason, type Room, type ServerMessage } from "protocol";
import type { CloseReason } from "../link/link";
import { Socket } from "../link/socket";
import type { Request } from "../link/wire";
import { type Game, NO_TEAM, type Source } from "./game";
import { keepTicket, operator, setOperatorToken, settings, settingsChanged } from "./storage";

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4000;
const RETRY_TIME_MS = 120_000; // as long as a seat is usually kept

/** The goodbyes that say nothing against coming back. */
const PASSING_REASONS: Reason[] = [Reason.REASON_TIMED_OUT, Reason.REASON_STALLED];

export class Session implements Source {
  private socket?: Socket;
  private retryTimer?: number;
  private lostAt?: number;
  private detail: Detail = Detail.DETAIL_AUTO;
  private readonly stopListening: () => void;

  /** `onJoined` is called once, when the room's state is first known. */
  constructor(
    private readonly game: Game,
    private join: Partial<Join>,
    private readonly onJoined: (session: Session, room: string) => void,
  ) {
    game.scene.spreadFrames();
    this.stopListening = settingsChanged.listen(this.chooseDetail);
    document.addEventListener("visibilitychange", this.chooseDetail);
    this.connect();
  }

  send(request: Request): void {
    this.socket?.link.send(request);
  }

  steer(x: number, y: number): void {
    this.socket?.link.steer(x, y);
  }

  /** Gives up the seat. A page that is only closed or reloaded never gets here. */
  close(): void {
    this.send({ leave: {} });
    this.socket?.close();
    if (!this.game.closeReason) keepTicket(undefined);
    clearTimeout(this.retryTimer);
    this.stopListening();
    document.removeEventListener("visibilitychange", this.chooseDetail);
  }

  private connect(): void {
    this.socket = new Socket({
      name: settings.name ?? "",
      operatorToken: operator.token,
      onMessage: (message) => this.take(message),
      onEnd: (closeReason) => this.end(closeReason),
    });
    this.detail = settings.detail;
    // A recording's room is made once. After that it is joined by its name, while it lasts.
    const recording = this.join.room ? "" : this.join.recording;
    this.send({ join: { ...this.join, recording, detail: this.detail } });
  }

  /** A hidden tab needs few pixels, and a phone's owner pays for them. */
  private readonly chooseDetail = (): void => {
    const detail = document.hidden ? Detail.DETAIL_8 : settings.detail;
    if (detail !== this.detail) this.send({ set_detail: { detail: (this.detail = detail) } });
  };

  private take(message: ServerMessage): void {
    const { game } = this;
    const first = !game.room;
    if (message.welcome) game.operator = !!operator.token;
    if (message.joined) [game.waiting, this.lostAt] = ["", undefined];
    // A recording whose room was gone gets a new one, which is at the start.
    if (message.joined && this.join.recording && !this.join.room && game.frame)
      this.send({ seek: { tick: game.frame.tick } });
    game.take(message);

    const listed = (message.welcome ?? message.map_list)?.maps.length;
    if (listed && game.maps.length < (game.welcome?.map_count ?? 0))
      this.send({ list_maps: { skip: game.maps.length } });
    if (message.room && first) this.onJoined(this, message.room.name);
    if (message.room) this.remember(message.room);
  }

  /** Only the token of a seat or a host is worth offering: any other counts as a wrong guess. */
  private remember({ name: room, host }: Room): void {
    const { joined, team } = this.game;
    const { password = "", recording = "", display_only } = this.join;
    const play = team !== NO_TEAM;
    const token = joined && (play || host === joined.member) ? joined.token : "";
    const ticket = { room, token, password, play, recording };
    keepTicket(ticket);
    this.join = { ...ticket, display_only };
  }

  private end(closeReason: CloseReason): void {
    const { game } = this;
    this.socket = undefined;
    if (closeReason.reason === Reason.REASON_ROOM_FULL && this.join.play) {
      game.tell(closeReason.text);
      this.join = { ...this.join, play: false, token: "" };
      this.connect();
      return;
    }
    if (
      closeReason.reason === Reason.REASON_NO_SUCH_ROOM &&
      this.join.recording &&
      this.join.room
    ) {
      this.join = { recording: this.join.recording };
      this.connect();
      return;
    }
    const passing = closeReason.state === "lost" || PASSING_REASONS.includes(closeReason.reason);
    const lostFor = performance.now() - (this.lostAt ??= performance.now());
    if (passing && game.joined && lostFor < RETRY_TIME_MS) {
      game.waiting = `${closeReason.text} Reconnecting…`;
      const wait = Math.min(Math.max(lostFor / 2, FIRST_RETRY_MS), LONGEST_RETRY_MS);
      this.retryTimer = window.setTimeout(() => this.connect(), wait);
    } else {
      if (closeReason.reason === Reason.REASON_WRONG_PASSWORD && !game.welcome)
        setOperatorToken("");
      if (closeReason.state === "disconnected" && !passing) keepTicket(undefined);
      [game.waiting, game.closeReason] = ["", closeReason];
    }
    game.changed.raise();
  }
}
