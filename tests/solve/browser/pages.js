// What a reader expects of the pages. Run as `node pages.js TREBUCHET BROWSER`.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, it } from "node:test";
import { Reader, isFirefox, write } from "./reader.js";

const MORPHY = "kbK5/pp6/1P6/8/8/8/8/R7 w";
const rounds = [1, 2, 3, 4, 5, 6].map(
  (round) => `[Event "Match"][Date "1997.05.??"][Round "${round}"][White "Ann"][Black "Bob"] 1. f3 e5 2. g4 1-0`,
);
const game = write("game", "annotate --nodes=2000", readFileSync(new URL("long-game.pgn", import.meta.url), "utf8").repeat(2));
const match = write("match", "annotate --nodes=500", rounds.join("\n"));
const problem = write("problem", "solve --mate=2", MORPHY);
const table = write("table", "analyse --depth=5", MORPHY);
const study = write("study", "solve --nodes=200000", "8/8/1KP5/3r4/8/8/8/k7 w");
const mate = write("mate", "solve --nodes=20000", MORPHY);
const flawed = write("flawed", "verify --nodes=5000", '[FEN "7k/8/6K1/8/8/8/8/5Q2 w"] 1. Qf7 1-0');
const fortress = write("fortress", "solve --nodes=100000", "8/8/6k1/p1p1p3/P1P1Pp1p/5P1P/2B5/4K3 b");

const CURRENT = ".trunk .move[aria-current]";
const DESKTOP = [1280, 800];

