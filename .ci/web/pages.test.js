// The golden report and the preview page, in a real browser. `.ci/browser` runs this.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("node:test").TestContext} Test */

const { PEGBAR = "pegbar", CHROMIUM, SCREENSHOTS } = process.env;
const MARKUP = "<img src=x onerror=alert(1)>";

/** A starter film in a folder of its own, whose last shot has markup for a name. @param {Test} t */
function project(t) {
  const cwd = mkdtempSync(join(tmpdir(), "pegbar-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  /** @type {(...words: string[]) => number | null} */
  const run = (...words) => spawnSync(PEGBAR, words, { cwd }).status;
  /** @type {(file: string, from: string, to: string) => void} */
  const edit = (file, from, to) => {
    const text = readFileSync(join(cwd, file), "utf8");
    assert.ok(text.includes(from), from);
    writeFileSync(join(cwd, file), text.replace(from, to));
  };
  assert.equal(run("new", "."), 0);
  edit("film.yaml", "id: goodbye", `id: "${MARKUP}"`);
  return { cwd, run, edit };
}

/** A page, what it asked for, and whatever went wrong in it. @param {Test} t @param {string} address */
async function open(t, address) {
  const browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  /** @type {{requests: string[], faults: string[]}} */
  const { requests, faults } = { requests: [], faults: [] };
  page.on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`));
  await page.goto(address);
  /** @param {string} name */
  const screenshot = async (name) => SCREENSHOTS && page.screenshot({ path: join(SCREENSHOTS, name), fullPage: true });
  return { page, requests, faults, screenshot };
}

/** Eight seconds of a buzz, as a WAV file. */
function buzz() {
  const header = Buffer.from("RIFF....WAVEfmt ....................data....");
  const fields = { 4: 64036, 16: 16, 20: 0x10001, 24: 8000, 28: 8000, 32: 0x80001, 40: 64000 };
  for (const [at, value] of Object.entries(fields)) header.writeUInt32LE(value, Number(at));
  return Buffer.concat([header, Buffer.alloc(64000, Buffer.from([100, 120, 140, 160]))]);
}

test("the report shows a retake, by itself and with names as text", async (t) => {
  const { cwd, run, edit } = project(t);
  assert.equal(run("golden", "accept", "film.yaml", "--scale", "0.25"), 0);
  edit("film.yaml", "animation: hop, start: 0.8", "animation: hop, start: 1.5");
  assert.equal(run("golden", "check", "film.yaml"), 1);
  const address = pathToFileURL(join(cwd, "golden-report.html")).href;
  const { page, requests, faults, screenshot } = await open(t, address);

  assert.deepEqual(await page.locator("h3 q").allTextContents(), [MARKUP]);
  assert.deepEqual(await page.locator(".shot").allTextContents(), ["hello", MARKUP]);
  assert.deepEqual(await page.locator(".nodes code").allTextContents(), ["bo"]);
  await page.waitForFunction(() => [...document.images].every((image) => image.complete));
  const widths = await page.evaluate(() => [...document.images].map((image) => image.naturalWidth));
  assert.deepEqual(widths, [320, 320, 320, 320, 320]);

  const [flagged, mark] = [await page.locator(".flagged").boundingBox(), page.locator(".changed").first()];
  assert.ok(flagged && ((await mark.boundingBox())?.x ?? 0) > flagged.x);
  await mark.click();
  assert.equal(await page.locator("article:target").count(), 1);
  await screenshot("report.png");

  /** @param {string} position */
  const wiped = async (position) => {
    await page.locator(".slider input").fill(position);
    return page.locator(".slider div").screenshot();
  };
  assert.notDeepEqual(await wiped("0"), await wiped("100"));
  assert.deepEqual([requests, faults], [[address], []]);
});

test("the preview scrubs, plays with sound, reloads, and serves nothing else", async (t) => {
  const { cwd, edit } = project(t);
  writeFileSync(join(cwd, "buzz.wav"), buzz());
  edit("film.yaml", "\nshots:", "\nsounds: [{file: buzz.wav}]\nshots:");
  const server = spawn(PEGBAR, ["preview", "film.yaml", "--web", "--scale", "0.5"], { cwd });
  t.after(() => server.kill());
  const address = String((await once(server.stdout, "data"))[0]).trim();
  assert.match(address, /^http:\/\/127\.0\.0\.1:\d+\/$/);
  const port = Number(new URL(address).port).toString(16).toUpperCase().padStart(4, "0");
  const listeners = readFileSync("/proc/net/tcp", "utf8").match(new RegExp(`\\w+:${port}(?= 0+:0+ 0A)`, "g"));
  assert.deepEqual(listeners, [`0100007F:${port}`]);

  const { page, requests, faults, screenshot } = await open(t, address);
  /** @param {RegExp} text */
  const shows = (text) => page.locator("output", { hasText: text }).waitFor();
  const picture = () => page.locator("canvas").screenshot();
  await shows(/frame 0$/);
  assert.deepEqual(await page.locator("nav button").allTextContents(), ["hello", MARKUP]);
  const opening = await picture();
  await page.locator("input").fill("30");
  await shows(/hello.*frame 30$/);
  assert.notDeepEqual(await picture(), opening);
  await page.waitForFunction(() => Math.abs((document.querySelector("audio")?.currentTime ?? 0) - 30 / 24) < 0.01);

  await page.getByText("Play", { exact: true }).click();
  await page.waitForFunction(() => {
    const audio = document.querySelector("audio");
    return audio?.duration === 8 && !audio.paused && audio.currentTime > 1.5;
  });
  await shows(/frame ([4-9]|1\d)\d$/);
  await page.keyboard.press("Space");
  await page.locator("nav button").last().click();
  await page.keyboard.press("ArrowRight");
  await shows(/onerror.*frame 109$/);

  const before = await picture();
  const shown = await page.locator("canvas").getAttribute("data-shows");
  edit("art/balloon.svg", "#e8554d", "#4d7be8");
  await page.locator(`canvas:not([data-shows="${shown}"])`).waitFor();
  assert.notDeepEqual(await picture(), before);
  edit("film.yaml", "duration: 4.5", "duration: 5");
  await shows(/onerror.*frame 121$/);
  edit("film.yaml", "animation: nod", "animation: <b>nod");
  await page.locator("pre.failed", { hasText: /film.yaml:\d+:\d+: error: .*<b>nod/ }).waitFor();
  await screenshot("preview.png");
  edit("film.yaml", "<b>nod", "nod");
  await page.locator("pre").waitFor({ state: "hidden" });
  assert.deepEqual([requests.filter((request) => !request.startsWith(address)), faults], [[], []]);

  /** @type {(path: string, headers?: Record<string, string>) => Promise<number | undefined>} */
  const status = (path, headers) =>
    new Promise((done) => get(address, { path, headers }, (reply) => done(reply.resume().statusCode)));
  for (const path of ["/film.yaml", "/art/balloon.svg", "/frames/../film.yaml", "/frames/9999.png", "/buzz.wav"]) {
    assert.equal(await status(path), 404, path);
  }
  assert.equal(await status("/frames/0.png", { host: "another.example" }), 403);
  assert.equal(await status("/sound.wav", { range: "bytes=45-99" }), 206);
  assert.equal(await status("/sound.wav", { range: "bytes=99999999-" }), 416);
  assert.equal((await fetch(address, { method: "POST" })).status, 405);
});

test("a film with held frames plays to its end, and shows what FFmpeg shows", { timeout: 300_000 }, async (t) => {
  const { cwd, run } = project(t);
  for (const quality of ["standard", "draft"]) {
    assert.equal(run("render", "film.yaml", "--scale", "0.25", "--step-hz", "8", "--quality", quality, "-o", "film.mp4"), 0);
    const film = readFileSync(join(cwd, "film.mp4")).toString("base64");
    const decode = "-v error -i film.mp4 -vf extractplanes=y -f framehash -hash sha256 -".split(" ");
    const listing = spawnSync("ffmpeg", decode, { cwd, encoding: "utf8" }).stdout;
    const expected = listing.match(/[0-9a-f]{64}/g) ?? [];
    writeFileSync(join(cwd, "blank.html"), "<!doctype html><title>Film</title>");
    const { page } = await open(t, pathToFileURL(join(cwd, "blank.html")).href);
    assert.ok(expected.length > 48);
    assert.deepEqual(await page.evaluate(lumaHashes, { film, count: expected.length }), expected);
  }
});

/** In the page, the hash of each frame's luma. @param {{film: string, count: number}} asked */
async function lumaHashes({ film, count }) {
  const video = document.createElement("video");
  video.src = URL.createObjectURL(await (await fetch(`data:video/mp4;base64,${film}`)).blob());
  document.body.append(video);
  /** @param {string} event */
  const next = (event) =>
    new Promise((resolve, reject) => {
      video.addEventListener(event, resolve, { once: true });
      video.onerror = () => reject(new Error(video.error?.message));
    });
  await next("loadeddata");
  const hashes = [];
  for (let index = 0; index < count; index++) {
    video.currentTime = (index + 0.5) / 24;
    await next("seeked");
    // A busy browser may skip a frame's callback, and may still hold the last frame when a seek ends.
    let frame = new VideoFrame(video);
    while (Math.round((frame.timestamp * 24) / 1e6) !== index) {
      frame.close();
      await new Promise((resolve) => setTimeout(resolve, 10));
      frame = new VideoFrame(video);
    }
    const planes = new Uint8Array(frame.allocationSize());
    await frame.copyTo(planes);
    const digest = await crypto.subtle.digest("SHA-256", planes.subarray(0, video.videoWidth * video.videoHeight));
    frame.close();
    hashes.push(Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join(""));
  }
  return hashes;
}
