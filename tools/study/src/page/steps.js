// Steps through the moves of a page. Every move is a button that carries the board after it.

const SIDE = 100;
const KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Home", "End"];

/** One section's board, and the move that it shows. */
class Viewer {
  /** @param {HTMLElement} section */
  constructor(section) {
    this.section = section;
    this.squares = this.all(".board use");
    /** The start, and then every move. */
    this.steps = [...section.querySelectorAll("button")].filter((button) => button.dataset.step);
    this.current = this.steps[0];
    /** The list of moves that the reader is in, since a move may stand in two. */
    this.list = section.querySelector(".trunk");
    section.addEventListener("click", (event) => this.click(event));
  }

  /** @param {string} selector */
  all(selector) {
    return [...this.section.querySelectorAll(selector)];
  }

  /** @param {string | undefined} number */
  numbered(number) {
    return this.steps.find(({ dataset }) => dataset.step === number);
  }

  /** @param {MouseEvent} event */
  click(event) {
    if (!(event.target instanceof Element)) return;
    const dot = event.target.closest(".graph") && nearest(this.all(".graph circle"), event);
    const control = (dot ?? event.target).closest("button, [data-goto]");
    if (!(control instanceof HTMLElement || control instanceof SVGElement)) return;
    const { key, step, goto } = control.dataset;
    this.list = control.closest(".trunk") ?? this.list;
    if (key === "f") this.flip();
    else this.go(key ? this.reachedBy(key) : this.numbered(step ?? goto));
  }

  /**
   * The step to which a key leads, if it leads anywhere.
   * @param {string} key
   */
  reachedBy(key) {
    const { parent, next } = this.current.dataset;
    const siblings = this.steps.filter((other) => other.dataset.parent === parent);
    const place = siblings.indexOf(this.current);
    switch (key) {
      case "ArrowRight":
        return this.numbered(next);
      case "ArrowLeft":
        return this.numbered(parent);
      case "ArrowUp":
        return siblings[place - 1];
      case "ArrowDown":
        return siblings[place + 1];
      case "Other":
        return siblings.length > 1 ? siblings[(place + 1) % siblings.length] : undefined;
      case "Home":
        return this.steps[0];
      default: {
        let end = this.current;
        for (let step; (step = this.numbered(end.dataset.next)); ) end = step;
        return end;
      }
    }
  }

  /**
   * Shows a step, and scrolls to its move and the lines under it with the board in full view.
   * @param {HTMLButtonElement | undefined} step
   */
  go(step) {
    if (!step) return undefined;
    this.current = step;
    this.draw();
    const number = step === this.steps[0] ? step.dataset.next : step.dataset.step;
    const copies = this.all(`.move[data-step="${number}"], .move[data-goto="${number}"]`);
    const move = copies.find((copy) => this.list?.contains(copy)) ?? copies[0];
    this.list = move?.closest(".trunk") ?? this.list;
    let lines = move?.nextElementSibling;
    while (lines?.matches("span")) lines = lines.nextElementSibling;
    if (lines?.matches(".review, .branch")) lines.scrollIntoView({ block: "nearest" });
    move?.scrollIntoView({ block: "nearest" });
    const { top, bottom } = this.all(".viewer")[0].getBoundingClientRect();
    scrollBy(0, top < 0 ? top : Math.max(0, Math.min(top, bottom - innerHeight)));
    return move;
  }

  draw() {
    const step = this.current;
    for (const element of this.all("[aria-current]")) element.removeAttribute("aria-current");
    for (const element of [step, ...this.all(`[data-goto="${step.dataset.step}"]`)]) {
      element.setAttribute("aria-current", "step");
    }
    this.squares.forEach((square, index) => {
      const letter = step.dataset.board?.[index];
      if (letter === ".") square.removeAttribute("href");
      else square.setAttribute("href", `#piece-${letter}`);
    });
    const better = this.numbered(step.dataset.better)?.dataset;
    const [from, to, arrow] = this.all(".trace, .better");
    this.place(from, step.dataset.from);
    this.place(to, step.dataset.to);
    this.place(arrow, better?.from, "1");
    this.place(arrow, better?.to, "2");
    const score = step.querySelector(".score")?.cloneNode(true) ?? "";
    this.all("output")[0].replaceChildren(step.getAttribute("aria-label") ?? "", score);
    this.all("[data-key=Other]")[0].toggleAttribute("disabled", !this.reachedBy("Other"));
  }

  /**
   * Puts a mark, or one end of it, on a square. Without a square it is hidden.
   * @param {Element} mark
   * @param {string | undefined} index
   */
  place(mark, index, end = "") {
    const square = this.squares[Number(index)];
    mark.setAttribute("visibility", square ? "visible" : "hidden");
    for (const axis of "xy") mark.setAttribute(axis + end, square?.getAttribute(axis) ?? "0");
  }

  /** Each square takes the place of the one opposite, and so does each coordinate. */
  flip() {
    for (const square of this.all(".board use, .held")) {
      for (const axis of "xy") square.setAttribute(axis, `${7 * SIDE - Number(square.getAttribute(axis))}`);
    }
    for (const labels of [this.all(".rank"), this.all(".file")]) {
      const texts = labels.map((label) => label.textContent);
      for (const label of labels) label.textContent = texts.pop() ?? "";
    }
    this.draw();
  }

  /** How much of the window's height the section fills. */
  get height() {
    const { top, bottom } = this.section.getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 0);
  }
}

/**
 * The dot that a click on the graph aims at. In a long game a finger covers a dozen moves.
 * @param {Element[]} dots
 * @param {MouseEvent} click
 */
function nearest(dots, { clientX, clientY }) {
  const isFinger = matchMedia("(pointer: coarse)").matches;
  let [found, reach] = [/** @type {Element | null} */ (null), isFinger ? 24 : 16];
  for (const dot of dots) {
    const { x, y, width, height } = dot.getBoundingClientRect();
    const distance = Math.hypot(x + width / 2 - clientX, (y + height / 2 - clientY) / (isFinger ? 4 : 1));
    if (distance < reach) [found, reach] = [dot, distance];
  }
  return found;
}

const viewers = [...document.querySelectorAll("section")].map((section) => new Viewer(section));
/** @type {Viewer | undefined} */
let chosen;

/** @param {EventTarget | null} target */
function choose(target) {
  chosen = viewers.find(({ section }) => target instanceof Node && section.contains(target)) ?? chosen;
}

choose(document.getElementById(location.hash.slice(1)));
addEventListener("hashchange", () => choose(document.getElementById(location.hash.slice(1))));
addEventListener("focusin", ({ target }) => choose(target));
addEventListener("click", ({ target }) => {
  const link = target instanceof Element ? target.closest("a") : null;
  choose(link ? document.getElementById(link.hash.slice(1)) : target);
});

addEventListener("keydown", (event) => {
  // A section that was scrolled away gives way to the first that fills much of the window.
  const isOnScreen = chosen && chosen.height > 0;
  const viewer = isOnScreen ? chosen : viewers.find(({ height }) => height > innerHeight / 4);
  if (!viewer || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key.toLowerCase() === "f") viewer.flip();
  if (event.shiftKey || !KEYS.includes(event.key)) return;
  // Up and down scroll the page where the move has no alternative.
  if (/Up|Down/.test(event.key) && !viewer.reachedBy("Other")) return;
  event.preventDefault();
  const move = viewer.go(viewer.reachedBy(event.key));
  if (move instanceof HTMLElement) move.focus({ preventScroll: true });
});
