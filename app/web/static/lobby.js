// Choosing the game, its options, a seat and the opponents.

import { request, byId, showError, element, fillSelect, setVisible } from "./page.js";

const BY_STRENGTH = ["random", "heuristic", "ppo", "champion"];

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
    const keys = game.opponents[setup.players].map(([key]) => key);
    setVisible({ strengths: others.length && BY_STRENGTH.every((key) => keys.includes(key)) });
    byId("options").replaceChildren(...game.options.map(optionField));
    byId("lobby-summary").replaceChildren(...game.summary.map((line) => element("li", {}, line)));
  }

  function opponentField(game, name, index, wanted) {
    const offered = game.opponents[setup.players];
    const select = fillSelect(element("select"), offered, wanted, menu.usual_opponent);
    select.onchange = () => (setup.opponents[index] = select.value);
    select.onchange();
    return element("label", { className: "field" }, `${name} is played by `, select);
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

  byId("games").replaceChildren(...Object.entries(menu.games).map(gameChoice));
  byId("players").onchange = ({ target }) => change({ players: target.value });
  byId("own-seat").onchange = ({ target }) => change({ seat: target.value });
  byId("lobby").onsubmit = async (event) => {
    event.preventDefault();
    showError(null);
    setDealing(true);
    try {
      const { key } = await request("games", signal, setup);
      lastSetup = setup;
      location.hash = `game=${key}`;
    } finally {
      setDealing(false);
    }
  };
  document.title = "pastryzoo";
  draw();
  setDealing(false);
  setVisible({ lobby: true });
}
