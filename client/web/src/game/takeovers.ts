// Who took whom lately. Names and colours are kept as they were, since seats change hands.
import type { Takeover } from "protocol";

export interface Party {
  team: number;
  name: string;
  colour: string;
}

export interface NamedTakeover {
  key: string;
  tick: number;
  winner: Party;
  loser: Party;
}

/** `before` is what this returned for the standings before. */
export const nameTakeovers = (
  takeovers: Takeover[],
  before: NamedTakeover[],
  partyOf: (team: number) => Party,
): NamedTakeover[] =>
  takeovers.map(({ tick, winner, loser }) => {
    const key = `${tick} ${loser}`;
    const known = before.find((takeover) => takeover.key === key);
    return known ?? { key, tick, winner: partyOf(winner), loser: partyOf(loser) };
  });
