// Asks whom a ban or a mute falls on, for how long, and why.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Request } from "../link/wire";
import { checkReason, checkTarget, Choice, Field, plain } from "./fields";
import { Dialog, submits } from "./parts";

/** What a ban on somebody falls on. */
export type Scope = "account" | "device" | "address";

export interface Visitor {
  visitor: number;
  name: string;
  room: string;
  address: string;
  scope: Scope;
  role: string;
  present: boolean;
}

const HOUR = 3600;
const LENGTHS: [number, string][] = [
  [HOUR / 6, "For 10 minutes"],
  [HOUR, "For an hour"],
  [24 * HOUR, "For a day"],
  [7 * 24 * HOUR, "For a week"],
  [30 * 24 * HOUR, "For 30 days"],
  [0, "For good"],
];

export function BanDialog(props: {
  mute: boolean;
  /** Without one, it asks for a name, an address or a network. */
  visitor?: Visitor;
  act: (request: Request) => void;
  onClose: () => void;
}): JSX.Element {
  const { mute, visitor, onClose } = props;
  const [seconds, setSeconds] = useState(HOUR);
  const [scope, setScope] = useState(visitor?.scope ?? "address");
  const verb = mute ? "Mute" : "Ban";
  const send = submits((field) => {
    const whom =
      visitor && scope !== "address"
        ? { visitor: visitor.visitor }
        : { target: visitor?.address ?? plain(field("target")) };
    props.act({ add_ban: { ...whom, mute, seconds, reason: plain(field("reason")) } });
    onClose();
  });
  const person: [Scope, string][] =
    visitor && visitor.scope !== "address" ? [[visitor.scope, `Only this ${visitor.scope}`]] : [];
  return (
    <Dialog title={`${verb} ${visitor?.name ?? "somebody"}`} class="narrow" onClose={onClose}>
      <form class="stack" onSubmit={send}>
        {visitor ? (
          <Choice
            label="Whom"
            class=""
            value={scope}
            options={[...person, ["address", `Everybody at ${visitor.address}`]]}
            onChoose={setScope}
          />
        ) : (
          <Field
            label="An account's name, an address or a network"
            name="target"
            check={checkTarget}
            placeholder="192.0.2.0/24"
            autocomplete="off"
            required
          />
        )}
        <Choice label="How long" class="" value={seconds} options={LENGTHS} onChoose={setSeconds} />
        <Field label="Reason, which they are shown" name="reason" check={checkReason} />
        <button class="primary">{verb}</button>
      </form>
    </Dialog>
  );
}
