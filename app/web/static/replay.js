// The replay viewer. Each viewpoint counts the moves that it noticed.

import { listAddress } from "./arena.js";
import { drawGraph, showTurningPoints } from "./graph.js";
import { isKeyboard } from "./input.js";
import { attempt, byId, element, fillSelect, pause, setVisible, showError } from "./page.js";
import { layout, narrowScreen, request } from "./server.js";
import { setUpTable, showLog, showPicture, showScores } from "./table.js";

const NO_NETWORK =
  "This game has no trained network, so there are no move probabilities and no win graph.";
const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last" };

export async function openReplay(params, signal) {
  const key = encodeURIComponent(params.get("replay"));
  const path = `replays/${key}`;
  const { cover, moves: allMoves, network } = await request(path, signal);
  const viewpoint = byId("viewpoint");
  const seats = cover.seats.map(({ name }, seat) => [seat, `as ${name}`]);
  const viewpoints = [["mover", "as the mover"], ...seats, ["spectator", "as a spectator"]];
  fillSelect(viewpoint, viewpoints, params.get("seat"));
  // `wanted.moves` is by the count of the viewpoint `countedBy`.
  let [wanted, shown] = [null, null];
  let isFetching = false;
  let running = null;
  let graph = null;
  let moveCursor = () => {};

  const at = (moves, seat = viewpoint.value, countedBy = wanted?.countedBy ?? seat) => ({
    moves: Math.max(0, Math.min(shown?.length ?? allMoves, Math.trunc(moves) || 0)),
    seat,
    countedBy,
  });

  /** Only one request is under way at a time, so scrubbing skips the frames between. */
  async function fetchWanted() {
    isFetching = true;
    try {
      for (let fetched = null; fetched !== wanted; ) {
        const { seat, moves, countedBy } = (fetched = wanted);
        const query = `counted_by=${countedBy}&${layout()}`;
        show(await request(`${path}/views/${seat}/${moves}?${query}`, signal), seat);
      }
    } finally {
      isFetching = false;
      if (shown && !signal.aborted) settleOnShown();
    }
  }

  /** After a failure too, so that the controls never differ from the picture. */
  function settleOnShown() {
    const { moves, seat, length } = shown;
    wanted = { moves, seat, countedBy: seat };
    Object.assign(byId("scrubber"), { max: length, value: moves });
    viewpoint.value = seat;
    history.replaceState(null, "", `#replay=${key}&moves=${moves}&seat=${seat}`);
  }

  async function goTo(place) {
    wanted = place;
    if (isFetching) return;
    try {
      await fetchWanted();
      showError(null);
      if (graph?.seat !== shown.seat) attempt(fetchGraph);
    } catch (error) {
      if (!signal.aborted) setRunning(null);
      showError(error, () => goTo(place));
    }
  }

  function show(frame, seat) {
    shown = { moves: frame.moves, length: frame.length, seat };
    setVisible({ viewer: true, analysis: true });
    showPicture(frame);
    byId("counter").textContent = `Move ${frame.moves} of ${frame.length}`;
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

  function graphTitle(seat) {
    if (!network) return NO_NETWORK;
    if (seat === "spectator") return "Win estimates need a seat's view.";
    const view = seat === "mover" ? "each seat's own view" : `the view of player_${seat}`;
    return `Chances to win, by ${network}, from ${view}`;
  }

  async function fetchGraph() {
    const { seat, length } = shown;
    const own = (graph = { seat, length, title: graphTitle(seat), seats: cover.seats, network });
    byId("graph-title").textContent = own.title;
    redrawGraph();
    if (!network || seat === "spectator") return;
    try {
      Object.assign(own, await request(`${path}/views/${seat}/graph`, signal));
    } catch (error) {
      if (graph === own) graph = null;
      throw error;
    }
    redrawGraph();
  }

  function redrawGraph() {
    const holder = byId("graph");
    setVisible({ "show-graph": graph?.lines });
    holder.replaceChildren();
    if (!graph?.lines || !holder.clientWidth) return;
    moveCursor = drawGraph(holder, graph, 140, jump);
    moveCursor(shown.moves);
  }

  function setRunning(token) {
    running = token;
    byId("run").textContent = running ? "Pause" : "Play";
  }

  async function run() {
    const token = {};
    const goesOn = () => running === token && !signal.aborted;
    setRunning(token);
    if (wanted.moves === shown.length) await goTo(at(0));
    while (goesOn() && wanted.moves < shown.length) {
      await goTo(at(wanted.moves + 1));
      await pause(Math.max(byId("pace").value, 150));
    }
    if (goesOn()) setRunning(null);
  }

  function jump(moves) {
    setRunning(null);
    return goTo(at(moves));
  }

  function onKey(event) {
    if (!KEYS[event.key] || event.altKey || event.target.closest("dialog")) return;
    event.preventDefault();
    byId(KEYS[event.key]).click();
  }

  viewpoint.onchange = () => goTo(at(wanted.moves));
  // A menu that kept the focus would take the arrow keys.
  const release = ({ target }) => target.matches("select") && !isKeyboard() && target.blur();
  byId("table").addEventListener("change", release, { signal });
  byId("scrubber").oninput = ({ target }) => jump(target.valueAsNumber);
  byId("first").onclick = () => jump(0);
  byId("back").onclick = () => jump(wanted.moves - 1);
  byId("next").onclick = () => jump(wanted.moves + 1);
  byId("last").onclick = () => jump(shown.length);
  byId("run").onclick = () => (running ? setRunning(null) : run());
  byId("show-graph").onclick = () => showTurningPoints(graph, shown.moves, jump);
  setRunning(null);
  setUpTable(cover, key, true, signal);
  const isArenas = /^game-\d+$/.test(key);
  byId("to-list").href = listAddress;
  setVisible({ "to-list": isArenas, "new-game": !isArenas });
  byId("graph-title").replaceChildren();
  redrawGraph();

  wanted = at(Number(params.get("moves")));
  await fetchWanted().catch((error) => {
    if (!signal.aborted) setVisible({ table: false });
    throw error;
  });
  addEventListener("keydown", onKey, { signal });
  narrowScreen.addEventListener("change", () => goTo({ ...wanted }), { signal });
  let width = byId("graph").clientWidth;
  const resizes = new ResizeObserver(([{ target }]) => {
    if (width !== (width = target.clientWidth)) requestAnimationFrame(redrawGraph);
  });
  resizes.observe(byId("graph"));
  signal.onabort = () => resizes.disconnect();
  attempt(fetchGraph);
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