for (const [width, height] of isFirefox ? [DESKTOP] : [DESKTOP, [2560, 1300], [390, 720]]) {
  describe(`at ${width}×${height}`, () => {
    /** @type {Reader} */
    let reader;
    before(async () => (reader = await Reader.at(width, height)));
    after(() => reader.page.close());

    it("the board follows the keys and the mouse, and flips", async () => {
      await reader.open(problem);
      const start = await reader.pieces();
      assert.equal(start, "Ra1 Pb6 pa7 pb7 ka8 bb8 Kc8");
      await reader.press("ArrowRight");
      assert.equal(await reader.pieces(), "Ra6 Pb6 pa7 pb7 ka8 bb8 Kc8");
      await reader.press("ArrowRight");
      const reply = await reader.text("output");
      await reader.press("ArrowDown");
      assert.match(await reader.text("output"), /^1\.\.\./);
      await reader.press("ArrowUp");
      assert.equal(await reader.text("output"), reply);
      await reader.press("Home");
      assert.equal(await reader.pieces(), start);
      await reader.click('[aria-label="2.b7#"]');
      assert.equal(await reader.pieces(), "pa6 pa7 Pb7 ka8 bb8 Kc8");
      await reader.page.keyboard.down("Shift");
      await reader.press("F");
      await reader.page.keyboard.up("Shift");
      assert.equal(await reader.pieces(), "ph3 ph2 Pg2 kh1 bg1 Kf1");
    });

    it("a finding, the graph and the buttons bring the move and its lines into view", async () => {
      await reader.open(game);
      for (const control of [".findings button:last-child", ".graph circle.grave", ".findings button"]) {
        await reader.click(control);
        for (const part of [CURRENT, `${CURRENT} + .review`, ".board"]) await reader.sees(part);
      }
      assert.match(await reader.text("output"), /^\d+\.+\S+[?!] [-+#]/);
      await reader.click("[data-key=End]");
      await reader.sees(CURRENT);
    });

    it("a tap enters the better line, and Forward stays in it", async () => {
      await reader.open(game);
      for (const control of ["[data-key=Other]", `${CURRENT} + .review .label:last-of-type`]) {
        await reader.click(".findings button");
        const [, second] = await reader.texts(`${CURRENT} + .review > div:last-child .move`);
        await reader.click(control);
        await reader.click("[data-key=ArrowRight]");
        assert.equal(await reader.text(".review .move[aria-current]"), second);
      }
    });

    it("keys act on the record that was last chosen or touched", async () => {
      await reader.open(match);
      const moved = async () => (await reader.texts("output")).map((text) => Number(text !== "Start")).join("");
      await reader.click("nav li:last-child a");
      await reader.press("ArrowRight");
      assert.equal(await moved(), "000001");
      await reader.click("#report-5 h1");
      await reader.press("ArrowRight");
      assert.equal(await moved(), "000011");
    });

    it("End keeps the whole board in view, however often it is pressed", async () => {
      await reader.open(`${game}#report-1`);
      for (const key of /** @type {const} */ (["End", "End", "Home"])) {
        await reader.press(key);
        await reader.sees(".board");
        await reader.sees(".controls");
        if (key === "End") await reader.sees(CURRENT);
      }
    });

    it("a problem has its set play, tries, key and variations apart", async () => {
      await reader.open(problem);
      assert.deepEqual(await reader.texts(".problem h2"), ["Set play", "Tries", "Key", "Variations"]);
      assert.equal(await reader.text(".key"), "1.Ra6! zugzwang");
      assert.ok((await reader.texts(".problem > .row")).includes("1...bxa6 2.b7#"));
      assert.deepEqual(await reader.texts(".plot"), []);
    });

    it("games are told apart by their tags, and the usual start needs no FEN", async () => {
      await reader.open(match);
      assert.equal(new Set(await reader.texts("nav li a")).size, 6);
      assert.deepEqual(await reader.texts("#report-3 header > :is(h1, p)"), [
        "Ann – Bob",
        "Match · round 3 · 1997.05 · 1-0",
        "Scores are from White's side.",
      ]);
      assert.deepEqual((await reader.texts("nav tbody td")).slice(0, 2), ["Ann", "6"]);
    });

    it("a tap near a dot of the graph finds its move", async () => {
      await reader.open(game);
      await reader.page.$eval(".graph", (graph) => graph.scrollIntoView({ block: "end" }));
      const first = await reader.box(".graph circle");
      await reader.clickAt(first.x - 4, first.y);
      assert.equal(await reader.text(".findings [aria-current]"), await reader.text(".findings button"));
    });

    it("a flawed study has its verdict first, and a stalemate is named", async () => {
      await reader.open(flawed);
      assert.equal(await reader.text(".verdict"), "flawed");
      assert.match(await reader.text(".verdict + p"), /^Stipulation: White wins/);
      assert.match(await reader.text(".trunk"), /^1\.Qf7\? refuted, stalemate/);
    });

    it("a mate has no score, and a flag is in code type", async () => {
      await reader.open(mate);
      assert.equal(await reader.text(".remark code"), "--mate 2");
      assert.doesNotMatch(await reader.text(".remark"), /`/);
      await reader.open(study);
      const mates = (await reader.texts(".move")).filter((move) => /^\S+#/.test(move));
      assert.ok(mates.length > 0 && mates.every((move) => !move.includes(" ")), `${mates}`);
    });

    it("a step from the compact main line stays in it", async () => {
      await reader.open(study);
      await reader.click(".trunk .move:nth-child(3)");
      const { y } = await reader.box(".trunk");
      await reader.press("ArrowRight");
      await reader.sees(".trunk .move:nth-child(4)[aria-current]");
      assert.ok(Math.abs((await reader.box(".trunk")).y - y) < 50);
    });

    it("a fortress is marked in blue on the green board", async () => {
      await reader.open(fortress);
      const color = await reader.page.$eval(".held", (mark) => getComputedStyle(mark).stroke);
      const [red, green, blue] = color.match(/\d+/g)?.map(Number) ?? [];
      assert.ok(blue > 2 * Math.max(red, green), color);
      assert.match(await reader.text(".card"), /blue frame/);
    });

    it("a row of the table leads to its first move", async () => {
      await reader.open(table);
      await reader.click("tbody th button");
      assert.equal(await reader.text("output"), `1.${await reader.text("tbody th")}`);
    });

    it("no page is wider than the window", async () => {
      for (const address of [game, match, problem, table, study, flawed]) {
        await reader.open(address);
        assert.ok((await reader.page.evaluate(() => document.documentElement.scrollWidth)) <= width, address);
      }
    });
  });
}

it("a phone held sideways has a large board, and dark colours if asked", { skip: isFirefox }, async () => {
  const reader = await Reader.at(720, 340);
  await reader.open(game);
  await reader.click(".findings button");
  for (const part of [".board", ".controls", CURRENT]) await reader.sees(part);
  assert.ok((await reader.box(".board")).width > 270);
  const paper = () => reader.page.$eval("body", (body) => getComputedStyle(body).backgroundColor);
  await reader.page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "light" }]);
  const light = await paper();
  await reader.page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
  assert.notEqual(await paper(), light);
});
