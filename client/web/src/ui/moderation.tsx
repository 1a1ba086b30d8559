// The operator's page, which moderators share.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Role, type RoomInfo, Topic } from "protocol";
import { announcement, isOperator, isStaff } from "../game/account";
import { ListParts } from "../game/list_parts";
import type { Roomless } from "../game/roomless";
import { BanDialog, type Scope, type Visitor } from "./ban_dialog";
import { checkAnnouncement, CheckedInput, checkName, Choice, plain } from "./fields";
import { Entries, Entry, REFRESH_MS, useList } from "./moderation_list";
import { count, submits } from "./parts";
import { RoomlessPage, useMessages, useRoomless } from "./roomless_page";
import { linkTo } from "./route";

interface Props {
  server: Roomless;
}

const TABS = { People, Rooms, Bans, Names, Staff, Record: ActionRecord };

const dateText = (seconds: number): string =>
  new Date(1000 * seconds).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export function ModerationPage(): JSX.Element {
  const server = useRoomless();
  const [tab, setTab] = useState<keyof typeof TABS>("People");
  const Tab = TABS[tab];
  return (
    <RoomlessPage title="Moderation" server={server}>
      {isStaff() ? (
        <>
          <LineForm
            label="To everybody"
            button="Announce"
            check={checkAnnouncement}
            onSend={(text) => server.act({ announce: { text } })}
          />
          {announcement.text && <small role="status">{announcement.text}</small>}
          <nav class="row wrapping tabs" aria-label="Lists">
            {(Object.keys(TABS) as (typeof tab)[]).map((name) => (
              <button key={name} aria-pressed={name === tab} onClick={() => setTab(name)}>
                {name}
              </button>
            ))}
          </nav>
          <Tab server={server} />
        </>
      ) : (
        <p>
          This page is for the server's moderators. Whoever runs the server makes one with{" "}
          <code>spate admin grant NAME moderator</code>.
        </p>
      )}
    </RoomlessPage>
  );
}

function LineForm(props: {
  label: string;
  button: string;
  check: (text: string) => string;
  onSend: (text: string) => void;
}): JSX.Element {
  const { label, check } = props;
  const [text, setText] = useState("");
  const send = submits(() => {
    props.onSend(plain(text));
    setText("");
  });
  return (
    <form class="row checked" onSubmit={send}>
      <CheckedInput
        {...{ check, text }}
        aria-label={label}
        placeholder={label}
        autocomplete="off"
        onText={setText}
        required
      />
      <button>{props.button}</button>
    </form>
  );
}

function People({ server }: Props): JSX.Element {
  const [filter, setFilter] = useState("");
  const [chosen, choose] = useState<{ visitor: Visitor; mute: boolean }>();
  const list = useList<Visitor>(server, Topic.TOPIC_VISITORS, plain(filter));
  const row = (visitor: Visitor): JSX.Element => {
    const { name, room, address, scope, role, present } = visitor;
    const kind = role !== "player" ? role : scope === "account" ? "account" : "guest";
    const kick = (): void => list.act({ disconnect: { visitor: visitor.visitor } });
    const actions: [string, (() => void) | false][] = [
      ["Kick", present && kick],
      ["Mute", () => choose({ visitor, mute: true })],
      ["Ban", () => choose({ visitor, mute: false })],
    ];
    return (
      <Entry
        key={visitor.visitor}
        name={name}
        facts={[kind, present ? `in ${room}` : `left ${room}`, address]}
      >
        {actions.map(
          ([verb, act]) =>
            role === "player" &&
            act && (
              <button key={verb} class="small" aria-label={`${verb} ${name}`} onClick={act}>
                {verb}
              </button>
            ),
        )}
      </Entry>
    );
  };
  return (
    <>
      <input
        type="search"
        maxLength={24}
        aria-label="Find a name, a room or an address"
        placeholder="Find a name, a room or an address"
        onInput={(event) => setFilter(event.currentTarget.value)}
      />
      <Entries label="People" list={list} row={row} empty="Nobody is in a room, or was lately." />
      {chosen && <BanDialog {...chosen} act={list.act} onClose={() => choose(undefined)} />}
    </>
  );
}

