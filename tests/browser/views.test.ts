// Large maps: what a page asks the server for, the camera that follows an army, and the minimap.
import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import type { BrowserContextOptions, Page } from "playwright-core";
import { Detail, FrameRate, Phase } from "protocol";
import type { Point } from "../../client/web/src/scene/scene";
import { enter, HARMLESS, openPage, PHONE, press, sees, serve, until } from "./support";
import { TcpClient } from "./tcp_client";
import { Traffic } from "./traffic";

const MAP = { width: 2560, height: 1440 };
const LARGE = [
  ...HARMLESS,
  ..."--map pillars-2560x1440 --teams 2 --particles 60000 --seed 1 --idle-time 3600".split(" "),
];

/** Teams, and the channel that is bright in the colour of each. */
const [OWN, ENEMY] = [0, 1];
const [RED, BLUE] = [0, 2];

/** On these pages, in their pixels. */
const MIDDLE = { x: 380, y: 300 };
const MINIMAP = { inset: 9, cellsToPixel: 16 };

/** What the tests put in a page, in place of a bad network. */
interface Network {
  socket?: WebSocket;
  /** While this is set, what the page sends waits in it. */
  held?: (() => void)[];
}
declare const network: Network;

function addNetwork(): void {
  const made: Network = {};
  Object.assign(window, { network: made });
  window.WebSocket = class extends WebSocket {
    override send(bytes: Uint8Array<ArrayBuffer>): void {
      made.socket = this;
      if (made.held) made.held.push(() => super.send(bytes));
      else super.send(bytes);
    }
  };
}

const setHidden = (page: Page, hidden: boolean): Promise<boolean> =>
  page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    return document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);

/** The share of a square round a place on the page in which one channel stands out. */
const colourShare = (page: Page, channel: number, middle: Point, radius: number): Promise<number> =>
  page.getByLabel("The match", { exact: true }).evaluate(
    (canvas: HTMLCanvasElement, { channel, middle, radius }) => {
      const density = canvas.width / canvas.clientWidth;
      const [left, top] = [(middle.x - radius) * density, (middle.y - radius) * density];
      const side = 2 * radius * density;
      const data = canvas.getContext("2d")?.getImageData(left, top, side, side).data ?? [];
      let count = 0;
      for (let at = 0; at < data.length; at += 4)
        if ((data[at + channel] ?? 0) - (data[at + 2 - channel] ?? 0) > 80) count++;
      return (4 * count) / data.length;
    },
    { channel, middle, radius },
  );

const seesArmy = (page: Page, channel: number): Promise<boolean> =>
  until("the army is on the screen", async () => {
    return (await colourShare(page, channel, MIDDLE, 220)) > 0.05;
  });

/** Where the minimap has a cell. On a phone the map is `turned` clockwise. */
async function onMinimap(page: Page, cell: Point, turned = false): Promise<Point> {
  const { width = 0, height = 0 } = (await page.locator(".top").boundingBox()) ?? {};
  const { inset, cellsToPixel } = MINIMAP;
  const [fromRight, down] = turned ? [cell.y, cell.x] : [MAP.width - cell.x, cell.y];
  return { x: width - inset - fromRight / cellsToPixel, y: height + inset + down / cellsToPixel };
}

/** The page plays against somebody who never moves. */
async function startDuel(
  t: TestContext,
  options?: BrowserContextOptions,
): Promise<{ page: Page; traffic: Traffic }> {
  const server = await serve(t, LARGE);
  const page = await openPage(t, options);
  const traffic = new Traffic(page);
  await page.addInitScript(addNetwork);
  await enter(page, `${server.url}#room=main`, "Ada");
  await page.getByRole("button", { name: "Start" }).waitFor();
  const enemy = new TcpClient(t, server, { name: "Bo", play: true });
  await until("both sit", () => enemy.room?.seats[ENEMY]?.member);
  await press(page, "Start");
  await until("play begins", () => enemy.room?.phase === Phase.PHASE_PLAYING);
  await until("the page asks for its army", () => traffic.viewHas(traffic.cursorOf(OWN)));
  return { page, traffic };
}

