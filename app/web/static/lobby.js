// Choosing the game, its options, a seat and the opponents.

import { attempt, byId, element, fillSelect, setVisible, showError } from "./page.js";
import { request } from "./server.js";

let lastSetup = null;

export function openLobby(menu, signal) {
  const setup = structuredClone(lastSetup ?? { ...menu.suggested, options: {} });

  function draw() {
    const game = menu.games[setup.game];
    const counts = Object.keys(game.opponents).map((count) => [count, count > 1 ? count : "solo"]);
    setup.players = Number(fillSelect(byId("players"), counts, setup.players).value);
    const seats = Array.from({ length: setup.players }, (_, seat) => [seat, `player_${seat}`]);
    setup.seat = Number(fillSelect(byId("own-seat"), seats, setup.seat).value);
    const wanted = setup.opponents;
    setup.opponents = [];
    const others = seats.filter(([seat]) => seat !== setup.seat);
    byId("opponents").replaceChildren(
      ...others.map(([, name], index) => opponentField(game, name, index, wanted[index])),
    );
    byId("options").replaceChildren(...game.options.map(optionField));
    setVisible({ "options-title": game.options.length });
    byId("lobby-summary").replaceChildren(...game.summary.map((line) => element("li", {}, line)));
  }

  function opponentField(game, name, index, wanted) {
    const offered = game.opponents[setup.players];
    const select = fillSelect(element("select"), offered, wanted, menu.usual_opponent);
    const description = element("small");
    select.onchange = () => {
      setup.opponents[index] = select.value;
      description.textContent = game.descriptions[select.value] ?? "";
    };
    select.onchange();
    const field = element("label", { className: "field" }, `${name} is played by `, select);
    return element("div", {}, field, description);
  }

  function optionField({ name, label, value, words }) {
    const chosen = setup.options[name] ?? value;
    const input = words.length
      ? fillSelect(element("select", { name }), words.map((word) => [word, word]), chosen)
      : element("input", { name, type: "checkbox", checked: chosen });
    input.onchange = () => (setup.options[name] = words.length ? input.value : input.checked);
    return element("label", { className: "field" }, label, input);
  }

  function gameChoice([name, game]) {
    const checked = name === setup.game;
    const radio = element("input", { type: "radio", name: "game", value: name, checked });
    radio.onchange = () => change({ game: name, options: {} });
    const counts = Object.keys(game.opponents);
    const range = counts.length > 1 ? `${counts[0]} to ${counts.at(-1)}` : counts[0];
    const players = element("small", {}, `${range} players`);
    return element("label", {}, radio, element("b", {}, game.title), players);
  }

  function change(fields) {
    Object.assign(setup, fields);
    draw();
  }

  function setDealing(isDealing) {
    byId("deal").disabled = isDealing;
    setVisible({ dealing: isDealing });
  }

  async function deal() {
    showError(null);
    setDealing(true);
    try {
      const { key } = await request("games", signal, setup);
      lastSetup = setup;
      location.hash = `game=${key}`;
    } finally {
      setDealing(false);
    }
  }

  byId("games").replaceChildren(...Object.entries(menu.games).map(gameChoice));
  byId("players").onchange = ({ target }) => change({ players: target.value });
  byId("own-seat").onchange = ({ target }) => change({ seat: target.value });
  byId("lobby").onsubmit = (event) => {
    event.preventDefault();
    attempt(deal);
  };
  document.title = "pastryzoo";
  draw();
  setDealing(false);
  setVisible({ lobby: true });
}
