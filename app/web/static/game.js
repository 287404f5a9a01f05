// A game in progress. The server holds it; the page draws each position that it is sent.

import { offer } from "./choices.js";
import { attempt, byId, element, pause, setVisible, showDialog, showError } from "./page.js";
import { layout, narrowScreen, request, STALE } from "./server.js";
import { setUpTable, showLog, showPicture, showScores } from "./table.js";

const COMPILING = "Still waiting. The first use of an agent compiles it, which can take a minute.";
const FIRST_HINT = "The first hint compiles its agent, which can take a minute. You may play on.";
const ARRIVED = "Your earlier move had arrived after all, and the game has gone on from it.";
const BEHIND = "The game had gone on in another tab, and this page now shows where it stands.";

export async function openGame(key, signal) {
  const path = `games/${key}`;
  const fetchGame = () => request(`${path}?${layout()}`, signal);
  const { cover, position: initial } = await fetchGame();
  let shown = null;
  // The step of the person's move that is on its way. Until its reply, other moves are ignored.
  let sent = null;
  // The step of a move that got no reply, and so may have been made.
  let unanswered = null;

  const post = (verb, step, fields) =>
    request(`${path}/${verb}?${layout()}`, signal, { step, ...fields });
  const catchUp = async () => advanceTo((await fetchGame()).position);

  function advanceTo(position) {
    if (position.step > shown.step) show(position);
  }

  async function makeMove(move, step) {
    if (sent === step) return;
    sent = step;
    showError(null);
    try {
      advanceTo(await post("move", step, { move }));
    } catch (error) {
      sent = null;
      if (error.status === STALE) return attempt(() => explainStale(step, "Your move was not made."));
      if (!error.status) unanswered = step;
      showError(error, () => attempt(() => moveAgain(move, step)));
    }
  }

  /** It may be only the reply that was lost. */
  async function moveAgain(move, step) {
    await catchUp();
    if (shown.step === step) await makeMove(move, step);
  }

  async function explainStale(step, outcome) {
    await catchUp();
    showError(new Error(step === unanswered ? ARRIVED : `${outcome} ${BEHIND}`));
  }

  async function giveUp() {
    while (!shown.ending) {
      try {
        advanceTo(await post("give-up", shown.step));
      } catch (error) {
        if (error.status !== STALE) throw error;
        await catchUp();
      }
    }
    byId("show-scores").onclick();
  }

  function show(position) {
    const followsOwnMove = shown?.mover === position.seat;
    const isNew = position.step !== shown?.step;
    shown = position;
    const { prompt, ending, step } = position;
    byId("decision").classList.toggle("asked", prompt !== null);
    byId("table").dataset.step = step;
    setVisible({ helpers: prompt, hinted: false });
    setVisible({ after: ending, download: ending, "give-up": !ending });
    showPicture(position);
    if (prompt) announce(prompt.task, prompt.advice);
    else if (ending) finish(ending, isNew);
    else waitForOpponent(position, followsOwnMove);
    const expectHint = offer(position.choices, ({ move }) => makeMove(move, step));
    byId("hint").onclick = () => attempt(() => hint(position, expectHint()));
    byId("hint").disabled = false;
    showLog(position.log, position.events_read);
  }

  function announce(task, advice, isWaiting = false) {
    byId("task").textContent = task;
    byId("advice").replaceChildren(element("span", { className: isWaiting ? "busy" : "" }, advice));
  }

  async function waitForOpponent(position, followsOwnMove) {
    const { name, label } = cover.seats[position.mover];
    announce(`${name} (${label}) is to move`, COMPILING, true);
    await pause(byId("pace").value / (followsOwnMove ? 2 : 1));
    if (shown !== position || signal.aborted) return;
    try {
      await post("opponent", position.step).then(advanceTo, (error) =>
        error.status === STALE ? catchUp() : Promise.reject(error),
      );
    } catch (error) {
      if (shown === position && !signal.aborted) explainHalt(`${name} (${label})`, error);
    }
  }

  /** In the panel, since the game would stand still if a notice were dismissed. */
  function explainHalt(opponent, error) {
    if (!error.canRetry) {
      announce("The game cannot go on", error.message);
      return showError(error);
    }
    announce(`${opponent} could not move`, `Your game is kept. The cause: ${error.message}`);
    const onclick = () => {
      byId("buttons").replaceChildren();
      return waitForOpponent(shown, true);
    };
    byId("buttons").replaceChildren(element("button", { id: "retry", onclick }, "Try again"));
  }

  async function hint(position, highlight) {
    byId("hint").disabled = true;
    const waiting = element("span", { className: "busy" }, FIRST_HINT);
    byId("hinted").replaceChildren("Thinking… ", waiting);
    setVisible({ hinted: true });
    try {
      const { adviser, move } = await post("hint", position.step);
      if (shown !== position) return;
      const { label } = highlight(move);
      byId("hinted").replaceChildren(`${adviser} suggests: `, element("b", {}, label));
    } catch (error) {
      if (shown !== position || signal.aborted) return;
      setVisible({ hinted: false });
      if (error.status !== STALE) throw error;
      if (sent !== position.step) await explainStale(position.step, "There is no hint.");
    } finally {
      byId("hint").disabled = false;
    }
  }

  function finish(ending, isNew) {
    const link = (label, href, className) => element("a", { className, href }, label);
    const { name } = cover.seats[initial.seat];
    const verdict = ending.verdict.replace(name, `${name} (you)`);
    announce("The game is over", verdict);
    byId("show-scores").onclick = () =>
      showScores(
        { ...ending, verdict },
        element("button", { onclick: byId("download").onclick }, "Download the replay"),
        link("Review the game", byId("review").href, "button"),
        link("New game", "#new", "button main"),
      );
    if (isNew && !byId("dialog").open) byId("show-scores").onclick();
  }

  byId("review").href = `#replay=${key}`;
  byId("give-up").onclick = () => {
    const confirm = { id: "confirm", className: "main", onclick: () => attempt(giveUp) };
    showDialog(
      "Give up?",
      element("p", {}, "The game ends here. You can then review it and download its replay."),
      element("footer", {}, element("button", confirm, "Give up")),
    );
  };
  const redraw = async () => {
    const { position } = await fetchGame();
    if (position.step >= shown.step) show(position);
  };
  narrowScreen.addEventListener("change", () => attempt(redraw), { signal });
  Object.assign(cover.seats[initial.seat], { agent: "you", label: "you" });
  setUpTable(cover, key, false, signal);
  show(initial);
}
