// The parts that a game and a replay share: the picture, the log, the rules and the scores.

import { byId, element, setVisible, showDialog } from "./page.js";

let seats = [];
let logged = [];

const scrollLog = () => (byId("log").scrollTop = byId("log").scrollHeight);
new ResizeObserver(scrollLog).observe(byId("log"));

export function setUpTable(cover, key, isReplay) {
  seats = cover.seats;
  logged = [];
  document.title = `${cover.title} · pastryzoo`;
  byId("picture").replaceChildren();
  byId("log").replaceChildren();
  byId("meaning").replaceChildren();
  byId("seats").replaceChildren(
    ...seats.map(({ name, agent }, seat) =>
      element("li", { title: `${name}: ${agent}` }, badge(seat), agent || name),
    ),
  );
  byId("show-rules").onclick = () => showRules(cover);
  byId("download").href = `/api/replays/${key}/file`;
  setVisible({ decision: !isReplay, "give-up": !isReplay, meaning: !isReplay });
  setVisible({ viewer: isReplay, download: isReplay, table: true });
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
export function showPicture(svg) {
  const fresh = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  const shown = byId("picture").firstElementChild;
  if (!shown?.cloneNode().isEqualNode(fresh.cloneNode())) {
    return byId("picture").replaceChildren(fresh);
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
    element("th", {}, name, element("small", {}, seats[side]?.agent ?? "")),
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

/** The rules are headings, paragraphs and lists, with names in backticks. */
function showRules({ title, summary, legend, rules }) {
  const inline = (text) =>
    text.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));
  const list = (lines) =>
    element("ul", {}, ...lines.map((line) => element("li", {}, ...inline(line))));
  const blocks = rules.split("\n\n").map((block) => {
    if (block.startsWith("# ")) return element("h2", {}, "In full");
    if (block.startsWith("## ")) return element("h3", {}, block.slice(3));
    if (block.startsWith("- ")) return list(block.split("\n").map((line) => line.slice(2)));
    return element("p", {}, ...inline(block));
  });
  const brief = [element("h2", {}, "In brief"), list(summary)];
  showDialog(title, ...brief, element("h2", {}, "Reading the table"), list(legend), ...blocks);
}
