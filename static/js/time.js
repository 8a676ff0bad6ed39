// Shows <time data-time="local"> in the viewer's zone, and keeps <time data-time="age"> ticking.

const UNITS = [["d", 86400], ["h", 3600], ["min", 60], ["s", 1]];
const CLOCK = { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" };
const thisYear = new Intl.DateTimeFormat(undefined, CLOCK);
const otherYear = new Intl.DateTimeFormat(undefined, { ...CLOCK, year: "numeric" });
const withZone = new Intl.DateTimeFormat(undefined, { ...CLOCK, year: "numeric", timeZoneName: "short" });

let skew = 0;

/** Ages are counted on the server's clock, since a laptop's may be minutes out. */
export function setServerTime(text) {
  const difference = Date.parse(text) - Date.now();
  if (!Number.isNaN(difference)) skew = Math.abs(difference) > 3000 ? difference : 0;
}

export const now = () => Date.now() + skew;

export function age(moment) {
  const seconds = (now() - moment) / 1000;
  if (Math.abs(seconds) < 2) return "just now";
  const [name, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size);
  const span = `${Math.floor(Math.abs(seconds) / size)} ${name}`;
  return seconds > 0 ? `${span} ago` : `in ${span}`;
}

/** Rewriting text would drop a selection in it. */
export function setText(element, text) {
  if (element.textContent === text) return;
  const selection = getSelection();
  if (selection.isCollapsed || !selection.containsNode(element, true)) element.textContent = text;
}

export function showTimes(root) {
  for (const element of root.querySelectorAll("time[data-time]")) {
    const moment = new Date(element.dateTime);
    const format = moment.getFullYear() === new Date().getFullYear() ? thisYear : otherYear;
    setText(element, element.dataset.time === "age" ? age(moment) : format.format(moment));
    element.title = `${withZone.format(moment)}\n${moment.toISOString().slice(0, 19).replace("T", " ")} UTC`;
  }
}

export function tickAges() {
  for (const element of document.querySelectorAll('time[data-time="age"]')) {
    setText(element, age(Date.parse(element.dateTime)));
  }
}
