// The replay viewer.

import { drawGraph } from "./graph.js";
import { request, byId, element, fillSelect, pause, setVisible } from "./page.js";
import { setUpTable, showLog, showPicture, showScores } from "./table.js";

const NO_NETWORK =
  "This game has no trained network, so there are no move probabilities and no win graph.";

export async function openReplay(params, signal) {
  const key = encodeURIComponent(params.get("replay"));
  const path = `replays/${key}`;
  const { cover, moves: length, network } = await request(path, signal);
  const viewpoint = byId("viewpoint");
  const clamp = (moves) => Math.max(0, Math.min(length, Math.trunc(moves) || 0));
  let wanted = clamp(Number(params.get("moves")));
  let isFetching = false;
  let running = null;
  let moveCursor = () => {};

  /** Only one request is under way at a time, so scrubbing skips the frames between. */
  async function goTo(moves) {
    wanted = clamp(moves);
    byId("scrubber").value = wanted;
    if (isFetching) return;
    isFetching = true;
    const framePath = () => `${path}/frames/${wanted}?seat=${viewpoint.value}`;
    try {
      for (let fetched = null; fetched !== framePath(); ) {
        fetched = framePath();
        show(await request(fetched, signal));
      }
    } finally {
      isFetching = false;
    }
    history.replaceState(null, "", `#replay=${key}&moves=${wanted}&seat=${viewpoint.value}`);
  }

  function show(frame) {
    showPicture(frame.picture);
    byId("counter").textContent = `Move ${frame.moves} of ${length}`;
    byId("policy-title").textContent = policyTitle(frame);
    byId("policy").replaceChildren(...frame.policy.map(policyLine));
    byId("replay-scores").onclick = () => showScores(frame.ending);
    setVisible({ "replay-scores": frame.ending, policy: network && !frame.ending });
    moveCursor(frame.moves);
    showLog(frame.log, 0);
  }

  function policyTitle({ ending, mover, policy }) {
    if (ending) return ending.verdict;
    if (!network) return "";
    const { name } = cover.seats[mover];
    if (policy.length) return `What ${network} would do as ${name}`;
    return `${name} is to move. Only its view has the move probabilities.`;
  }

  async function showEstimates() {
    const seen = viewpoint.value;
    const title = byId("graph-title");
    byId("graph").replaceChildren();
    byId("graph").classList.toggle("absent", !network || seen === "spectator");
    if (!network) return title.replaceChildren(NO_NETWORK);
    if (seen === "spectator") return title.replaceChildren("Win estimates need a seat's view.");
    const pointsOf = async (seat) => (await request(`${path}/estimates/${seat}`, signal)).points;
    const sideOf = (points, side) => points.map(([moves, shares]) => [moves, shares[side]]);
    let lines;
    if (seen === "mover") {
      title.replaceChildren(`Chance to win, as ${network} sees it from each seat`);
      lines = await Promise.all(cover.seats.map(async (_, at) => sideOf(await pointsOf(at), at)));
    } else {
      title.replaceChildren(`Chances to win, as ${network} sees them from player_${seen}`);
      const points = await pointsOf(seen);
      lines = (points[0]?.[1] ?? []).map((_, side) => sideOf(points, side));
    }
    if (viewpoint.value !== seen) return;
    moveCursor = drawGraph(byId("graph"), lines, length, cover.seats.length, jump);
    moveCursor(wanted);
  }

  function setRunning(token) {
    running = token;
    byId("run").textContent = running ? "Pause" : "Play";
  }

  async function run() {
    const token = {};
    setRunning(token);
    if (wanted === length) wanted = -1;
    while (running === token && wanted < length && !signal.aborted) {
      await goTo(wanted + 1);
      await pause(Math.max(byId("pace").value, 150));
    }
    if (running === token && !signal.aborted) setRunning(null);
  }

  function jump(moves) {
    setRunning(null);
    return goTo(moves);
  }

  function onKey(event) {
    const button = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last" }[event.key];
    if (!button || event.altKey || event.target.closest("input, select, dialog")) return;
    event.preventDefault();
    byId(button).click();
  }

  const seats = cover.seats.map(({ name }, seat) => [seat, `as ${name}`]);
  const viewpoints = [["mover", "as the mover"], ...seats, ["spectator", "as a spectator"]];
  fillSelect(viewpoint, viewpoints, params.get("seat"));
  viewpoint.onchange = () => Promise.all([goTo(wanted), showEstimates()]);
  byId("scrubber").max = length;
  byId("scrubber").oninput = ({ target }) => jump(target.valueAsNumber);
  byId("first").onclick = () => jump(0);
  byId("back").onclick = () => jump(wanted - 1);
  byId("next").onclick = () => jump(wanted + 1);
  byId("last").onclick = () => jump(length);
  byId("run").onclick = () => (running ? setRunning(null) : run());
  addEventListener("keydown", onKey, { signal });
  setRunning(null);
  setUpTable(cover, key, true);
  await viewpoint.onchange();
}

function policyLine({ label, probability, was_played: wasPlayed }) {
  const line = element(
    "li",
    { className: wasPlayed ? "played" : "", title: wasPlayed ? `Played next: ${label}` : label },
    element("span", {}, wasPlayed ? `✓ ${label}` : label),
    `${(100 * probability).toFixed(1)}%`,
  );
  line.style.setProperty("--share", `${100 * probability}%`);
  return line;
}
