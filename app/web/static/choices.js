// Offering the legal moves: as spots on the picture, as buttons, and as an amount to enter.

import { isTouch } from "./input.js";
import { byId, element, setVisible, showDialog } from "./page.js";
import { reveal, showMeaning } from "./table.js";

const HELP = {
  mouse: {
    frames: "Whatever has a pink frame can be clicked. ",
    learn: "Rest the pointer on anything to learn what it is.",
    whereTo: "Click where the marked one goes.",
  },
  touch: {
    frames: "Pink frames are moves, and some may be out of view. ",
    learn: "Tap anything to learn what it is.",
    whereTo: "Tap where the marked one goes.",
  },
};

/**
 * Calls `choose(choice)` for a move.
 * Returns a function to call when a hint is asked for. That returns one that shows the hinted move.
 */
export function offer(choices, choose) {
  const onPicture = choices.filter((choice) => choice.spots.length);
  const amounts = choices.filter((choice) => choice.amount);
  const spots = [...byId("picture").querySelectorAll("[data-spot]")];
  const beginningAt = (name) => onPicture.filter((choice) => choice.spots[0] === name);
  // A move takes one click or two. `picked` is the first of two, and is preset if it is forced.
  const [start, end] = onPicture[0]?.spots ?? [];
  let picked = end && beginningAt(start).length === onPicture.length ? start : null;
  let hinted = null;
  let tapped = null;
  // The person's steps towards a move. A hint that comes after one must not change that move.
  let steps = 0;

  function leadsTo(name) {
    const finished = beginningAt(picked).filter((choice) => choice.spots[1] === name);
    return finished.length ? finished : beginningAt(name);
  }

  function explain(found = []) {
    const [first] = found;
    const help = HELP[isTouch() ? "touch" : "mouse"];
    let parts = [element("span", {}, onPicture.length ? help.frames : "", help.learn)];
    if (found.length === 1) parts = described(first);
    else if (first && first.spots[0] !== picked) parts = ["Click it, and then where it goes."];
    else if (picked !== null) parts = [element("b", {}, help.whereTo)];
    showMeaning(...parts);
  }

  /** A tap only explains, and a button then makes the move. */
  function select(choice) {
    if (!isTouch()) return choose(choice);
    [tapped, steps] = [choice, steps + 1];
    mark();
    explain([choice]);
    byId("confirm-move").onclick = () => choose(choice);
    setVisible({ "confirm-move": true });
    reveal(spots.filter((spot) => spot.dataset.spot === choice.spots.at(-1)));
  }

  function click(name) {
    const found = leadsTo(name);
    if (found.length === 1) return select(found[0]);
    [picked, tapped, steps] = [name, null, steps + 1];
    mark();
    explain();
    revealOpenSpots();
  }

  function revealOpenSpots() {
    const open = byId("picture").querySelectorAll(".legal:not(.picked, .unpicked)");
    reveal([...(open.length ? open : byId("picture").querySelectorAll("[data-focus]"))]);
  }

  function explainOnHover(target, found) {
    const byMouse = (act) => (event) => event.pointerType === "mouse" && act();
    target.onpointerenter = byMouse(() => explain(found));
    target.onpointerleave = byMouse(() => explain());
    target.onfocus = () => isTouch() || explain(found);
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
      spot.classList.toggle("tapped", Boolean(tapped?.spots.includes(name)));
      spot.onclick = () => found.length && click(name);
      spot.onkeydown = ({ key }) => (key === "Enter" || key === " ") && spot.onclick();
      explainOnHover(spot, found);
      spot.setAttribute("role", "button");
      spot.setAttribute("tabindex", found.length ? 0 : -1);
      if (found.length === 1) spot.setAttribute("aria-label", found[0].label);
      else spot.removeAttribute("aria-label");
    }
  }

  function button(choice, onclick, ...children) {
    const made = element("button", { onclick }, ...children);
    made.dataset.move = choice.move;
    explainOnHover(made, [choice]);
    return made;
  }

  // Clickable spots go to the front, so that no tooltip's area covers one.
  const named = new Set(onPicture.flatMap((choice) => choice.spots));
  for (const spot of spots) if (named.has(spot.dataset.spot)) spot.parentNode.append(spot);
  mark();
  explain();
  const withButtons = choices.filter((choice) => choice.has_button);
  byId("buttons").replaceChildren(
    ...withButtons.map((choice) => button(choice, () => select(choice), choice.label)),
  );
  const setAmount = offerAmounts(amounts, select, () => {
    steps += 1;
    explain();
  });
  if (choices.length) revealOpenSpots();
  // The list has each move's meaning on its button, so there one tap is enough.
  byId("show-moves").onclick = () => {
    const chooser = (choice) => () => {
      byId("dialog").close();
      return choose(choice);
    };
    const listed = choices.map((choice) => button(choice, chooser(choice), ...described(choice)));
    showDialog("Your moves", element("div", { id: "moves" }, ...listed));
  };

  function highlight(move, stepsWhenAsked) {
    hinted = choices.find((choice) => choice.move === move);
    if (steps !== stepsWhenAsked) return hinted;
    tapped = null;
    if (hinted.spots.length > 1) picked = hinted.spots[0];
    if (hinted.amount) setAmount(hinted.amount[1], null, true);
    mark();
    explain();
    for (const each of byId("buttons").children) {
      each.classList.toggle("hinted", each.dataset.move === move);
    }
    reveal([...byId("picture").querySelectorAll(".hinted")]);
    return hinted;
  }

  return () => {
    const stepsWhenAsked = steps;
    return (move) => highlight(move, stepsWhenAsked);
  };
}

function described({ label, meaning }) {
  const words = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const saysMore = words(meaning).some((word) => !words(label).includes(word));
  return [element("b", {}, label), element("span", {}, saysMore ? meaning : "")];
}

/** The amounts on offer are a run of whole numbers. */
function offerAmounts(amounts, select, onChange) {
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
    onChange();
  }

  for (const input of inputs) {
    Object.assign(input, { min, max, oninput: () => setAmount(input.value, input) });
  }
  const range = min < max ? `${min} to ${max}` : max;
  byId("sum-label").textContent = `${amounts[0].amount[0]} (${range})`;
  byId("sum").onsubmit = (event) => {
    event.preventDefault();
    select(chosen());
  };
  setAmount(min);
  return setAmount;
}
