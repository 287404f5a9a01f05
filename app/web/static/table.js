// The parts that a game and a replay share: the picture, the log, the rules and the scores.

import { isTouch } from "./input.js";
import { attempt, byId, element, setVisible, showDialog } from "./page.js";
import { downloadReplay } from "./server.js";

const SCROLL_MARGIN = 12;

let seats = [];
let logged = [];
// Someone who has scrolled up to read is not pulled back by new lines.
let followsLog = true;

const scrollLog = () => followsLog && (byId("log").scrollTop = byId("log").scrollHeight);
new ResizeObserver(scrollLog).observe(byId("log"));
byId("log").onscroll = ({ target: { scrollHeight, scrollTop, clientHeight } }) =>
  (followsLog = scrollHeight - scrollTop - clientHeight < clientHeight / 2);

// A finger cannot bring up a tooltip.
byId("picture").onclick = ({ target }) => {
  const tip = target.querySelector(":scope > title")?.textContent;
  if (tip && isTouch() && !target.matches(".legal")) showMeaning(tip);
};

export function setUpTable(cover, key, isReplay, signal) {
  [seats, logged, followsLog] = [cover.seats, [], true];
  document.title = `${cover.title} · pastryzoo`;
  for (const id of ["picture", "log", "meaning"]) byId(id).replaceChildren();
  byId("seats").replaceChildren(
    ...seats.map(({ name, agent, label }, seat) =>
      element("li", { title: `${name}: ${agent}` }, badge(seat), label || name),
    ),
  );
  byId("show-rules").onclick = () => showRules(cover);
  byId("download").onclick = () => attempt(() => downloadReplay(key, signal));
  // A phone has room for the picture or the log, but not for both.
  const turnTo = (showsLog) => {
    byId("table").classList.toggle("shows-log", showsLog);
    byId("turn").textContent = showsLog ? "Table" : isReplay ? "Graph, log" : "Log";
    byId("turn").onclick = () => turnTo(!showsLog);
  };
  turnTo(false);
  setVisible({ decision: !isReplay, "give-up": !isReplay, "confirm-move": false });
  // The viewer's controls appear with its first frame.
  setVisible({ viewer: false, analysis: false, download: isReplay, table: true });
  setVisible({ "new-game": true, "to-list": false });
}

/** It replaces the meaning of a tapped move, so that move can no longer be confirmed. */
export function showMeaning(...parts) {
  byId("meaning").replaceChildren(...parts);
  setVisible({ "confirm-move": false });
}

/** Scrolls a tall picture to where the most of these shapes are in view. */
export function reveal(shapes) {
  const picture = byId("picture");
  if (!shapes.length || picture.scrollHeight <= picture.clientHeight) return;
  const { top, height } = picture.getBoundingClientRect();
  const boxes = shapes.map((each) => each.getBoundingClientRect());
  const inView = (shift) =>
    boxes.filter((box) => box.top >= top + shift && box.bottom <= top + shift + height).length;
  const shifts = boxes.flatMap((box) => [
    box.top - top - SCROLL_MARGIN,
    box.bottom - top - height + SCROLL_MARGIN,
  ]);
  shifts.push(0);
  shifts.sort((one, other) => inView(other) - inView(one) || Math.abs(one) - Math.abs(other));
  picture.scrollTop += inView(shifts[0]) ? shifts[0] : boxes[0].top - top;
}

export function colourOf(side) {
  return seats[side]?.colour ?? "#5d6b75";
}

function badge(seat) {
  const made = element("span", { className: "badge" }, String(seat));
  made.style.background = colourOf(seat);
  return made;
}

/** Shapes that have not changed stay in place, since laying them all out again is slow. */
export function showPicture({ picture, text }) {
  if (!picture) return byId("picture").replaceChildren(element("pre", {}, text));
  const fresh = new DOMParser().parseFromString(picture, "image/svg+xml").documentElement;
  const shown = byId("picture").firstElementChild;
  if (!shown) return byId("picture").replaceChildren(fresh);
  for (const name of ["width", "height", "viewBox"]) {
    shown.setAttribute(name, fresh.getAttribute(name));
  }
  const spare = new Map([...shown.children].map((old) => [old.outerHTML, old]));
  const wanted = [...document.adoptNode(fresh).children].map((made) => {
    const old = spare.get(made.outerHTML);
    spare.delete(made.outerHTML);
    return old ?? made;
  });
  const kept = new Set(wanted);
  for (const old of [...shown.children]) if (!kept.has(old)) old.remove();
  let next = shown.firstElementChild;
  for (const each of wanted) {
    if (each === next) next = next.nextElementSibling;
    else shown.insertBefore(each, next);
  }
}

/** The first `read` events are dimmed. Lines that are already there stay. */
export function showLog(events, read) {
  const log = byId("log");
  let kept = 0;
  while (kept < logged.length && logged[kept][1] === events[kept]?.[1]) kept += 1;
  while (log.children.length > kept) log.lastChild.remove();
  for (const [seat, text] of events.slice(kept)) {
    const line = element("li", {}, text);
    if (seat !== null) line.style.borderColor = colourOf(seat);
    log.append(line);
  }
  [...log.children].forEach((line, index) => line.classList.toggle("read", index < read));
  logged = events;
  scrollLog();
}

export function showScores({ verdict, sides, lines }, ...buttons) {
  const heads = sides.map((name, side) =>
    element("th", {}, name, element("small", {}, seats[side]?.label ?? "")),
  );
  const rows = lines.map(([name, points]) =>
    element("tr", {}, element("th", {}, name), ...points.map((each) => element("td", {}, each))),
  );
  const table = element(
    "table",
    { id: "scores" },
    element("thead", {}, element("tr", {}, element("td"), ...heads)),
    element("tbody", {}, ...rows),
  );
  const outcome = element("p", { id: "verdict" }, verdict);
  showDialog("Scores", outcome, table, element("footer", {}, ...buttons));
}

/** The rules are headings, paragraphs and lists. */
function showRules({ title, summary, legend, rules }) {
  const list = (lines) => element("ul", {}, ...lines.map((line) => element("li", {}, line)));
  const part = (heading, lines) => (lines.length ? [element("h2", {}, heading), list(lines)] : []);
  const blocks = rules.split("\n\n").map((block) => {
    if (block.startsWith("# ")) return element("h2", {}, "In full");
    if (block.startsWith("## ")) return element("h3", {}, block.slice(3));
    if (block.startsWith("- ")) return list(block.split("\n").map((line) => line.slice(2)));
    return element("p", {}, block);
  });
  showDialog(title, ...part("In brief", summary), ...part("Reading the table", legend), ...blocks);
}
