// Two strangers press Play.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { HARMLESS, openPage, PHONE, press, scratchFolder, sees, serve } from "./support";

const SEARCHING = "Looking for people to play";

async function play(page: Page, url: string, name: string): Promise<void> {
  await page.goto(url);
  await page.getByLabel("Your name").fill(name);
  await press(page, "Play");
}

/** The ratings in the result, once `loser` has given up: the winner's, and the loser's. */
async function ratingsAfterLoss(winner: Page, loser: Page, winnerName: string): Promise<number[]> {
  await sees(loser, winnerName);
  await press(loser, "Room (Esc)");
  await press(loser, "Give up and watch");
  await sees(winner, "The other players left");
  const moves = await winner.getByTitle("The rating after this match").allInnerTexts();
  assert.match(moves.join(" "), /^\d+ \+\d+ \d+ −\d+$/);
  return moves.map((move) => parseInt(move));
}

test("two strangers press Play, meet, and see their ratings move, also after a restart", async (t) => {
  const options = [...HARMLESS, "--particles", "2000", "--data", scratchFolder(t)];
  const server = await serve(t, options);
  const [ada, bob] = [await openPage(t), await openPage(t, PHONE)];
  await play(ada, server.url, "Ada");
  await sees(ada, SEARCHING);
  await play(bob, server.url, "<b>Bob");
  const [won, lost] = await ratingsAfterLoss(ada, bob, "Ada");

  await bob.goto("about:blank");
  await ada.goto("about:blank");
  await server.stop();
  await serve(t, [...options, "--listen", server.address]);
  await ada.goto(server.url);
  const board = ada.getByRole("list", { name: "Leaderboard" });
  await board.waitFor();
  assert.match(await board.innerText(), new RegExp(`Ada.*${won}.*<b>Bob.*${lost}`, "s"));
  await press(ada, "Play");
  await bob.goto(server.url);
  await press(bob, "Play");
  const [regained = 0, kept = Infinity] = await ratingsAfterLoss(bob, ada, "<b>Bob");
  assert.ok(regained > Number(lost) && kept < Number(won));

  await press(bob, "Play again");
  await press(bob, "Stay with bots");
  await bob.getByText(SEARCHING).waitFor({ state: "detached" });
  await ada.goto(`${server.url}#player=%3Cb%3EBob`);
  await ada.getByRole("img", { name: /last 2 rated matches/ }).waitFor();
  const matches = await ada.getByRole("list", { name: "Matches" }).innerText();
  assert.match(matches, /Won against Ada.*Left against Ada/s);
});
