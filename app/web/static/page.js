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

export function showError(error) {
  byId("problem").textContent = error ? error.message : "";
  setVisible({ problem: error });
}

export function showDialog(title, ...children) {
  byId("dialog-title").textContent = title;
  byId("dialog-body").replaceChildren(...children);
  if (!byId("dialog").open) byId("dialog").showModal();
  byId("dialog-body").scrollTop = 0;
}

/** A GET, or a POST if there is a body. It throws once `signal` is aborted. */
export async function request(path, signal, body) {
  const sent = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  let response;
  try {
    response = await fetch(`/api/${path}`, sent);
  } catch {
    signal.throwIfAborted();
    throw new Error("The server does not answer. Is pastryzoo still running?");
  }
  const reply = await response.json();
  signal.throwIfAborted();
  if (!response.ok) throw Object.assign(new Error(reply.error), { status: response.status });
  return reply;
}

export const pause = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
