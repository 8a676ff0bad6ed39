// Draws the telemetry panel from its JSON, whose text apps/dashboard/charts.py has escaped for Plotly.
// The charts share one time range, and a zoom outlasts refreshes.

const CONFIG = { displayModeBar: false, responsive: true, doubleClick: false, showTips: false };
const MARKS = { signal: { symbol: "diamond", colour: "critical" }, change: { symbol: "square", colour: "info" } };
// Up to this many readings, each gets a dot.
const FEW_POINTS = 12;
const MARKS_ACROSS = 30;
const MARKS_LISTED = 6;

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const token = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const known = (value) => value !== null && value !== undefined;
const listening = new WeakSet();
let zoom = null;

// Plotly knows no time zones, so it is given the viewer's wall-clock time.
const local = (ms) => new Date(ms - new Date(ms).getTimezoneOffset() * 60000).toISOString().slice(0, 23);
const instant = (text) => Date.parse(text.length > 10 ? text.replace(" ", "T").padEnd(16, ":00") : `${text}T00:00`);

function lineTrace(line, { field, unit }) {
  const y = line.values[field];
  const color = token(`series-${line.colour}`);
  // A reading with a gap on both sides has no line to show it.
  const dotted = (i) => y.length <= FEW_POINTS || !(known(y[i - 1]) || known(y[i + 1]));
  return {
    x: line.times.map(local),
    y,
    name: line.name,
    mode: "lines+markers",
    line: { color, width: 1.5 },
    marker: { color, size: y.map((_, i) => (dotted(i) ? 5 : 0)), opacity: 1, line: { width: 0 } },
    cliponaxis: false,
    hovertemplate: `%{y} ${unit}`,
  };
}

/** Marks too close together to point at become one, which lists them. */
function gather(marks, [start, end]) {
  const groups = [];
  for (const mark of marks.filter(({ at }) => at >= start && at <= end)) {
    const group = groups.at(-1);
    if (group && mark.at - group[0].at < (end - start) / MARKS_ACROSS) group.push(mark);
    else groups.push([mark]);
  }
  return groups.map((group) => {
    const lines = group.slice(0, MARKS_LISTED).map(({ at, text }) => `${clock.format(at)}  ${text}`);
    if (group.length > MARKS_LISTED) lines.push(`and ${group.length - MARKS_LISTED} more`);
    const { symbol, colour } = group.some(({ kind }) => kind === "signal") ? MARKS.signal : MARKS.change;
    return { x: local(group[0].at), text: lines.join("<br>"), symbol, color: token(colour) };
  });
}

function markTrace(marks) {
  const each = (name) => marks.map((mark) => mark[name]);
  return {
    x: each("x"),
    y: marks.map(() => 0),
    yaxis: "y2",
    text: each("text"),
    mode: "markers",
    marker: { symbol: each("symbol"), color: each("color"), size: 8 },
    cliponaxis: false,
    hovertemplate: "%{text}<extra></extra>",
  };
}

function layout(range, marks, { unit }, peak) {
  const top = unit === "%" ? Math.max(100, peak ?? 0) : peak || 1;
  const font = { family: token("font"), size: 11, color: token("muted") };
  const grid = { gridcolor: token("line"), zeroline: false };
  const rule = ({ x, color }) => ({
    type: "line", x0: x, x1: x, yref: "paper", y0: 0, y1: 0.94, layer: "below", line: { color, width: 1, dash: "dot" },
  });
  return {
    font,
    margin: { t: 4, r: 8, b: 34, l: 38 },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    showlegend: false,
    hovermode: "x unified",
    hoverlabel: { bgcolor: token("surface"), bordercolor: token("line-strong"), font: { ...font, color: token("text") } },
    // On a touch screen a drag has to scroll the page.
    dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
    xaxis: {
      ...grid, type: "date", range: range.map(local), nticks: 6, tickangle: 0, showgrid: false,
      hoverformat: "%b %-d, %H:%M:%S", spikecolor: token("line-strong"), spikethickness: -1, spikedash: "solid",
    },
    yaxis: {
      ...grid, domain: [0, 0.9], fixedrange: true, nticks: 6, visible: known(peak),
      range: [-0.06 * top, 1.06 * top], ticklabelstandoff: 4,
    },
    yaxis2: { domain: [0.91, 1], range: [-1, 1], fixedrange: true, visible: false },
    shapes: marks.map(rule),
    annotations: known(peak) ? [] : [{ text: "Not reported", xref: "paper", yref: "paper", x: 0.5, y: 0.5, showarrow: false }],
  };
}

function setZoom(range) {
  zoom = range;
  draw();
}

function listen(chart) {
  if (listening.has(chart)) return;
  listening.add(chart);
  chart.on("plotly_doubleclick", () => setZoom(null));
  chart.on("plotly_relayout", (change) => {
    if (Object.keys(change).some((name) => name.startsWith("xaxis.range"))) setZoom(chart.layout.xaxis.range.map(instant));
  });
}

function draw() {
  const source = document.getElementById("chart-data");
  if (!source) return;
  const { start, end, lines, marks } = JSON.parse(source.textContent);
  const range = zoom ?? [start, end + (end - start) / 60];
  const shown = gather(marks, range);
  document.getElementById("reset-zoom").hidden = !zoom;
  for (const chart of document.querySelectorAll(".chart")) {
    const traces = lines.map((line) => lineTrace(line, chart.dataset));
    const peak = traces.flatMap(({ y }) => y.filter(known)).reduce((most, value) => Math.max(most ?? 0, value), null);
    Plotly.react(chart, [...traces, markTrace(shown)], layout(range, shown, chart.dataset, peak), CONFIG);
    listen(chart);
  }
}

document.addEventListener("live:updated", ({ target }) => target.id === "charts" && draw());
document.addEventListener("themechange", draw);
document.addEventListener("click", (event) => {
  if (event.target.id === "reset-zoom") setZoom(null);
  if (!event.target.matches(".ranges a") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  // Reloading the page for a new range would lose the reader's place on it.
  event.preventDefault();
  history.replaceState(null, "", event.target.href);
  zoom = null;
  htmx.trigger("#charts", "htmx:abort");
  htmx.trigger("#charts", "refresh");
});
document.addEventListener("htmx:configRequest", ({ target, detail }) => {
  if (target.id === "charts") detail.path = detail.path.split("?")[0] + location.search;
});
draw();
