// A game in progress. The server holds it; the page draws each position that it is sent.

import { offer } from "./choices.js";
import { request, byId, showError, element, pause, setVisible, showDialog } from "./page.js";
import { setUpTable, showLog, showPicture, showScores } from "./table.js";

const STALE = 409;
const UNAVAILABLE = 503;
const COMPILING = "The first use of an agent compiles it, which can take minutes.";
const FIRST_HINT = "The first hint compiles its agent, which can take minutes. You may play on.";

export async function openGame(key, signal) {
  const path = `games/${key}`;
  const { cover, position: initial } = await request(path, signal);
  let shown = null;
  // The person's click is ignored while the one before it is on its way.
  let sent = null;

  async function send(verb, fields = {}) {
    const { step } = shown;
    if (verb === "move" && sent === step) return;
    sent = step;
    byId("dialog").close();
    try {
      show(await request(`${path}/${verb}`, signal, { step, ...fields }));
    } catch (error) {
      sent = null;
      if (error.status === UNAVAILABLE && verb === "opponent") return offerRetry(step, error);
      if (error.status !== STALE) throw error;
      show((await request(path, signal)).position);
      if (verb === "give-up" && !shown.ending) await send(verb);
    }
  }

  function show(position) {
    if (shown && position.step <= shown.step) return;
    const followsOwnMove = shown?.mover === position.seat;
    shown = position;
    const { prompt, ending } = position;
    showError(null);
    showPicture(position.picture);
    const highlight = offer(position.choices, ({ move }) => send("move", { move }));
    byId("hint").onclick = () => hint(position, highlight);
    byId("hint").disabled = false;
    byId("decision").classList.toggle("asked", prompt !== null);
    byId("table").dataset.step = position.step;
    setVisible({ helpers: prompt, hinted: false });
    setVisible({ after: ending, download: ending, "give-up": !ending });
    if (prompt) announce(prompt.task, prompt.advice);
    else if (ending) finish(ending);
    else waitForOpponent(position, followsOwnMove);
    showLog(position.log, position.events_read);
  }

  function announce(task, advice, isWaiting = false) {
    byId("task").textContent = task;
    byId("advice").replaceChildren(element("span", { className: isWaiting ? "busy" : "" }, advice));
  }

  async function waitForOpponent(position, followsOwnMove) {
    const { name, agent } = cover.seats[position.mover];
    announce(`${name} (${agent}) is to move`, COMPILING, true);
    await pause(byId("pace").value / (followsOwnMove ? 2 : 1));
    if (shown === position && !signal.aborted) await send("opponent");
  }

  function offerRetry(step, error) {
    if (shown.step !== step) return;
    const { name, agent } = cover.seats[shown.mover];
    announce(`${name} (${agent}) could not move`, `Your game is kept. The cause: ${error.message}`);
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
      const { adviser, move } = await request(`${path}/hint`, signal, { step: position.step });
      if (shown !== position) return;
      const { label } = highlight(move);
      byId("hinted").replaceChildren(`${adviser} suggests: `, element("b", {}, label));
    } catch (error) {
      if (shown === position && !signal.aborted) setVisible({ hinted: false });
      if (error.status !== STALE) throw error;
      show((await request(path, signal)).position);
    } finally {
      byId("hint").disabled = false;
    }
  }

  function finish(ending) {
    const link = (label, href, more) => element("a", { className: "button", href, ...more }, label);
    const { name } = cover.seats[initial.seat];
    const verdict = ending.verdict.replace(name, `${name} (you)`);
    announce("The game is over", verdict);
    byId("show-scores").onclick = () =>
      showScores(
        { ...ending, verdict },
        link("Download the replay", byId("download").href, { download: "" }),
        link("Review the game", byId("review").href),
        link("New game", "#new", { className: "button main" }),
      );
    byId("show-scores").onclick();
  }

  byId("review").href = `#replay=${key}`;
  byId("give-up").onclick = () => {
    const confirm = { id: "confirm", className: "main", onclick: () => send("give-up") };
    showDialog(
      "Give up?",
      element("p", {}, "The game ends here. You can then review it and download its replay."),
      element("footer", {}, element("button", confirm, "Give up")),
    );
  };
  cover.seats[initial.seat].agent = "you";
  setUpTable(cover, key, false);
  show(initial);
}
