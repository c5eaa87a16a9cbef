// Steps through the moves of a page. Every move is a button that carries the board after it.

/** One section's board, and the move that it shows. */
class Viewer {
  /** @param {HTMLElement} section */
  constructor(section) {
    this.section = section;
    this.squares = [...section.querySelectorAll(".board use")];
    /** The start, and then every move. */
    this.steps = [...section.querySelectorAll("button")].filter((button) => button.dataset.step);
    this.current = this.steps[0];
    section.addEventListener("click", ({ target }) => {
      const control = target instanceof Element ? target.closest("button, [data-goto]") : null;
      if (!(control instanceof HTMLElement || control instanceof SVGElement)) return;
      const { key, step, goto } = control.dataset;
      if (key === "f") this.flip();
      else this.show(key ? this.reachedBy(key) : this.numbered(step ?? goto));
    });
  }

  /** @param {string | undefined} number */
  numbered(number) {
    return this.steps.find(({ dataset }) => dataset.step === number);
  }

  /**
   * The step to which a key leads, if it leads anywhere.
   * @param {string} key
   * @param {HTMLElement} from
   * @returns {HTMLElement | undefined}
   */
  reachedBy(key, from = this.current) {
    const { step, parent } = from.dataset;
    const next = this.steps.find((other) => other.dataset.parent === step);
    const siblings = this.steps.filter((other) => other.dataset.parent === parent);
    const place = siblings.findIndex((other) => other === from);
    switch (key) {
      case "ArrowRight":
        return next;
      case "ArrowLeft":
        return this.numbered(parent);
      case "ArrowUp":
        return siblings[place - 1];
      case "ArrowDown":
        return siblings[place + 1];
      case "Home":
        return this.steps[0];
      case "End":
        return next && (this.reachedBy(key, next) ?? next);
      default:
        return undefined;
    }
  }

  /** @param {HTMLElement | undefined} step */
  show(step) {
    if (!(step instanceof HTMLButtonElement)) return;
    this.current = step;
    const marked = this.section.querySelectorAll("[aria-current]");
    for (const element of marked) element.removeAttribute("aria-current");
    const links = this.section.querySelectorAll(`[data-goto="${step.dataset.step}"]`);
    for (const element of [step, ...links]) element.setAttribute("aria-current", "step");
    this.squares.forEach((square, index) => {
      const letter = step.dataset.board?.[index];
      if (letter === ".") square.removeAttribute("href");
      else square.setAttribute("href", `#piece-${letter}`);
    });
    for (const trace of this.section.querySelectorAll(".trace")) {
      const square = this.squares[Number(step.dataset[trace.getAttribute("data-end") ?? ""])];
      trace.setAttribute("visibility", square ? "visible" : "hidden");
      for (const axis of ["x", "y"]) trace.setAttribute(axis, square?.getAttribute(axis) ?? "0");
    }
    this.section.querySelector("output")?.replaceChildren(step.getAttribute("aria-label") ?? "");
  }

  /** Each square takes the place of the one opposite, and so does each coordinate. */
  flip() {
    const labels = [".rank", ".file"].map((kind) => [...this.section.querySelectorAll(kind)]);
    for (const group of [this.squares, ...labels]) {
      const places = group.map((element) => ["x", "y"].map((axis) => element.getAttribute(axis)));
      for (const element of group) {
        const [x, y] = places.pop() ?? [];
        element.setAttribute("x", x ?? "0");
        element.setAttribute("y", y ?? "0");
      }
    }
    for (const disc of this.section.querySelectorAll(".held")) {
      for (const axis of ["x", "y"]) {
        disc.setAttribute(axis, String(7 * Number(disc.getAttribute("width")) - Number(disc.getAttribute(axis))));
      }
    }
    this.show(this.current);
  }

  isOnScreen() {
    const { top, bottom } = this.section.getBoundingClientRect();
    return bottom > innerHeight / 4 && top < innerHeight;
  }
}

const viewers = [...document.querySelectorAll("section")].map((section) => new Viewer(section));

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const visible = viewers.filter((viewer) => viewer.isOnScreen());
  const viewer = visible.find(({ section }) => section.matches(":focus-within")) ?? visible[0];
  if (event.key === "f") viewer?.flip();
  const step = viewer?.reachedBy(event.key);
  if (!step) return;
  event.preventDefault();
  viewer.show(step);
  step.focus();
});
