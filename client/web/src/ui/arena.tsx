// An arena's own screens: entering, the queue, coming back, the podium and the projector's column.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Phase, type Result } from "protocol";
import { ArenaState } from "../game/room_model";
import { type Place, Leaders, leadersOf, ordinal, ownPlace, Rank, Sides } from "./crowd_hud";
import { Clock, useCountdown } from "./hud";
import { Invitation } from "./invitation";
import { count, IconButton, keepFocus, Swatch, useRoom, useSignal } from "./parts";

const PODIUM = 3;
const GREETING_SECONDS = 4;

export function EnterButton({ children }: { children: string }): JSX.Element {
  const { cursor } = useRoom();
  return (
    <button class="primary" onMouseDown={keepFocus} onClick={() => cursor.enter()}>
      {children}
    </button>
  );
}

function Beaten({ onRename }: { onRename: () => void }): JSX.Element {
  const { game } = useRoom();
  const own = ownPlace(game);
  const { taker } = game;
  return (
    <section class="card beaten-card" aria-label="Beaten">
      <h2>
        {taker ? (
          <>
            <bdi style={{ color: taker.colour }}>{taker.name}</bdi> took your army
          </>
        ) : (
          "Your army is gone"
        )}
      </h2>
      {own && (
        <p class="faint">
          You are {ordinal(own.rank)}, with {count(own.score, "point")}.
        </p>
      )}
      <EnterButton>Fight again</EnterButton>
      <small>
        Playing as <bdi>{game.joined?.name}</bdi> ·{" "}
        <button class="link" onClick={onRename}>
          Change name
        </button>
      </small>
    </section>
  );
}

/** While the new army is shielded, and at the start of a round. */
function Arrival(): JSX.Element | null {
  const { game, module, cursor } = useRoom();
  const { team, room, shield } = game;
  if (!shield && game.position >= GREETING_SECONDS * game.tickRate) return null;
  return (
    <p class="stack arrival">
      <b>
        <Swatch team={team} />{" "}
        {room?.sides ? (
          `You fight for ${module.sideName(team % room.sides)}`
        ) : (
          <bdi>{game.joined?.name}</bdi>
        )}
      </b>
      <span>
        {cursor.view.isFollowing ? "Press and hold to steer." : "Your army follows your cursor."}{" "}
        {shield > 0 && `Shielded for ${shield} s.`}
      </span>
    </p>
  );
}

/** Whatever this member needs to know of its place in the arena just now. */
export function ArenaBanner(props: {
  projector: boolean;
  onRename: () => void;
}): JSX.Element | null {
  const { game, source } = useRoom();
  useSignal(game.statsChanged);
  const { room, queue, arenaState, respawn } = game;
  const aside = (words: string): JSX.Element => <p class="row aside">{words}</p>;
  if (room?.phase === Phase.PHASE_LOBBY || room?.phase === Phase.PHASE_COUNTDOWN)
    return aside("The round is about to begin…");
  if (props.projector || game.isPlayback) return null;
  if (arenaState === ArenaState.Queued)
    return (
      <p class="row aside">
        <span>
          The arena is full. You are{" "}
          <b>{queue?.place === 1 ? "next" : ordinal(queue?.place ?? 0)}</b> in the queue.
        </span>
        <button onClick={() => source.send({ stand: {} })}>Only watch</button>
      </p>
    );
  if (arenaState === ArenaState.Watching)
    return (
      <p class="row aside">
        Watching <EnterButton>Join the fight</EnterButton>
      </p>
    );
  if (!game.inMatch) return null;
  if (arenaState === ArenaState.Beaten) return <Beaten onRename={props.onRename} />;
  if (arenaState === ArenaState.Fighting) return <Arrival />;
  return aside(respawn ? `Your army comes in ${respawn} s` : "Your army is on its way…");
}

function Headline({ result }: { result: Result }): JSX.Element {
  const { game, module } = useRoom();
  const sides = game.room?.sides ?? 0;
  const winners = new Set(result.winners.map((team) => (sides ? team % sides : team)));
  const [winner] = winners;
  if (winner === undefined) return <h2>The round is over</h2>;
  if (winners.size > 1) return <h2>The round is a tie</h2>;
  if (sides)
    return <h2 style={{ color: module.sideColour(winner) }}>{module.sideName(winner)} wins</h2>;
  return (
    <h2>
      {winner === game.team ? (
        "You win"
      ) : (
        <>
          <bdi>{game.nameOf(winner)}</bdi> wins
        </>
      )}
    </h2>
  );
}

function Step({ team, rank, score }: Place): JSX.Element {
  const { game } = useRoom();
  const colours = { background: game.scene.teamColour(team), color: game.scene.textColourOn(team) };
  return (
    <li>
      <bdi>{game.nameOf(team)}</bdi>
      <small>{score.toLocaleString()}</small>
      <b style={colours}>{rank}</b>
    </li>
  );
}

export function Podium(props: { result: Result; projector: boolean }): JSX.Element | null {
  const { game } = useRoom();
  const [dismissed, setDismissed] = useState(false);
  const countdown = useCountdown(game);
  if (dismissed) return null;
  const own = ownPlace(game);
  return (
    <section class="card result podium" aria-label="Podium">
      <header>
        <Headline result={props.result} />
        {game.isPlayback && !props.projector && (
          <IconButton icon="close" label="Close" onClick={() => setDismissed(true)} />
        )}
      </header>
      <ol>
        {leadersOf(game)
          .slice(0, PODIUM)
          .map((place) => (
            <Step key={place.team} {...place} />
          ))}
      </ol>
      {own && (
        <p class="lead">
          You came <b>{ordinal(own.rank)}</b>, with {count(own.score, "point")}.
        </p>
      )}
      {countdown > 0 && <p class="faint">The next round starts in {countdown} s</p>}
    </section>
  );
}

/** The projector's column, to be read and scanned from across a hall. */
export function ProjectorColumn(): JSX.Element {
  const { game } = useRoom();
  useSignal(game.statsChanged);
  return (
    <>
      <Invitation />
      <div class="row">
        <Rank />
        <Clock />
      </div>
      <Leaders />
    </>
  );
}

export function ProjectorSides(): JSX.Element {
  useSignal(useRoom().game.statsChanged);
  return <Sides />;
}
