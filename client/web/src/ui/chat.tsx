// Chat: a panel in the lobby, and lines that fade over a match.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { NO_TEAM } from "../game/game";
import { plain, submits, useTable } from "./parts";

const MOST_CHARACTERS = 280;
const FLOATING_LINES = 6;
const FLOATING_MS = 10_000; // as in match.css

interface Floating {
  typing: boolean;
  setTyping: (typing: boolean) => void;
}

export function Chat({ floating }: { floating?: Floating }): JSX.Element {
  const { game, source, module } = useTable();
  const [alliesWished, setAlliesWished] = useState(false);
  const log = useRef<HTMLOListElement>(null);
  const input = useRef<HTMLInputElement>(null);
  const open = (!floating || floating.typing) && !game.deck;
  const hasAllies = game.team === NO_TEAM || !!game.room?.seats[game.team]?.alliance;
  const toAllies = alliesWished && hasAllies;
  const allies = game.team === NO_TEAM ? "spectators" : "allies";

  useLayoutEffect(() => log.current?.scrollTo(0, log.current.scrollHeight), [game.chat, open]);
  useLayoutEffect(() => {
    if (floating?.typing) input.current?.focus();
  }, [floating?.typing]);

  const say = submits((field) => {
    const text = plain(field("text"));
    if (text) source.send({ chat: { text, to_allies: toAllies } });
    input.current?.form?.reset();
    floating?.setTyping(false);
  });
  const press = (event: KeyboardEvent): void => {
    if (!floating) return;
    if (event.key === "Escape") floating.setTyping(false);
    else if (event.key === "Tab" && hasAllies) setAlliesWished(!toAllies);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  const leave = (): void => {
    if (!input.current?.value) floating?.setTyping(false);
  };

  const isFresh = ({ heard }: { heard: number }): boolean =>
    performance.now() - heard < FLOATING_MS;
  const lines = floating && !open ? game.chat.slice(-FLOATING_LINES).filter(isFresh) : game.chat;
  return (
    <div class={floating ? `chat floating ${open ? "open" : "shut"}` : "chat"}>
      <ol ref={log} role="log" aria-label="Chat">
        {lines.map(({ id, name, team, text, to_allies }) => (
          <li key={id}>
            <bdi class="speaker" style={team === NO_TEAM ? {} : { color: module.teamColour(team) }}>
              {name}
            </bdi>
            {to_allies && <small> to {team === NO_TEAM ? "spectators" : "allies"}</small>}{" "}
            <bdi>{text}</bdi>
          </li>
        ))}
      </ol>
      {open && (
        <form class="row" onSubmit={say}>
          {hasAllies && (
            <button
              type="button"
              aria-pressed={toAllies}
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => setAlliesWished(!toAllies)}
            >
              To {toAllies ? allies : "all"}
            </button>
          )}
          <input
            ref={input}
            name="text"
            aria-label="Say something"
            placeholder="Say something"
            maxLength={MOST_CHARACTERS}
            autocomplete="off"
            enterkeyhint="send"
            onKeyDown={press}
            onBlur={leave}
          />
        </form>
      )}
    </div>
  );
}