test("a player follows their army over a large map", async (t) => {
  const { page, traffic } = await startDuel(t);
  const [home, enemy] = [traffic.cursorOf(OWN), traffic.cursorOf(ENEMY)];
  const followButton = page.getByRole("button", { name: "Follow my army" });

  await t.test("the page starts at the army, and asks for little more than it shows", async () => {
    await seesArmy(page, RED);
    await until("the view has settled", () => {
      const { width = 0, height = 0 } = traffic.view ?? {};
      return width > 0 && width <= 640 && height <= 512;
    });
    assert.ok(!traffic.viewHas(enemy));
    assert.equal(await colourShare(page, BLUE, MIDDLE, 200), 0);
    assert.equal(await followButton.count(), 0);
  });

  await t.test("the minimap has the enemy, who is out of view", async () => {
    const place = await onMinimap(page, enemy);
    await until("it is drawn", async () => (await colourShare(page, BLUE, place, 8)) > 0.15);
  });

  await t.test("a click on it shows the enemy before the server has heard of that", async () => {
    const { x, y } = await onMinimap(page, enemy);
    await page.evaluate(() => (network.held = []));
    await page.mouse.click(x, y);
    await seesArmy(page, BLUE);
    assert.ok(!traffic.viewHas(enemy));
    await page.evaluate(() => {
      const { held = [] } = network;
      network.held = undefined;
      for (const send of held) send();
    });
    await until("the page asks for the enemy", () => traffic.viewHas(enemy));
  });

  await t.test("that look does not steer, and a button leads back", async () => {
    await sees(page, "Click the map to steer again");
    await page.mouse.move(MIDDLE.x, MIDDLE.y);
    const tick = traffic.frame?.tick ?? 0;
    await until("a second has passed", () => (traffic.frame?.tick ?? 0) > tick + 60);
    assert.deepEqual(traffic.cursorOf(OWN), home);
    await followButton.click();
    await followButton.waitFor({ state: "hidden" });
    await until("the view is back", () => traffic.viewHas(home) && !traffic.viewHas(enemy));
  });

  await t.test("a held button leads the army on, and the view goes with it", async () => {
    await page.mouse.move(MIDDLE.x, home.y < MAP.height / 2 ? 540 : 110);
    await page.mouse.down();
    await until("the start is out of view", () => !traffic.viewHas(home));
    await page.mouse.up();
    await seesArmy(page, RED);
    await until("the cursor is in view", () => traffic.viewHas(traffic.cursorOf(OWN)));
  });

  await t.test("a new connection joins with the view", async () => {
    await page.evaluate(() => network.socket?.close());
    await until("it has joined again", () => traffic.joinedWith?.width);
    await page.getByText("Reconnecting").waitFor({ state: "hidden" });
    await seesArmy(page, RED);
  });

  await t.test("0 shows the whole map, and C follows again", async () => {
    await page.keyboard.press("0");
    await until("the page asks for all of it", () => traffic.view?.width === 0);
    await page.keyboard.press("c");
    await until("the page asks for its army", () => traffic.viewHas(traffic.cursorOf(OWN)));
  });
});

test("a finger uses the minimap of a map that is turned", async (t) => {
  const { page, traffic } = await startDuel(t, PHONE);
  const [home, enemy] = [traffic.cursorOf(OWN), traffic.cursorOf(ENEMY)];
  const { x, y } = await onMinimap(page, enemy, true);
  await page.touchscreen.tap(x, y);
  await until("the page asks for the enemy", () => traffic.viewHas(enemy));
  assert.deepEqual(traffic.cursorOf(OWN), home);
  await page.getByRole("button", { name: "Follow my army" }).tap();
  await until("the view is back", () => traffic.viewHas(home));
});

test("a spectator gets pictures as fine as the screen shows them", async (t) => {
  const server = await serve(t, [...LARGE, "--bots", "2"]);
  const page = await openPage(t);
  const traffic = new Traffic(page);
  const gets = (...details: Detail[]): Promise<boolean> =>
    until(`the detail is one of ${details.join()}`, () =>
      details.some((detail) => detail === traffic.frame?.detail),
    );
  await page.goto(`${server.url}#watch=main`);
  await until("the page asks for the whole map", () => traffic.view?.width === 0);
  assert.ok((traffic.view?.pixels_across ?? Infinity) <= 760);
  assert.deepEqual(
    [traffic.detail, traffic.frameRate],
    [Detail.DETAIL_AUTO, FrameRate.FRAME_RATE_AUTO],
  );
  await gets(Detail.DETAIL_2, Detail.DETAIL_4);

  for (let step = 0; step < 8; step++) await page.keyboard.press("+");
  await gets(Detail.DETAIL_1);
  assert.ok(traffic.viewHas({ x: MAP.width / 2, y: MAP.height / 2 }));
  await page.keyboard.down("a");
  await until("a pan reaches the left edge", () => traffic.viewHas({ x: 0, y: MAP.height / 2 }));
  await page.keyboard.up("a");

  await setHidden(page, true);
  await gets(Detail.DETAIL_8);
  assert.equal(traffic.frameRate, FrameRate.FRAME_RATE_30);
  await setHidden(page, false);
  await gets(Detail.DETAIL_1);
  assert.equal(traffic.frameRate, FrameRate.FRAME_RATE_AUTO);
});
