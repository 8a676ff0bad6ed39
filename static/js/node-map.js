// The node map is one stop for the Tab key, however many nodes it has. Arrow keys move within it.

const centre = (element) => {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
};

/** The nearest cell in the next row up (-1) or down (1). */
function inNextRow(cells, from, direction) {
  const here = centre(from);
  let best;
  let least = Infinity;
  for (const cell of cells) {
    const { x, y } = centre(cell);
    const ahead = (y - here.y) * direction;
    const distance = ahead * 100 + Math.abs(x - here.x);
    if (ahead > 2 && distance < least) [best, least] = [cell, distance];
  }
  return best;
}

const MOVES = {
  ArrowLeft: (cells, from) => cells[cells.indexOf(from) - 1],
  ArrowRight: (cells, from) => cells[cells.indexOf(from) + 1],
  ArrowUp: (cells, from) => inNextRow(cells, from, -1),
  ArrowDown: (cells, from) => inNextRow(cells, from, 1),
  Home: (cells) => cells[0],
  End: (cells) => cells.at(-1),
};

document.addEventListener("keydown", (event) => {
  const { target, key, altKey, metaKey } = event;
  if (!target.matches(".node-map .cell") || !MOVES[key] || altKey || metaKey) return;
  event.preventDefault();
  MOVES[key]([...target.closest(".node-map").querySelectorAll(".cell")], target)?.focus();
});

// A title shows late under the pointer, and never for the keyboard.
for (const name of ["focusin", "mouseover"]) {
  document.addEventListener(name, ({ target }) => {
    if (!target.matches?.(".node-map .cell")) return;
    target.closest(".card").querySelector(".map-readout").textContent = target.title;
  });
}
