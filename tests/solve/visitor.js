// Does what its script's title lists, and writes down what the first board then shows, as seen
// from White's side of the table.

const log = document.body.appendChild(document.createElement("pre"));

function look() {
  const board = Array.from({ length: 64 }, () => "");
  for (const square of document.querySelectorAll("section:first-child .board use[href]")) {
    const [file, row] = ["x", "y"].map((axis) => Number(square.getAttribute(axis)) / 100);
    const letter = square.getAttribute("href")?.at(-1);
    board[8 * (7 - row) + file] = `${letter}${"abcdefgh"[file]}${8 - row}`;
  }
  log.append(`${document.querySelector("output")?.textContent} ${board.filter(Boolean).join(" ")}\n`);
}

look();
for (const action of document.getElementById("visitor")?.title.split(";") ?? []) {
  const event = { key: action, bubbles: true };
  if (/^\w+$/.test(action)) document.body.dispatchEvent(new KeyboardEvent("keydown", event));
  else document.querySelector(action)?.dispatchEvent(new MouseEvent("click", event));
  look();
}
