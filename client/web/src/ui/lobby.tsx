// The room's panel. It is the lobby between matches, and the menu during one.
import type { JSX } from "preact";
import { NO_TEAM } from "../game/game";
import { ArenaState } from "../game/room_model";
import { EnterButton } from "./arena";
import { Chat } from "./chat";
import { ProjectorButton, useCountdown } from "./hud";
import { Icon } from "./icons";
import { Invitation } from "./invitation";
import { MapPanel } from "./maps";
import { clockText, count, IconButton, LinkBox, useRoom } from "./parts";
import { exported, isLocal, linkTo } from "./route";
import { Rules } from "./rules";
import { Seats, Spectators } from "./seats";
import { RoomLock } from "./vote";

export function Lobby(props: {
  onSettings: () => void;
  onRename: () => void;
  onClose?: () => void;
}): JSX.Element {
  const { game } = useRoom();
  const { room } = game;
  return (
    <div class={props.onClose ? "cover veil" : "cover flood"}>
      <section class="card lobby" aria-label="Room">
        <header>
          <h2>
            <bdi>{room?.replay ? "Replay" : room?.name}</bdi> {room?.locked && <Icon name="lock" />}
            {room?.unlisted && !room.replay && <small class="badge">unlisted</small>}
          </h2>
          <ProjectorButton />
          <IconButton icon="settings" label="Settings and controls" onClick={props.onSettings} />
          {!exported && (
            <a class="button" href={linkTo({})}>
              Leave
            </a>
          )}
          {props.onClose && (
            <IconButton icon="close" label="Back to the match" onClick={props.onClose} />
          )}
        </header>
        <div class="columns">
          <div class="stack people">
            {room?.arena ? !room.replay && <h3>{count(room.players, "player")}</h3> : <Seats />}
            {!!room?.spectators && <h3>{count(room.spectators, "spectator")}</h3>}
            <Spectators />
            <Chat />
          </div>
          <div class="stack">
            {room?.arena ? (
              <Invitation />
            ) : (
              <>
                <MapPanel />
                <Rules />
              </>
            )}
            <Links />
            <RoomLock />
          </div>
        </div>
        {!game.isPlayback && room?.arena && <ArenaActions onRename={props.onRename} />}
        {!game.isPlayback &&
          !room?.arena &&
          (game.inMatch ? game.isHost || game.steers : !room?.rated) && (
            <footer class="row actions">
              {game.inMatch ? <MatchActions /> : <StartActions />}
            </footer>
          )}
      </section>
    </div>
  );
}

function Links(): JSX.Element | null {
  const { game } = useRoom();
  const { room } = game;
  if (!room || game.playback) return null;
  return (
    <>
      {room.replay || room.rated ? (
        <LinkBox label="Watch together" link={linkTo({ watch: room.name })} />
      ) : (
        <LinkBox
          label="Invite friends"
          link={linkTo({ [room.arena ? "arena" : "room"]: room.name })}
        />
      )}
      {isLocal && (
        <small>
          That link works only on this machine. <code>./run serve --public</code> prints one for
          friends.
        </small>
      )}
      {room.broadcast && (
        <small>
          For a large crowd, or to rewind:{" "}
          <a href={linkTo({ broadcast: room.broadcast })} target="_blank">
            the broadcast
          </a>
        </small>
      )}
    </>
  );
}

function ArenaActions({ onRename }: { onRename: () => void }): JSX.Element {
  const { game, source } = useRoom();
  return (
    <footer class="row actions">
      <small>
        You are <bdi>{game.joined?.name}</bdi>. A new name starts with no points.
      </small>
      <button onClick={onRename}>Change name</button>
      {game.arenaState === ArenaState.Watching ? (
        <EnterButton>Join the fight</EnterButton>
      ) : (
        <button onClick={() => source.send({ stand: {} })}>Only watch</button>
      )}
    </footer>
  );
}

function MatchActions(): JSX.Element {
  const { game, source, commands } = useRoom();
  return (
    <>
      {game.steers && <button onClick={() => source.send({ stand: {} })}>Give up and watch</button>}
      {game.isHost && (
        <>
          <button onClick={() => source.send({ abort: {} })}>End the match</button>
          <button onClick={() => commands.togglePause()}>{game.paused ? "Resume" : "Pause"}</button>
        </>
      )}
    </>
  );
}

export function ReadyButton(): JSX.Element | null {
  const { game, source } = useRoom();
  const seat = game.room?.seats[game.team];
  if (!seat) return null;
  const { ready } = seat;
  return (
    <button
      class={game.isHost || ready ? "" : "primary"}
      aria-pressed={ready}
      onClick={() => source.send({ ready: { ready: !ready } })}
    >
      Ready
    </button>
  );
}

function StartActions(): JSX.Element {
  const { game, source } = useRoom();
  const countdown = useCountdown(game);
  const open = game.room?.seats.some((seat) => !seat.member && !seat.bot);
  const hint = game.isHost
    ? open && "Bots will take the open seats."
    : "The match starts when the host says so, or every seat is filled and ready.";
  return (
    <>
      <small>
        {countdown ? <b class="due">The match starts in {clockText(countdown)}.</b> : hint}
      </small>
      {game.team !== NO_TEAM && (
        <button onClick={() => source.send({ stand: {} })}>Only watch</button>
      )}
      <ReadyButton />
      {game.isHost && (
        <button class="primary" onClick={() => source.send({ start: {} })}>
          Start
        </button>
      )}
    </>
  );
}
