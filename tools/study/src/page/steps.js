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
      const button = target instanceof Element ? target.closest("button") : null;
      if (button) this.show(button.dataset.key ? this.reachedBy(button.dataset.key) : button);
    });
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
        return this.steps.find((other) => other.dataset.step === parent);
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
    this.current.removeAttribute("aria-current");
    this.current = step;
    step.setAttribute("aria-current", "step");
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
  const step = viewer?.reachedBy(event.key);
  if (!step) return;
  event.preventDefault();
  viewer.show(step);
  step.focus();
});
