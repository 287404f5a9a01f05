// Choosing the game, its options, a seat and the opponents.

import { ask, byId, complain, element, fillSelect, reveal } from "./page.js";

let lastOrder = null;

export function openLobby(menu, visit) {
  const order = structuredClone(lastOrder ?? { ...menu.suggested, options: {} });

  function draw() {
    const game = menu.games[order.game];
    const counts = Object.keys(game.opponents).map((count) => [count, count > 1 ? count : "solo"]);
    order.players = Number(fillSelect(byId("players"), counts, order.players).value);
    const seats = Array.from({ length: order.players }, (_, seat) => [seat, `player_${seat}`]);
    order.seat = Number(fillSelect(byId("own-seat"), seats, order.seat).value);
    const wanted = order.opponents;
    order.opponents = [];
    const others = seats.filter(([seat]) => seat !== order.seat);
    byId("opponents").replaceChildren(
      ...others.map(([, name], index) => opponentField(game, name, index, wanted[index])),
    );
    const hasChampion = game.opponents[order.players].some(([key]) => key === "champion");
    reveal({ strengths: others.length && hasChampion });
    byId("options").replaceChildren(...game.options.map(optionField));
    byId("lobby-summary").replaceChildren(...game.summary.map((line) => element("li", {}, line)));
  }

  function opponentField(game, name, index, wanted) {
    const offered = game.opponents[order.players];
    const select = fillSelect(element("select"), offered, wanted, menu.usual_opponent);
    select.onchange = () => (order.opponents[index] = select.value);
    select.onchange();
    return element("label", { className: "field" }, `${name} is played by `, select);
  }

  function optionField({ name, label, value, words }) {
    const chosen = order.options[name] ?? value;
    const input = words.length
      ? fillSelect(element("select", { name }), words.map((word) => [word, word]), chosen)
      : element("input", { name, type: "checkbox", checked: chosen });
    input.onchange = () => (order.options[name] = words.length ? input.value : input.checked);
    return element("label", { className: "field" }, label, input);
  }

  function gameChoice([name, game]) {
    const checked = name === order.game;
    const radio = element("input", { type: "radio", name: "game", value: name, checked });
    radio.onchange = () => change({ game: name, options: {} });
    const counts = Object.keys(game.opponents);
    const players = element("small", {}, `${counts[0]} to ${counts.at(-1)} players`);
    return element("label", {}, radio, element("b", {}, game.title), players);
  }

  function change(fields) {
    Object.assign(order, fields);
    draw();
  }

  function setDealing(isDealing) {
    byId("deal").disabled = isDealing;
    reveal({ dealing: isDealing });
  }

  byId("games").replaceChildren(...Object.entries(menu.games).map(gameChoice));
  byId("players").onchange = ({ target }) => change({ players: target.value });
  byId("own-seat").onchange = ({ target }) => change({ seat: target.value });
  byId("lobby").onsubmit = async (event) => {
    event.preventDefault();
    complain(null);
    setDealing(true);
    try {
      const { key } = await ask("games", visit, order);
      lastOrder = order;
      location.hash = `game=${key}`;
    } finally {
      setDealing(false);
    }
  };
  document.title = "pastryzoo";
  draw();
  setDealing(false);
  reveal({ lobby: true });
}
