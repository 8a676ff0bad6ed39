// Draws every {% figure %} on the page from its JSON, which apps/core/figures.py writes.
import { CONFIG, frame, known, local, token } from "./plot.js";

const drawn = new WeakMap();

function build(text) {
  const { traces, layout } = JSON.parse(text, (_, value) =>
    typeof value === "string" && /^--[a-z\d-]+$/.test(value) ? token(value.slice(2)) || value : value,
  );
  if (layout.xaxis.type === "date") {
    const shown = (value) => (known(value) ? local(value) : null);
    for (const trace of traces) trace[trace.base ? "base" : "x"] = (trace.base ?? trace.x).map(shown);
    for (const shape of layout.shapes ?? []) if (!shape.xref) [shape.x0, shape.x1] = [shape.x0, shape.x1].map(shown);
    if (layout.xaxis.range) layout.xaxis.range = layout.xaxis.range.map(shown);
  }
  const axis = { gridcolor: token("line"), zeroline: false, automargin: true, fixedrange: true, ticklabelstandoff: 4 };
  const look = {
    ...frame([]),
    dragmode: false,
    hovermode: "closest",
    margin: { t: 8, r: 12, b: 8, l: 8 },
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", traceorder: "normal" },
    ...layout,
    xaxis: { ...axis, tickangle: 0, ...layout.xaxis },
    yaxis: { ...axis, ...layout.yaxis },
  };
  return [traces, look];
}

function draw(everything) {
  for (const chart of document.querySelectorAll(".figure")) {
    const text = chart.nextElementSibling.textContent;
    if (everything !== true && drawn.get(chart) === text) continue;
    drawn.set(chart, text);
    Plotly.react(chart, ...build(text), CONFIG);
  }
}

document.addEventListener("live:updated", draw);
document.addEventListener("themechange", () => draw(true));
draw();
