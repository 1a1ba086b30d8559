// The controls of a replay or a broadcast.
import type { JSX, TargetedPointerEvent } from "preact";
import { useRef, useState } from "preact/hooks";
import { Event, type Timeline } from "protocol";
import { SPEEDS } from "../input/commands";
import { Choice } from "./fields";
import { Graph } from "./graph";
import { ProjectorButton } from "./hud";
import { clockText, Dialog, DownloadLink, IconButton, LinkBox, useSignal, useRoom } from "./parts";
import { linkHere, type Route } from "./route";

const SCRUB_GAP_MS = 200; // a server takes ten requests a second
const NEARLY_LIVE_SECONDS = 3;

export function Playback({ route }: { route: Route }): JSX.Element {
  const { game, commands } = useRoom();
  const { playback, timeline, position, tickRate } = game;
  const [link, setLink] = useState("");
  useSignal(game.statsChanged);
  const [first, last] = playback?.live
    ? [playback.first, playback.last]
    : [0, timeline?.ticks ?? 0];
  const behind = (last - position) / tickRate;
  const recording = route.join?.recording;
  const action = commands.atEnd ? "again" : game.paused ? "play" : "pause";
  const labels = { again: "Watch again", play: "Play", pause: "Pause" };
  return (
    <div class="playback">
      <Track first={first} last={last} timeline={playback?.live ? undefined : timeline} />
      <div class="row">
        {commands.controlsPlayback && (
          <>
            <IconButton icon="back" label="Back a frame (,)" onClick={() => commands.step(-1)} />
            <IconButton
              icon={action}
              label={`${labels[action]} (Space)`}
              onClick={() => commands.togglePause()}
            />
            <IconButton icon="forward" label="On a frame (.)" onClick={() => commands.step(1)} />
          </>
        )}
        <time class="position">
          {playback?.live
            ? behind > NEARLY_LIVE_SECONDS && `−${clockText(behind)}`
            : `${clockText(position / tickRate)} / ${clockText(last / tickRate)}`}
          {timeline && !timeline.complete && <small> (cut short)</small>}
          {!commands.controlsPlayback && <small> The host has the controls.</small>}
        </time>
        {playback?.live && (
          <button
            class="small live"
            aria-pressed={behind <= NEARLY_LIVE_SECONDS}
            onClick={() => commands.goLive()}
          >
            Live
          </button>
        )}
        <Choice
          label="Speed"
          value={game.speed}
          disabled={!commands.controlsPlayback}
          options={[...new Set([...SPEEDS, game.speed])].map((speed) => [speed, `${speed / 100}×`])}
          onChoose={(speed) => commands.setSpeed(speed)}
        />
        {(recording ?? (playback && !playback.live)) && (
          <IconButton
            icon="link"
            label="Link to this moment"
            onClick={() => setLink(linkHere({ t: Math.floor(position / tickRate) }))}
          />
        )}
        <span class="spare">
          {recording && <DownloadLink name={recording} label="Download" />}
          <ProjectorButton />
        </span>
      </div>
      {link && (
        <Dialog title="Link to this moment" class="narrow" onClose={() => setLink("")}>
          <LinkBox label="Link" link={link} />
        </Dialog>
      )}
    </div>
  );
}

function Track(props: { first: number; last: number; timeline?: Timeline }): JSX.Element {
  const { first, last, timeline } = props;
  const { game, commands } = useRoom();
  const [held, setHeld] = useState<number>();
  const lastSeek = useRef(0);
  const at = held ?? game.position;
  const left = (tick: number): string =>
    `${100 * Math.min(1, Math.max(0, (tick - first) / (last - first || 1)))}%`;

  const drag = (event: TargetedPointerEvent<HTMLElement>): void => {
    const { type, currentTarget, clientX, timeStamp } = event;
    if (!commands.controlsPlayback || (type !== "pointerdown" && held === undefined)) return;
    const box = currentTarget.getBoundingClientRect();
    const tick =
      first + (last - first) * Math.min(1, Math.max(0, (clientX - box.left) / box.width));
    if (type === "pointerdown") currentTarget.setPointerCapture(event.pointerId);
    setHeld(type === "pointerup" ? undefined : tick);
    if (type !== "pointerup" && timeStamp - lastSeek.current < SCRUB_GAP_MS) return;
    lastSeek.current = timeStamp;
    commands.seek(tick);
  };

  // The arrow keys move it wherever the focus is.
  return (
    <div
      class={timeline ? "track" : "track bare"}
      role="slider"
      aria-label="Timeline"
      tabIndex={0}
      aria-valuemin={first}
      aria-valuemax={last}
      aria-valuenow={game.position}
      aria-valuetext={clockText((game.position - first) / game.tickRate)}
      onPointerDown={drag}
      onPointerMove={drag}
      onPointerUp={drag}
      onPointerCancel={() => setHeld(undefined)}
    >
      {timeline && <Graph course={timeline} />}
      <div class="ahead" style={{ left: left(at) }} />
      {timeline?.marks.map(({ tick, event, team }, i) => {
        const out = event === Event.EVENT_ELIMINATED;
        const words = `${game.nameOf(team)} ${out ? "is beaten" : "takes the lead"}`;
        return (
          <span
            key={i}
            class="mark"
            title={`${clockText(tick / game.tickRate)} ${words}`}
            style={{ left: left(tick), color: game.scene.teamColour(team) }}
          >
            {out ? "✕" : "▲"}
          </span>
        );
      })}
    </div>
  );
}
