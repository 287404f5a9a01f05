// The graph of win estimates. Each line has its own dashes, so that colour alone need not tell it.

import { byId, element, shape, showDialog } from "./page.js";
import { colourOf } from "./table.js";

const [LEFT, RIGHT, TOP, BELOW] = [40, 12, 10, 32];
const DASHES = ["none", "6 2", "2 2", "8 2 2 2"];
const LEAST_TICK_GAP = 44;
const MARK_RADIUS = 8;

const percent = (share) => `${Math.round(100 * share)}%`;
const letter = (index) => String.fromCharCode(65 + index);
const strokeOf = (side) => ({ stroke: colourOf(side), "stroke-dasharray": DASHES[side] });

/** Fills the holder's width. Returns a function that moves the cursor. */
export function drawGraph(holder, graph, height, jump) {
  const [width, length] = [holder.clientWidth, Math.max(graph.length, 1)];
  const [right, bottom] = [width - RIGHT, height - BELOW];
  const across = (moves) => LEFT + ((right - LEFT) * moves) / length;
  const down = (share) => bottom - (bottom - TOP) * share;
  const label = (x, y, anchor, text) => shape("text", { x, y, "text-anchor": anchor }, text);

  const grid = [0, 0.25, 0.5, 0.75, 1].flatMap((share) => [
    shape("path", { class: "grid", d: `M${LEFT} ${down(share)}H${right}` }),
    label(LEFT - 5, down(share) + 4, "end", percent(share)),
  ]);
  const step = tickStep((length * LEAST_TICK_GAP) / (right - LEFT));
  const ticks = Array.from({ length: Math.floor(length / step) + 1 }, (_, index) => [
    shape("path", { class: "axis", d: `M${across(index * step)} ${bottom}v4` }),
    label(across(index * step), bottom + 16, "middle", index * step),
  ]);
  const axes = [
    shape("path", { class: "axis", d: `M${LEFT} ${TOP}V${bottom}H${right}` }),
    label((LEFT + right) / 2, height - 3, "middle", "moves made"),
  ];
  const curves = graph.lines.map(({ side, points }) => {
    const placed = points.map(([moves, share]) => `${across(moves)},${down(share)}`);
    return shape("polyline", { points: placed.join(" "), ...strokeOf(side) });
  });
  const marks = graph.disagreements.map((each, index) => {
    const [cx, cy] = [across(each.moves), down(each.share)];
    const disc = shape("circle", { cx, cy, r: MARK_RADIUS, fill: colourOf(each.seat) });
    const parts = [shape("title", {}, told(graph, each)), disc, label(cx, cy + 4, "middle", letter(index))];
    return shape("g", { class: "mark", "data-moves": each.moves }, ...parts);
  });
  const cursor = shape("path", { class: "cursor" });
  const frame = { class: "graph", width, height, role: "img", "aria-label": graph.title };
  const picture = shape("svg", frame, ...grid, ...ticks.flat(), ...axes, ...curves, cursor, ...marks);
  picture.onclick = ({ target, clientX }) => {
    const x = clientX - picture.getBoundingClientRect().left;
    const marked = target.closest(".mark")?.dataset.moves;
    jump(Math.round(marked ?? ((x - LEFT) / (right - LEFT)) * length));
  };
  holder.replaceChildren(picture, legend(graph));
  return (moves) => cursor.setAttribute("d", `M${across(moves)} ${TOP}V${bottom}`);
}

/** The smallest of 1, 2, 5, 10, 20… that is at least `least`. */
function tickStep(least) {
  const power = 10 ** Math.max(Math.floor(Math.log10(least)), 0);
  return [1, 2, 5, 10].map((factor) => factor * power).find((step) => step >= least);
}

function legend({ lines, seats }) {
  const entries = lines.map(({ side, name }) => {
    const sample = shape("path", { d: "M0 4H22", ...strokeOf(side) });
    const text = seats[side]?.label ? `${side} ${seats[side].label}` : name;
    return element("span", {}, shape("svg", { width: 22, height: 8 }, sample), text);
  });
  return element("div", { className: "legend" }, ...entries);
}

function told({ seats, network }, { moves, seat, played, preferred }) {
  const rated = ({ label, probability }) => `“${label}” (${percent(probability)})`;
  const choice = `${seats[seat].name} chose ${rated(played)}`;
  return `After move ${moves}, ${choice}. ${network} prefers ${rated(preferred)}.`;
}

/** A larger graph, and a button for each of its marks. */
export function showTurningPoints(graph, moves, jump) {
  const goTo = (target) => {
    byId("dialog").close();
    return jump(target);
  };
  const button = (place, ...text) => element("button", { onclick: () => goTo(place.moves) }, ...text);
  const buttons = graph.disagreements.map((each, index) =>
    button(each, element("b", {}, `${letter(index)} `), told(graph, each)),
  );
  const { fall } = graph;
  if (fall) {
    const change = `from ${percent(fall.share)} to ${percent(fall.next_share)}`;
    const when = `between moves ${fall.moves} and ${fall.next_moves}`;
    const text = `${graph.seats[fall.seat].name} goes ${change}, ${when}. Luck may be the cause.`;
    buttons.push(button(fall, element("b", {}, "Steepest fall: "), text));
  }
  const lead = graph.disagreements.length
    ? `Letters mark where ${graph.network} disagrees most with the move that was played.`
    : `${graph.network} has no strong objection to any move.`;
  const holder = element("div");
  showDialog(
    "Where the game was lost",
    element("p", {}, `${graph.title}. ${lead}`),
    holder,
    element("p"),
    element("div", { id: "turning-points" }, ...buttons),
  );
  drawGraph(holder, graph, 260, goTo)(moves);
}
