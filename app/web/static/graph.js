// The graph of win estimates. Each line has its own dashes and a numbered end, not colour alone.

import { shape } from "./page.js";
import { colourOf } from "./table.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [28, 217, 7, 97];
const DASHES = ["none", "5 2", "2 2", "7 2 2 2"];
const LABEL_HEIGHT = 9;

/** `lines` has each side's [moves, share] points. Returns a function that moves the cursor. */
export function drawGraph(graph, lines, length, seatCount, jump) {
  const across = (moves) => LEFT + ((RIGHT - LEFT) * moves) / Math.max(length, 1);
  const down = (share) => BOTTOM - (BOTTOM - TOP) * share;
  const grid = [0, 0.5, 1].flatMap((share) => [
    shape("path", { class: "grid", d: `M${LEFT} ${down(share)}H${RIGHT}` }),
    shape("text", { x: LEFT - 3, y: down(share) + 3, "text-anchor": "end" }, `${100 * share}%`),
  ]);
  const curves = lines.map((points, side) =>
    shape("polyline", {
      points: points.map(([moves, share]) => `${across(moves)},${down(share)}`).join(" "),
      stroke: colourOf(side),
      "stroke-dasharray": DASHES[side],
    }),
  );
  const ends = lines.flatMap((points, side) => points.slice(-1).map(([, at]) => [down(at), side]));
  ends.sort(([one], [other]) => one - other);
  let above = -Infinity;
  const labels = ends.map(([height, side], rank) => {
    const lowest = BOTTOM - LABEL_HEIGHT * (ends.length - 1 - rank);
    above = Math.min(Math.max(height, above + LABEL_HEIGHT), lowest);
    const placed = { class: "end", x: RIGHT + 3, y: above + 3, fill: colourOf(side) };
    return shape("text", placed, side < seatCount ? side : "bot");
  });
  const cursor = shape("path", { class: "cursor" });
  graph.replaceChildren(...grid, ...curves, ...labels, cursor);
  graph.onclick = ({ clientX, clientY }) => {
    const { x } = new DOMPoint(clientX, clientY).matrixTransform(graph.getScreenCTM().inverse());
    jump(Math.round(((x - LEFT) / (RIGHT - LEFT)) * length));
  };
  return (moves) => cursor.setAttribute("d", `M${across(moves)} ${TOP}V${BOTTOM}`);
}
