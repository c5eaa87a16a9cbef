// A reader of the pages, with a real browser's mouse, finger and keys.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import process from "node:process";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { launch } from "puppeteer-core";

const [binary, program] = process.argv.slice(2);
export const isFirefox = program.startsWith("firefox");

const folder = mkdtempSync(join(tmpdir(), "trebuchet-pages-"));
const places = (process.env.PATH ?? "").split(delimiter).map((place) => join(place, program));
const browser = await launch({
  browser: isFirefox ? "firefox" : "chrome",
  executablePath: places.find(existsSync) ?? program,
  // Chromium refuses to run as root inside its sandbox.
  args: isFirefox ? [] : ["--disable-quic", "--disable-component-update", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
  timeout: 120_000,
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/**
 * The address of the page that a command makes of `input`.
 * @param {string} name
 * @param {string} command
 * @param {string} input
 */
export function write(name, command, input) {
  const file = join(folder, `${name}.html`);
  execFileSync(binary, [...command.split(" "), "-", "--hash=8", "--threads=1", "--html", file], { input });
  return pathToFileURL(file).href;
}

export class Reader {
  /** @param {import("puppeteer-core").Page} page */
  constructor(page) {
    this.page = page;
    this.hasTouch = page.viewport()?.hasTouch;
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  static async at(width, height) {
    const page = await browser.newPage();
    await page.setViewport({ width, height, hasTouch: Math.min(width, height) < 500 });
    page.on("pageerror", (error) => assert.fail(String(error)));
    return new Reader(page);
  }

  /** @param {string} address */
  async open(address) {
    await this.page.goto("about:blank");
    await this.page.goto(address);
  }

  /** @param {string} selector */
  async click(selector) {
    await this.page.$eval(selector, async (it) => {
      // A section gets its true height only once it is on screen. The board is always there.
      for (let frame = 0; frame < 8 && !it.closest(".viewer"); frame++) {
        it.scrollIntoView({ block: "end" });
        await new Promise(requestAnimationFrame);
      }
    });
    const { x, y, width, height } = await this.box(selector);
    await this.clickAt(x + width / 2, y + height / 2);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  clickAt(x, y) {
    return this.hasTouch ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y);
  }

  /** @param {import("puppeteer-core").KeyInput} key */
  press(key) {
    return this.page.keyboard.press(key);
  }

  /** @param {string} selector */
  box(selector) {
    return this.page.$eval(selector, (it) => {
      const { x, y, width, height } = it.getBoundingClientRect();
      return { x, y, width, height };
    });
  }

  /** @param {string} selector */
  texts(selector) {
    return this.page.$$eval(selector, (all) => all.map((it) => it.textContent.replace(/\s+/g, " ").trim()));
  }

  /** @param {string} selector */
  async text(selector) {
    return (await this.texts(selector))[0];
  }

  /**
   * Fails unless the element is in the window from top to bottom, and nothing covers it.
   * @param {string} selector
   */
  async sees(selector) {
    const isSeen = await this.page.$eval(selector, (it) => {
      const { x, width, top, bottom } = it.getBoundingClientRect();
      return [top + 2, bottom - 2].every((y) => it.contains(document.elementFromPoint(x + width / 2, y)));
    });
    assert.ok(isSeen, `${selector} is not in view`);
  }

  /** The pieces on the first board, as if White sat at the bottom. */
  pieces() {
    return this.page.$$eval("section:first-child .board use[href]", (all) => {
      const names = all.map((it) => {
        const [file, row] = ["x", "y"].map((axis) => Number(it.getAttribute(axis)) / 100);
        return `${it.getAttribute("href")?.at(-1)}${"abcdefgh"[file]}${8 - row}`;
      });
      return names.join(" ");
    });
  }
}
