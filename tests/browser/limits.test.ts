// Strict browsers, slow links, and text that is too long.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  enter,
  HARMLESS,
  openPage,
  press,
  say,
  scratchFolder,
  sees,
  seesArmies,
  serve,
  type Server,
  setting,
} from "./support";
import { TcpClient } from "./tcp_client";

const SLOW_BYTES_A_SECOND = 16_000;

/** What a private mode or an embedding page may do, beside the policy's header. */
function forbidMore(): void {
  const refuse = (): never => {
    throw new DOMException("Forbidden", "SecurityError");
  };
  for (const name of ["localStorage", "sessionStorage", "AudioContext"])
    Object.defineProperty(window, name, { get: refuse });
  Object.assign(document, { execCommand: () => false });
}

test("the game is played where gamepads, storage, sound and the clipboard are forbidden", async (t) => {
  const server = await serve(t, HARMLESS);
  const observer = new TcpClient(t, server);
  const page = await openPage(t, { permissions: ["local-network-access"] });
  await page.addInitScript(forbidMore);
  await page.route(server.url, async (route) => {
    const response = await route.fetch();
    const policy = "gamepad=(), clipboard-write=(), autoplay=(), fullscreen=()";
    await route.fulfill({
      response,
      headers: { ...response.headers(), "permissions-policy": policy },
    });
  });
  await enter(page, `${server.url}#room=main`, "Ada");
  await assert.rejects(
    page.evaluate(() => navigator.getGamepads()),
    /policy/,
  );
  await press(page, "Copy");
  await sees(page, "This browser does not let the page copy.");
  await press(page, "Start");
  await seesArmies(page);
  await page.mouse.move(380, 280);
  await observer.seesCursor(0, "in the middle", (x, y) => Math.hypot(x - 0.5, y - 0.5) < 0.05);
});

test("every style that Safari or an older Chrome knows only with a prefix has it", () => {
  const sheet = readFileSync(join(setting("BUILD"), "client/web/spate.css"), "utf8");
  const prefixed = /[{;]((?:user-select|mask|appearance|backdrop-filter|text-size-adjust)[^;}]*)/g;
  const found = sheet
    .split("}")
    .flatMap((rule) => [...rule.matchAll(prefixed)].map(([, style]) => ({ rule, style })));
  assert.ok(found.length >= 4);
  for (const { rule, style } of found) assert.ok(rule.includes(`-webkit-${style ?? ""}`), rule);
});

test("text that is too long is refused in words, and none is cut", async (t) => {
  const server = await serve(t, []);
  const [host, guest] = [await openPage(t), await openPage(t)];
  const paste = async (label: string, text: string, page = host): Promise<void> => {
    await page.getByLabel(label).clear();
    await page.keyboard.insertText(text);
    assert.equal(await page.getByLabel(label).inputValue(), text);
  };
  await host.goto(server.url);
  await paste("Your name", "n".repeat(25));
  await sees(host, "A name may have at most 24 characters. This one has 25.");
  await host.getByRole("link", { name: "Join" }).click();
  await sees(host, "Join main");
  await paste("Your name", "🌊".repeat(24));
  await press(host, "Only watch");
  await host.getByRole("link", { name: "Leave" }).click();

  const password = `${"é".repeat(63)}!`;
  await press(host, "New room");
  await paste("Password", `${password}?`);
  await press(host, "Create");
  await sees(host, "A password may have at most 127 bytes. This one has 128.");
  await paste("Password", password);
  await press(host, "Create");
  await enter(guest, await host.getByLabel("Invite friends").inputValue(), "Guest");
  await paste("Password", password.slice(0, 31), guest);
  await press(guest, "Enter");
  await sees(guest, "not the room's password");
  await paste("Password", password, guest);
  await press(guest, "Enter");
  await sees(guest, "🌊".repeat(24));

  await paste("Say something", "x".repeat(281));
  await host.keyboard.press("Enter");
  await sees(host, "A line may have at most 280 characters. This one has 281.");
  await say(host, "🌊".repeat(280));
  await guest.getByRole("log").getByText("🌊".repeat(280)).waitFor();
  assert.equal(await guest.getByRole("log").getByRole("listitem").count(), 1);
});

/** Passes everything on to the server, and what comes back over a WebSocket only slowly. */
async function slowRelay(t: TestContext, server: Server): Promise<string> {
  const trickle = async (from: Socket, to: Socket): Promise<void> => {
    let slow: boolean | undefined;
    for await (const bytes of from as AsyncIterable<Buffer>) {
      slow ??= bytes.toString("latin1").startsWith("HTTP/1.1 101");
      for (let at = 0; at < bytes.length && !to.destroyed; at += 1600) {
        const piece = bytes.subarray(at, at + 1600);
        to.write(piece);
        if (slow) await sleep((1000 * piece.length) / SLOW_BYTES_A_SECOND);
      }
    }
    to.end();
  };
  const relay = createServer((near) => {
    const far = connect(Number(server.address.split(":")[1]), "127.0.0.1");
    near.on("error", () => far.destroy()).pipe(far);
    trickle(far, near).catch(() => near.destroy());
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  t.after(() => relay.close());
  return `http://127.0.0.1:${(relay.address() as AddressInfo).port}/`;
}

test("a page on 128 kbit/s waits for a map that takes over 15 seconds", async (t) => {
  const folder = scratchFolder(t);
  const side = 640;
  const floor = Buffer.alloc(side * side).map((_, at) =>
    at % 4 || (at / side) % 4 >= 3 ? 255 : 0,
  );
  const texture = createHash("shake256", { outputLength: 3 * 256 * 256 }).digest();
  const write = (name: string, head: string, bytes: Uint8Array): void =>
    writeFileSync(join(folder, name), Buffer.concat([Buffer.from(head), bytes]));
  write("wood.pgm", `P5 ${side} ${side} 255\n`, floor);
  write("bark.ppm", "P6 256 256 255\n", texture);
  writeFileSync(join(folder, "wood.json"), '{"texture": "bark.ppm"}');
  const server = await serve(t, ["--map", join(folder, "wood.pgm"), "--teams", "2"]);
  const page = await openPage(t);
  let [sockets, bytes] = [0, 0];
  page.on("websocket", (socket) => {
    sockets++;
    socket.on("framereceived", ({ payload }) => (bytes += payload.length));
  });
  await page.goto(`${await slowRelay(t, server)}#watch=main`);
  await page.getByLabel("The map").waitFor();
  await say(page, "Still here");
  await page.getByRole("log").getByText("Still here").waitFor();
  assert.ok(bytes > 17 * SLOW_BYTES_A_SECOND, `the map has only ${bytes} bytes`);
  assert.equal(sockets, 1);
});
