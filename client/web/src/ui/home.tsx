// The first page: play at once, or choose a room or a recording.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Phase, type RecordingInfo, type RoomInfo } from "protocol";
import { Directory } from "../game/directory";
import { changeSettings, operator, settings } from "../game/storage";
import { AccountLine } from "./account";
import {
  CheckedInput,
  checkName,
  checkPassword,
  checkToken,
  Field,
  NameField,
  plain,
} from "./fields";
import { Icon } from "./icons";
import { Leaderboard } from "./leaderboard";
import { LongList } from "./long_list";
import { clockText, count, Dialog, DownloadLink, submits, Thumbnail, useSignal } from "./parts";
import { PLAY } from "./quick_match";
import { linkTo, type Route } from "./route";

const RECORDINGS_A_PAGE = 32;

const PHASES: Record<Phase, string> = {
  [Phase.PHASE_LOBBY]: "waiting",
  [Phase.PHASE_COUNTDOWN]: "starting",
  [Phase.PHASE_PLAYING]: "playing",
  [Phase.PHASE_PAUSED]: "paused",
  [Phase.PHASE_RESULT]: "between matches",
};

/** The name was there to be filled in, so no room need ask for it. */
const settleName = (): void => changeSettings({ name: settings.name ?? "" });

export function Home({ go }: { go: (route: Route) => void }): JSX.Element {
  const [directory] = useState(() => new Directory());
  const [creating, setCreating] = useState(false);
  useSignal(directory.changed);
  useEffect(() => {
    document.title = "Spate";
    return () => directory.close();
  }, [directory]);

  // Whoever types in the address that a hall is shown means to join the hall's fight.
  const inArena = directory.rooms.some(({ name, arena }) => arena && name === "main");
  const play = (): void => (inArena ? location.assign(linkTo({ arena: "main" })) : go(PLAY));

  return (
    <main class="stack home flood">
      <header>
        <h1>Spate</h1>
        <p>Your army flows to your cursor. Surround the others, and they become yours.</p>
      </header>
      <form class="card start" onSubmit={submits(play)}>
        <NameField />
        <button
          class="primary"
          title={
            inArena
              ? "In the arena"
              : "Against bots at once, and against people as soon as there are any"
          }
        >
          Play
        </button>
      </form>
      <AccountLine />

      <section class="card">
        <header>
          <h2>Rooms</h2>
          <button onClick={() => setCreating(true)}>New room</button>
        </header>
        {directory.error && <p role="alert">{directory.error} Trying again…</p>}
        <LongList
          label="Rooms"
          class="rooms"
          items={directory.rooms}
          row={(room) => <RoomRow key={room.name} room={room} />}
        />
      </section>
      <Leaderboard />
      {directory.welcome?.recordings && <Recordings directory={directory} />}
      <Footer directory={directory} />
      {creating && <NewRoom go={go} onClose={() => setCreating(false)} />}
    </main>
  );
}

function RoomRow({ room }: { room: RoomInfo }): JSX.Element {
  const { name, players, teams, spectators } = room;
  const facts = [
    room.replay ? "a replay" : `${players}/${count(teams, "player")}`,
    room.arena && !room.replay ? "an arena" : PHASES[room.phase],
    room.closed && "locked",
    spectators && `${spectators} watching`,
  ];
  return (
    <li>
      <Thumbnail map={room.map} />
      <div class="words">
        <b>
          <bdi>{name}</bdi>{" "}
          {room.locked && (
            <span title="Needs a password">
              <Icon name="lock" />
            </span>
          )}
        </b>
        <small>{facts.filter(Boolean).join(" · ")}</small>
      </div>
      <a class="button" href={linkTo({ watch: name })}>
        Watch
      </a>
      {!room.replay && room.arena && (
        <a class="button accent" href={linkTo({ arena: name })}>
          Join
        </a>
      )}
      {!room.replay && !room.arena && players < teams && (
        <a class="button accent" href={linkTo({ room: name })} onClick={settleName}>
          Join
        </a>
      )}
    </li>
  );
}

function Recordings({ directory }: { directory: Directory }): JSX.Element {
  const { recordings, recordingCount, skip } = directory;
  return (
    <section class="card">
      <header>
        <h2>Recordings</h2>
        {skip > 0 && (
          <button onClick={() => directory.turnTo(skip - RECORDINGS_A_PAGE)}>Newer</button>
        )}
        {skip + RECORDINGS_A_PAGE < recordingCount && (
          <button onClick={() => directory.turnTo(skip + RECORDINGS_A_PAGE)}>Older</button>
        )}
      </header>
      {!recordingCount && <p class="faint">Matches will be listed here once they are over.</p>}
      <ul class="list">
        {recordings.map((recording) => (
          <RecordingRow key={recording.name} recording={recording} />
        ))}
      </ul>
    </section>
  );
}

function RecordingRow({ recording }: { recording: RecordingInfo }): JSX.Element {
  const { name, names, teams, started } = recording;
  const others = teams > names.length ? ` and ${teams - names.length} more` : "";
  const style = { dateStyle: "medium", timeStyle: "short" } as const;
  const facts = [
    started && new Date(1000 * started).toLocaleString(undefined, style),
    clockText(recording.seconds),
    recording.room,
  ];
  return (
    <li>
      <Thumbnail map={recording.map} />
      <div class="words">
        <b>{names.join(", ") + others || name}</b>
        <small>{facts.filter(Boolean).join(" · ")}</small>
      </div>
      <DownloadLink name={name} label={`Download (${recording.kilobytes.toLocaleString()} KB)`} />
      <a class="button" href={linkTo({ recording: name })}>
        Watch
      </a>
    </li>
  );
}

function NewRoom(props: { go: (route: Route) => void; onClose: () => void }): JSX.Element {
  const create = submits((field) => {
    const room = { room: plain(field("room")), password: field("password") };
    props.go({ join: { ...room, create: true, play: true, unlisted: !!field("unlisted") } });
  });
  return (
    <Dialog title="New room" class="narrow" onClose={props.onClose}>
      <form class="stack" onSubmit={create}>
        <Field
          label="Room's name"
          name="room"
          check={checkName}
          placeholder="Made up, if left empty"
          autocomplete="off"
          autofocus
        />
        <Field
          label="Password"
          name="password"
          type="password"
          check={checkPassword}
          placeholder="None"
          autocomplete="new-password"
        />
        <label class="row">
          <input name="unlisted" type="checkbox" />
          Unlisted: only those with the link can find it
        </label>
        <button class="primary">Create</button>
      </form>
    </Dialog>
  );
}

function Footer({ directory }: { directory: Directory }): JSX.Element {
  const { welcome, tokenError } = directory;
  const signIn = submits((field) => directory.signIn(field("token").trim()));
  return (
    <footer>
      {operator.token && welcome ? (
        <p>
          You are the operator, and a host in every room.{" "}
          <button onClick={() => directory.signIn("")}>Sign out</button>
        </p>
      ) : (
        <details>
          <summary>Operator</summary>
          {isSecureContext ? (
            <form class="row checked" onSubmit={signIn}>
              <CheckedInput
                name="token"
                type="password"
                check={checkToken}
                aria-label="Operator's token"
                placeholder="The operator's token"
              />
              <button>Sign in</button>
            </form>
          ) : (
            <p>
              Your token would cross the network unencrypted. Open this page with https://, or on
              the server's own machine.
            </p>
          )}
          <p role="alert">{tokenError}</p>
        </details>
      )}
      {welcome && <small>Spate {welcome.release}</small>}
    </footer>
  );
}
