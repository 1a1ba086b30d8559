// The account's page, and the page that a link to another device leads to.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type DeviceLink, Role, Topic } from "protocol";
import { account, accountChanged, announcement, isStaff } from "../game/account";
import type { Roomless } from "../game/roomless";
import { changeSettings, settings, settingsChanged } from "../game/storage";
import { CheckedInput, checkName, plain } from "./fields";
import { count, Dialog, LinkBox, submits, useSignal } from "./parts";
import { QrCode } from "./qr_code";
import { RoomlessPage, useMessages, useRoomless } from "./roomless_page";
import { isLocal, linkTo } from "./route";

/** For the first page. */
export function AccountLine(): JSX.Element {
  useSignal(accountChanged);
  useSignal(settingsChanged);
  const notice = account.ban || announcement.text;
  return (
    <>
      {notice && (
        <p class="card lead" role="alert">
          {notice}
        </p>
      )}
      <nav class="row wrapping account-line" aria-label="Account">
        {account.name && settings.renames && (
          <span role="status">
            Going on renames your account <bdi>{account.name}</bdi>.
          </span>
        )}
        {account.name && <a href={linkTo({ player: account.name })}>Your matches</a>}
        <a href={linkTo({ account: true })}>Your account</a>
        {isStaff() && <a href={linkTo({ admin: true })}>Moderation</a>}
      </nav>
    </>
  );
}

export function AccountPage(): JSX.Element {
  const server = useRoomless();
  return (
    <RoomlessPage title="Your account" server={server}>
      {account.ban && <p class="lead">{account.ban}</p>}
      {account.name ? (
        <>
          <Name key={account.name} server={server} />
          <Devices server={server} />
          <Data server={server} />
        </>
      ) : (
        <>
          <p class="lead">You are a guest.</p>
          <p>
            Play a match under a name that nobody has claimed, and it is yours on this server. There
            is no password: this browser keeps a key.
          </p>
          <p class="faint">
            If you have an account on another device, open this page there and choose Add a device.
          </p>
        </>
      )}
    </RoomlessPage>
  );
}

function Name({ server }: { server: Roomless }): JSX.Element {
  const [text, setText] = useState(account.name);
  const rename = submits(() => {
    changeSettings({ renames: false });
    server.act({ rename: { name: plain(text) } });
  });
  return (
    <>
      <p class="lead">
        You are <bdi class="speaker">{account.name}</bdi>.{" "}
        {account.role !== Role.ROLE_PLAYER && (
          <small class="badge">
            {account.role === Role.ROLE_OPERATOR ? "operator" : "moderator"}
          </small>
        )}
      </p>
      <form class="row checked" onSubmit={rename}>
        <CheckedInput aria-label="New name" check={checkName} text={text} onText={setText} />
        <button disabled={plain(text) === account.name}>Rename</button>
      </form>
    </>
  );
}

function Devices({ server }: { server: Roomless }): JSX.Element {
  const [made, setMade] = useState<DeviceLink>();
  useMessages(server, ({ device_link }) => device_link && setMade(device_link));
  useEffect(() => setMade(undefined), [account.devices]);
  useEffect(() => {
    const timer = made && setTimeout(() => setMade(undefined), 1000 * made.seconds);
    return () => clearTimeout(timer);
  }, [made]);
  const link = made && linkTo({ link: made.code });
  return (
    <>
      <h3>{count(account.devices, "device")}</h3>
      <p class="faint">
        There is no password. If this browser forgets its data, you need another device to get back
        in.
      </p>
      <div class="row wrapping">
        <button onClick={() => server.act({ make_link: {} })}>Add a device</button>
        {account.devices > 1 && (
          <button onClick={() => server.act({ remove_other_devices: {} })}>
            Remove the other devices
          </button>
        )}
      </div>
      {link && (
        <div class="row wrapping device-link">
          {!isLocal && <QrCode link={link} />}
          <div class="stack words">
            <LinkBox label="Open this on the other device" link={link} />
            <small>
              It works once, for {count(made.seconds / 60, "minute")}. Whoever opens it becomes you,
              so show it to nobody. For the window, give it to <code>spate-play</code> as the
              address.
            </small>
          </div>
        </div>
      )}
    </>
  );
}

function save(json: Uint8Array): void {
  const text = JSON.stringify(JSON.parse(new TextDecoder().decode(json)), null, 2);
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: "spate-account.json" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function Data({ server }: { server: Roomless }): JSX.Element {
  const [deleting, setDeleting] = useState(false);
  useMessages(server, ({ document }) => {
    if (document?.topic === Topic.TOPIC_ACCOUNT && document.json) save(document.json);
  });
  const remove = (): void => {
    setDeleting(false);
    changeSettings({ name: undefined, renames: false });
    server.act({ delete_account: {} });
  };
  return (
    <>
      <h3>Your data</h3>
      <div class="row wrapping">
        <button onClick={() => server.act({ export_account: {} })}>Download</button>
        <button onClick={() => setDeleting(true)}>Delete the account</button>
      </div>
      {deleting && (
        <Dialog title="Delete the account?" class="narrow" onClose={() => setDeleting(false)}>
          <p>
            Your rating and your devices go for good, and your name is taken out of all results.
            Anybody may then claim it.
          </p>
          <p class="faint">
            Your name and chat stay in recordings. Your name stays in the server's log, in the
            moderators' record for 90 days, and in any ban until that ends.
          </p>
          <div class="row actions">
            <button onClick={() => setDeleting(false)}>Keep it</button>
            <button class="primary" onClick={remove}>
              Delete for good
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}

/** It asks first: a stranger's link would put this browser's matches on the stranger's account. */
export function LinkPage({ code }: { code: string }): JSX.Element {
  const server = useRoomless();
  const [asked, setAsked] = useState(false);
  useEffect(() => {
    if (asked && account.name) location.replace(linkTo({ account: true }));
  }, [asked, account.name]);
  const add = (): void => {
    setAsked(true);
    changeSettings({ renames: false });
    server.act({ use_link: { code } });
  };
  return (
    <RoomlessPage title="Add this device" server={server}>
      {account.name ? (
        <p>
          This browser has the account <bdi class="speaker">{account.name}</bdi>. To join another,
          first delete that on <a href={linkTo({ account: true })}>its page</a>, and then open the
          link again.
        </p>
      ) : (
        <>
          <p>
            This browser will play as the account that made the link. Go on only if that is you.
          </p>
          <button class="primary" onClick={add}>
            Add this device
          </button>
        </>
      )}
    </RoomlessPage>
  );
}
