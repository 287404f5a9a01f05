// Offering the legal moves: as spots on the picture, as buttons, and as an amount to enter.

import { byId, element, setVisible, showDialog } from "./page.js";

const HOW_TO_CLICK = "Whatever has a pink frame can be clicked. ";
const WHERE_TO = "Click where the marked one goes.";
const HOW_TO_LEARN = "Rest the pointer on anything to learn what it is.";

/** Calls `choose(choice)` for a move. Returns a function that highlights one, by its name. */
export function offer(choices, choose) {
  const onPicture = choices.filter((choice) => choice.spots.length);
  const amounts = choices.filter((choice) => choice.amount);
  const spots = [...byId("picture").querySelectorAll("[data-spot]")];
  const beginningAt = (name) => onPicture.filter((choice) => choice.spots[0] === name);
  // A move takes one click or two. `picked` is the first of two, and is preset if it is forced.
  const [start, end] = onPicture[0]?.spots ?? [];
  let picked = end && beginningAt(start).length === onPicture.length ? start : null;
  let hinted = null;

  function leadsTo(name) {
    const finished = beginningAt(picked).filter((choice) => choice.spots[1] === name);
    return finished.length ? finished : beginningAt(name);
  }

  function explain(found = []) {
    const [first] = found;
    let parts = [element("span", {}, onPicture.length ? HOW_TO_CLICK : "", HOW_TO_LEARN)];
    if (found.length === 1) parts = described(first);
    else if (first && first.spots[0] !== picked) parts = ["Click it, and then where it goes."];
    else if (picked !== null) parts = [element("b", {}, WHERE_TO)];
    byId("meaning").replaceChildren(...parts);
  }

  function click(name) {
    const found = leadsTo(name);
    if (found.length === 1) return choose(found[0]);
    picked = name;
    mark();
    explain();
  }

  function mark() {
    for (const spot of spots) {
      const name = spot.dataset.spot;
      const found = leadsTo(name);
      if (!found.length && !spot.classList.length) continue;
      spot.classList.toggle("legal", found.length > 0);
      const isFirstClick = picked !== null && beginningAt(name).length > 0;
      spot.classList.toggle("picked", name === picked);
      spot.classList.toggle("unpicked", isFirstClick && name !== picked);
      spot.classList.toggle("hinted", found.includes(hinted));
      spot.onclick = () => found.length && click(name);
      spot.onkeydown = ({ key }) => (key === "Enter" || key === " ") && spot.onclick();
      spot.onpointerenter = spot.onfocus = () => explain(found);
      spot.onpointerleave = () => explain();
      spot.setAttribute("role", "button");
      spot.setAttribute("tabindex", found.length ? 0 : -1);
      if (found.length === 1) spot.setAttribute("aria-label", found[0].label);
      else spot.removeAttribute("aria-label");
    }
  }

  function button(choice, ...children) {
    const made = element("button", { onclick: () => choose(choice) }, ...children);
    made.dataset.move = choice.move;
    made.onpointerenter = made.onfocus = () => explain([choice]);
    made.onpointerleave = () => explain();
    return made;
  }

  // Clickable spots go to the front, so that no tooltip's area covers one.
  const named = new Set(onPicture.flatMap((choice) => choice.spots));
  for (const spot of spots) if (named.has(spot.dataset.spot)) spot.parentNode.append(spot);
  mark();
  explain();
  const withButtons = choices.filter((choice) => choice.has_button);
  byId("buttons").replaceChildren(...withButtons.map((choice) => button(choice, choice.label)));
  const setAmount = offerAmounts(amounts, choose);
  byId("show-moves").onclick = () => {
    const listed = choices.map((choice) => button(choice, ...described(choice)));
    showDialog("Your moves", element("div", { id: "moves" }, ...listed));
  };

  return (move) => {
    hinted = choices.find((choice) => choice.move === move);
    if (hinted.spots.length > 1) picked = hinted.spots[0];
    if (hinted.amount) setAmount(hinted.amount[1], null, true);
    mark();
    explain();
    for (const each of byId("buttons").children) {
      each.classList.toggle("hinted", each.dataset.move === move);
    }
    return hinted;
  };
}

function described({ label, meaning }) {
  const words = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const saysMore = words(meaning).some((word) => !words(label).includes(word));
  return [element("b", {}, label), element("span", {}, saysMore ? meaning : "")];
}

/** The amounts on offer are a run of whole numbers. */
function offerAmounts(amounts, choose) {
  setVisible({ sum: amounts.length });
  if (!amounts.length) return null;
  const inputs = [byId("sum-field"), byId("sum-slider")];
  const values = amounts.map((choice) => choice.amount[1]);
  const [min, max] = [Math.min(...values), Math.max(...values)];
  const chosen = () => amounts[values.indexOf(inputs[0].valueAsNumber)];

  function setAmount(value, source, isHinted = false) {
    for (const input of inputs) if (input !== source) input.value = value;
    byId("sum-button").textContent = chosen()?.label ?? `From ${min} to ${max}`;
    byId("sum-button").disabled = !chosen();
    byId("sum-button").classList.toggle("hinted", isHinted);
  }

  for (const input of inputs) {
    Object.assign(input, { min, max, oninput: () => setAmount(input.value, input) });
  }
  const range = min < max ? `${min} to ${max}` : max;
  byId("sum-label").textContent = `${amounts[0].amount[0]} (${range})`;
  byId("sum").onsubmit = (event) => {
    event.preventDefault();
    choose(chosen());
  };
  setAmount(min);
  return setAmount;
}
