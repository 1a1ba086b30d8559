// Above 32 teams, and in an arena's result, messages list only some teams. This puts each at its
// number, in an array with holes, so that the rest of the page reads every room alike.
import type { Room, Seat, ServerMessage } from "protocol";
import { MAX_TEAMS } from "../scene/module";

function byTeam<T extends { team: number }>(list: T[]): T[] {
  const teams: T[] = [];
  for (const entry of list) if (entry.team < MAX_TEAMS) teams[entry.team] = entry;
  return teams;
}

function spread<T extends { team_count: number; teams: { team: number }[] }>(message: T): T {
  return message.team_count ? { ...message, teams: byTeam(message.teams) } : message;
}

const vacantSeat = (team: number): Seat => ({
  team,
  member: 0,
  name: "",
  bot: "",
  alliance: 0,
  ready: false,
  away: false,
  trait: 0,
  handicap: 0,
});

export class TeamLists {
  /** All that have been told, which may be before the room's state. */
  private seats: Seat[] = [];

  /** Returns a message like this one, which it leaves as it is. */
  expand(message: ServerMessage): ServerMessage {
    const { joined, seats, room, frame, result, timeline } = message;
    if (joined) this.seats = [];
    if (seats) Object.assign(this.seats, byTeam(seats.seats));
    if (room?.seats.length) this.seats = [...room.seats];
    if (room) return { ...message, room: this.withSeats(room) };
    if (frame) return { ...message, frame: spread(frame) };
    if (result) return { ...message, result: spread(result) };
    return timeline ? { ...message, timeline: spread(timeline) } : message;
  }

  /** A seat that has not been told looks vacant. */
  withSeats(room: Room): Room {
    if (!room.team_count) return room;
    const length = Math.min(room.team_count, MAX_TEAMS);
    const seats = Array.from({ length }, (_, team) => this.seats[team] ?? vacantSeat(team));
    return { ...room, seats };
  }
}
