// A page and a window that play through TLS, while their server is killed and restarted.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import {
  enter,
  HARMLESS,
  openPage,
  press,
  scratchFolder,
  sees,
  seesArmies,
  serve,
  setting,
  start,
  until,
} from "./support";

test("the page and the window come back to their match by themselves", async (t) => {
  const folder = scratchFolder(t);
  const pem = join(folder, "server.pem");
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=spate";
  const files = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", pem, "-out", pem];
  execFileSync("openssl", [...request.split(" "), ...files], { stdio: "ignore" });
  const options = ["--data", folder, "--tls-cert", pem, "--tls-key", pem, "--teams", "2"];
  const first = await serve(t, [...options, ...HARMLESS]);
  const link = `https://${first.address}/#room=main`;

  const page = await openPage(t, {
    ignoreHTTPSErrors: true,
    viewport: { width: 480, height: 400 },
  });
  await enter(page, link, "Ada");
  await until("Ada is in", () => first.output().includes("Ada joins"));
  const words = [link, "--ca-file", pem, "--name", "Bob", "--ready", "--width", "480"];
  start(t, join(setting("BUILD"), "spate-play"), [...words, "--height", "360", "--effects=off"], {
    SDL_VIDEODRIVER: "dummy",
    SDL_AUDIODRIVER: "dummy",
  });
  await until("Bob is in", () => first.output().includes("Bob joins"));
  await press(page, /^Start/);
  const plays = (): Promise<boolean> =>
    until("the match plays", async () =>
      (await (await fetch(`${first.url}api/rooms`)).text()).includes(`"playing"`),
    );
  await plays();

  first.process.kill("SIGKILL");
  await once(first.process, "close");
  const second = await serve(t, [...options, ...HARMLESS, "--listen", first.address]);
  const count = (text: string): number => second.output().split(text).length - 1;
  for (const times of [1, 2]) {
    await until("both are back", () => count("Ada joins") + count("Bob joins") === 2 * times);
    assert.equal(count("match 1 is resumed"), times);
    await plays();
    await seesArmies(page);
    if (times === 1)
      start(t, join(setting("BUILD"), "spate"), ["admin", "restart", "--data", folder]);
  }
  assert.equal(count(`"event":"result"`), 0);
});

// Linux takes 0.0.0.0 to this test's server, but a browser does not count it as loopback.
test("a page that is not secure takes no operator's token", async (t) => {
  const server = await serve(t, []);
  const page = await openPage(t);
  await page.goto(server.url.replace("127.0.0.1", "0.0.0.0"));
  await page.getByText("Operator", { exact: true }).click();
  await sees(page, "would cross the network unencrypted");
  assert.equal(await page.getByLabel("Operator's token").count(), 0);
});
