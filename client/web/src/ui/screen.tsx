// A room or a broadcast: the canvas, and whatever belongs over it just now.
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Phase } from "protocol";
import { Broadcast } from "../game/broadcast";
import { Draft } from "../game/draft";
import { Game, type Source } from "../game/game";
import { runLoop } from "../game/loop";
import { settingsChanged } from "../game/storage";
import { Session } from "../game/session";
import { Commands, type Panels } from "../input/commands";
import { CursorController } from "../input/cursor_controller";
import type { Module } from "../scene/module";
import { Scene } from "../scene/scene";
import type { AudioPlayer } from "../scene/audio_player";
import { View } from "../scene/view";
import { Chat } from "./chat";
import { Parting } from "./connect_screen";
import { Banner, Powers, Standing, TopBar } from "./hud";
import { Lobby } from "./lobby";
import { DropZone } from "./maps";
import { type Table, TableContext, useSignal, useTable } from "./parts";
import { Playback } from "./playback";
import { ResultCard } from "./result";
import { linkTo, noteProjector, type Route } from "./route";
import { SettingsDialog } from "./settings";

interface Props {
  module: Module;
  speaker: AudioPlayer;
  route: Route;
  go: (route?: Route) => void;
}

function connect(game: Game, { join = {}, broadcast, start, seconds = 0 }: Route): Source {
  if (broadcast) return new Broadcast(game, broadcast, seconds);
  return new Session(game, join, (visit, room) => {
    if (join.create) history.pushState(null, "", linkTo({ room }));
    if (start) visit.send({ start: {} });
    if (join.recording && seconds)
      visit.send({ seek: { tick: Math.round(seconds * game.tickRate) } });
  });
}

export function Screen(props: Props): JSX.Element {
  const { module, speaker, route } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  const [table, setTable] = useState<Table>();
  const [menu, setMenu] = useState(false);
  const [typing, setTyping] = useState(false);
  const [projector, setProjector] = useState(!!route.projector);
  const latest = useRef({ projector });
  latest.current = { projector };

  useLayoutEffect(() => {
    if (!canvas.current) return;
    const panels: Panels = {
      openChat: () => setTyping(true),
      toggleMenu: () =>
        latest.current.projector ? panels.toggleProjector() : setMenu((open) => !open),
      toggleProjector: () => {
        noteProjector(!latest.current.projector, !!route.join?.display_only);
        setProjector(!latest.current.projector);
        setMenu(false);
        game.tell(latest.current.projector ? "" : "Esc or a double tap leaves the projector view.");
      },
    };
    const scene = new Scene(module);
    const game = new Game(scene, speaker);
    const source = connect(game, route);
    const pilot = new CursorController(game, source, new View(canvas.current, scene));
    const commands = new Commands(game, source, panels);
    const labelSize = (): number =>
      latest.current.projector ? Math.max(14, innerHeight / 40) : 12;
    const stop = runLoop(pilot, commands, { teamColour: module.teamColour, labelSize });
    setTable({ game, source, pilot, commands, module, draft: new Draft(game, source) });
    return () => {
      stop();
      source.close();
      scene.destroy();
    };
  }, []);

  return (
    <main class={projector ? "screen projector" : "screen"}>
      <canvas
        ref={canvas}
        aria-label="The match"
        onDblClick={projector ? table?.commands.panels.toggleProjector : undefined}
      />
      {table && (
        <TableContext.Provider value={table}>
          <Layers {...props} {...{ menu, setMenu, typing, setTyping, projector }} />
        </TableContext.Provider>
      )}
    </main>
  );
}

interface Layout {
  menu: boolean;
  setMenu: (open: boolean) => void;
  typing: boolean;
  setTyping: (typing: boolean) => void;
  projector: boolean;
}

function Layers(props: Props & Layout): JSX.Element {
  const { route, go, menu, setMenu, typing, setTyping, projector } = props;
  const { game, pilot } = useTable();
  const { room, farewell, result } = game;
  const [adjusting, setAdjusting] = useState(false);
  const top = useRef<HTMLDivElement>(null);
  const bottom = useRef<HTMLDivElement>(null);
  useSignal(game.news);
  useSignal(settingsChanged);

  useEffect(() => setMenu(false), [room?.match, result]);
  useEffect(() => {
    const name = room?.replay ? "Replay" : room?.name;
    document.title = name ? `${name} · Spate` : "Spate";
  }, [room?.name]);
  useEffect(() => {
    const observer = new ResizeObserver(() => {
      const heightOf = (bar: HTMLElement | null): number => bar?.offsetHeight ?? 0;
      pilot.view.margins = { top: heightOf(top.current), bottom: heightOf(bottom.current) };
    });
    for (const bar of [top.current, bottom.current]) if (bar) observer.observe(bar);
    return () => observer.disconnect();
  }, []);

  const waits = room?.phase === Phase.PHASE_LOBBY;
  const lobby = !!room && !projector && (menu || (waits && !game.deck));
  // The lobby has a chat of its own, and the projector has none.
  useEffect(() => {
    if (!typing || !(lobby || projector)) return;
    document.querySelector<HTMLElement>(".lobby .chat input")?.focus();
    setTyping(false);
  }, [typing, lobby, projector]);
  const adjust = (): void => setAdjusting(true);
  return (
    <>
      <div ref={top} class="top" inert={lobby}>
        {room && !waits && (projector ? <Standing /> : <TopBar onSettings={adjust} />)}
      </div>
      <div ref={bottom} class="bottom" inert={lobby}>
        {!projector &&
          room &&
          (game.isPlayback ? <Playback route={route} /> : !waits && <Powers />)}
      </div>
      {room && !lobby && <Banner projector={projector} />}
      {result && !lobby && <ResultCard result={result} projector={projector} />}
      {room && !lobby && !projector && <Chat floating={{ typing, setTyping }} />}
      {lobby && (
        <Lobby
          onSettings={adjust}
          onClose={waits && !game.deck ? undefined : () => setMenu(false)}
        />
      )}
      {!game.isPlayback && <DropZone />}
      {adjusting && <SettingsDialog onClose={() => setAdjusting(false)} />}
      <p class="toast" role="status">
        {game.waiting || game.notice}
      </p>
      {farewell && <Parting {...{ route, go, farewell }} wasIn={!!game.joined} />}
    </>
  );
}
