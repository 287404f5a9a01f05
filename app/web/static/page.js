// Helpers for the whole page. Text always goes in as text, never as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** `offered` has a [value, label] pair for each option. */
export function fillSelect(select, offered, ...preferred) {
  select.replaceChildren(...offered.map(([value, label]) => new Option(label, value)));
  const values = offered.map(([value]) => String(value));
  select.value = preferred.map(String).find((value) => values.includes(value)) ?? values[0];
  return select;
}

/** Shows the elements whose ids map to something true, and hides the others named. */
export function setVisible(shown) {
  for (const [id, isShown] of Object.entries(shown)) byId(id).hidden = !isShown;
}

/** `retry` is offered if the failure may pass. */
export function showError(error, retry) {
  if (error?.name === "AbortError") return;
  byId("problem-text").textContent = error ? error.message : "";
  byId("try-again").onclick = () => {
    showError(null);
    return retry();
  };
  setVisible({ problem: error, "try-again": error?.canRetry && retry, reload: error?.isRestart });
  placeProblem();
}

/** Everything outside an open dialog is covered, and cannot be clicked. */
export const placeProblem = () =>
  (byId("dialog").open ? byId("dialog") : document.body).append(byId("problem"));

/** Does the work, and offers to do it again if it fails. */
export async function attempt(work) {
  try {
    await work();
  } catch (error) {
    showError(error, () => attempt(work));
  }
}

export function showDialog(title, ...children) {
  byId("dialog-title").textContent = title;
  byId("dialog-body").replaceChildren(...children);
  if (!byId("dialog").open) byId("dialog").showModal();
  byId("dialog-body").scrollTop = 0;
  placeProblem();
}

export const pause = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
