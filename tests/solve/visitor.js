// Presses keys and clicks on the page of a mate in two, and writes down what the board then shows.

const log = document.body.appendChild(document.createElement("pre"));

function look() {
  const men = [...document.querySelectorAll(".board use")].flatMap((square, index) => {
    const letter = square.getAttribute("href")?.at(-1);
    return letter ? [`${letter}${"abcdefgh"[index % 8]}${Math.floor(index / 8) + 1}`] : [];
  });
  log.append(`${document.querySelector("output")?.textContent} ${men.join(" ")}\n`);
}

look();
for (const key of ["ArrowRight", "ArrowRight", "ArrowDown", "End", "ArrowLeft", "Home"]) {
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  look();
}
[...document.querySelectorAll("button")].find((button) => button.textContent === "2.b7#")?.click();
look();