function Rooms({ server }: Props): JSX.Element {
  const [parts] = useState(() => new ListParts<RoomInfo>());
  const [rooms, setRooms] = useState<RoomInfo[]>([]);
  useMessages(server, ({ room_list }) => {
    const whole = room_list && parts.add(room_list.rooms, room_list);
    if (whole) setRooms(whole);
  });
  useEffect(() => {
    server.send({ list_rooms: {} });
    const timer = setInterval(() => server.send({ list_rooms: {} }), REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  return (
    <ul class="list" aria-label="Rooms">
      {rooms.map(({ name, players, spectators, closed }) => (
        <Entry
          key={name}
          name={name}
          facts={[count(players, "player"), `${spectators} watching`, closed && "locked"]}
        >
          <a class="button small" href={linkTo({ watch: name })}>
            Watch
          </a>
          {[true, false].map((locked) => (
            <button
              key={locked}
              class="small"
              aria-label={`${locked ? "Lock" : "Unlock"} ${name}`}
              hidden={locked === closed}
              onClick={() => server.act({ lock_room: { room: name, locked } })}
            >
              {locked ? "Lock" : "Unlock"}
            </button>
          ))}
        </Entry>
      ))}
    </ul>
  );
}

interface Ban {
  id: number;
  kind: "ban" | "mute";
  scope: Scope;
  target: string;
  reason: string;
  moderator: string;
  ends: number | null;
}

function Bans({ server }: Props): JSX.Element {
  const list = useList<Ban>(server, Topic.TOPIC_BANS);
  const [adding, setAdding] = useState<{ mute: boolean }>();
  const row = ({ id, kind, scope, target, reason, moderator, ends }: Ban): JSX.Element => (
    <Entry
      key={id}
      name={target}
      facts={[
        `${scope} ${kind === "ban" ? "banned" : "muted"} ${ends ? `until ${dateText(ends)}` : "for good"}`,
        `by ${moderator}`,
        reason,
      ]}
    >
      <button
        class="small"
        aria-label={`Lift the ${kind} on ${target}`}
        onClick={() => list.act({ remove_ban: { id } })}
      >
        Lift
      </button>
    </Entry>
  );
  return (
    <>
      <div class="row">
        <button onClick={() => setAdding({ mute: false })}>New ban</button>
        <button onClick={() => setAdding({ mute: true })}>New mute</button>
      </div>
      <Entries label="Bans" list={list} row={row} empty="Nobody is banned or muted." />
      {adding && <BanDialog {...adding} act={list.act} onClose={() => setAdding(undefined)} />}
    </>
  );
}

function Names({ server }: Props): JSX.Element {
  const list = useList<{ name: string }>(server, Topic.TOPIC_FORBIDDEN_NAMES);
  const row = ({ name }: { name: string }): JSX.Element => (
    <Entry key={name} name={name} facts={[]}>
      <button
        class="small"
        aria-label={`Allow ${name}`}
        onClick={() => list.act({ forbid_name: { name } })}
      >
        Allow
      </button>
    </Entry>
  );
  return (
    <>
      <LineForm
        label="A name for no player or room"
        button="Forbid"
        check={checkName}
        onSend={(name) => list.act({ forbid_name: { name, forbidden: true } })}
      />
      <small>Look-alikes count too. *word* forbids every name with that word in it.</small>
      <Entries label="Forbidden names" list={list} row={row} empty="No name is forbidden." />
    </>
  );
}

const ROLES: [Role, string][] = [
  [Role.ROLE_OPERATOR, "Operator"],
  [Role.ROLE_MODERATOR, "Moderator"],
  [Role.ROLE_PLAYER, "No role"],
];

function Staff({ server }: Props): JSX.Element {
  const list = useList<{ name: string; role: string }>(server, Topic.TOPIC_STAFF);
  const row = ({ name, role }: { name: string; role: string }): JSX.Element => (
    <Entry key={name} name={name} facts={[]}>
      <Choice
        label={`Role of ${name}`}
        value={role === "operator" ? Role.ROLE_OPERATOR : Role.ROLE_MODERATOR}
        options={ROLES}
        disabled={!isOperator()}
        onChoose={(chosen) => list.act({ grant: { name, role: chosen } })}
      />
    </Entry>
  );
  return (
    <>
      {isOperator() && (
        <LineForm
          label="An account's name"
          button="Make a moderator"
          check={checkName}
          onSend={(name) => list.act({ grant: { name, role: Role.ROLE_MODERATOR } })}
        />
      )}
      <Entries label="Staff" list={list} row={row} empty="No account has a role." />
    </>
  );
}

interface Action {
  time: number;
  moderator: string;
  action: string;
}

function ActionRecord({ server }: Props): JSX.Element {
  const list = useList<Action>(server, Topic.TOPIC_RECORD);
  const row = ({ time, moderator, action }: Action): JSX.Element => (
    <li>
      <div class="words">
        <bdi class="speaker">{moderator}</bdi> <bdi>{action}</bdi>
        <br />
        <small>{dateText(time)}</small>
      </div>
    </li>
  );
  return <Entries label="Record" list={list} row={row} empty="Nothing was done in 90 days." />;
}
