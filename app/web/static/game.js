// A game in progress. The server holds it; the page draws each position that it is sent.

import { offer } from "./choices.js";
import { ask, byId, complain, element, pause, reveal, showSheet } from "./page.js";
import { layTable, showLog, showPicture, showScores } from "./table.js";

const STALE = 409;
const COMPILING = "The first use of an agent compiles it, which can take minutes.";
const FIRST_HINT = "The first hint compiles its agent, which can take minutes. You may play on.";

export async function openGame(key, visit) {
  const path = `games/${key}`;
  const { cover, position: opening } = await ask(path, visit);
  let shown = null;
  // The person's click is ignored while the one before it is on its way.
  let sent = null;

  async function send(verb, fields = {}) {
    const { step } = shown;
    if (verb === "move" && sent === step) return;
    sent = step;
    byId("sheet").close();
    try {
      show(await ask(`${path}/${verb}`, visit, { step, ...fields }));
    } catch (error) {
      sent = null;
      if (error.status !== STALE) throw error;
      show((await ask(path, visit)).position);
      if (verb === "give-up" && !shown.ending) await send(verb);
    }
  }

  function show(position) {
    if (shown && position.step <= shown.step) return;
    const followsOwnMove = shown?.mover === position.seat;
    shown = position;
    const { prompt, ending } = position;
    complain(null);
    showPicture(position.picture);
    const pointOut = offer(position.choices, ({ move }) => send("move", { move }));
    byId("hint").onclick = () => hint(position, pointOut);
    byId("hint").disabled = false;
    byId("decision").classList.toggle("asked", prompt !== null);
    byId("table").dataset.step = position.step;
    reveal({ helpers: prompt, hinted: false, after: ending, download: ending, "give-up": !ending });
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
    if (shown === position && !visit.aborted) await send("opponent");
  }

  async function hint(position, pointOut) {
    byId("hint").disabled = true;
    const waiting = element("span", { className: "busy" }, FIRST_HINT);
    byId("hinted").replaceChildren("Thinking… ", waiting);
    reveal({ hinted: true });
    try {
      const { adviser, move } = await ask(`${path}/hint`, visit, { step: position.step });
      if (shown !== position) return;
      byId("hinted").replaceChildren(`${adviser} suggests: `, element("b", {}, pointOut(move).label));
    } catch (error) {
      if (shown === position && !visit.aborted) reveal({ hinted: false });
      if (error.status !== STALE) throw error;
      show((await ask(path, visit)).position);
    } finally {
      byId("hint").disabled = false;
    }
  }

  function finish(ending) {
    const link = (label, href, more) => element("a", { className: "button", href, ...more }, label);
    const { name } = cover.seats[opening.seat];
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
    showSheet(
      "Give up?",
      element("p", {}, "The game ends here. You can then review it and download its replay."),
      element("footer", {}, element("button", confirm, "Give up")),
    );
  };
  cover.seats[opening.seat].agent = "you";
  layTable(cover, key, false);
  show(opening);
}
