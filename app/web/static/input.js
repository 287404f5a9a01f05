// What the person last used: a mouse, a finger or a key. And clicks that they did not mean.

const ACTS_ONCE = "[data-spot], #decision, #confirm-move, dialog :is(button, a)";

let latest = matchMedia("(hover: none)").matches ? "touch" : "mouse";

/** A finger or a pen cannot rest on a move to learn what it does. */
export const isTouch = () => latest === "touch" || latest === "pen";
export const isKeyboard = () => latest === "key";

/** The second half of a double click, or a held key, would act on what the first brought up. */
function dropRepeat(event) {
  if (!event.target.closest?.(ACTS_ONCE)) return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("pointerdown", ({ pointerType }) => (latest = pointerType), true);
addEventListener("click", (event) => event.detail > 1 && dropRepeat(event), true);
addEventListener(
  "keydown",
  (event) => {
    latest = "key";
    if (event.repeat && (event.key === "Enter" || event.key === " ")) dropRepeat(event);
  },
  true,
);
