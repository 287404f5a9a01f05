// Requests to the server, and the ways in which they fail.

const SILENT = "The server does not answer. Is pastryzoo still running?";
const RESTARTED = "The server was started again, so it no longer has what this page shows.";

export const STALE = 409;
export const narrowScreen = matchMedia("(max-width: 1000px)");
export const layout = () => `layout=${narrowScreen.matches ? "narrow" : "wide"}`;

let knownServer = null;

/** For a page that shows nothing of an earlier server. */
export const acceptNewServer = () => (knownServer = null);

const failure = (message, fields) => Object.assign(new Error(message), fields);

/** A GET, or a POST if there is a body. It throws once `signal` is aborted. */
async function ask(path, signal, body) {
  const sent = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  let response, text, reply;
  try {
    response = await fetch(`/api/${path}`, sent);
    reply = JSON.parse((text = await response.text()));
  } catch {
    signal.throwIfAborted();
    throw failure(SILENT, { canRetry: true });
  }
  signal.throwIfAborted();
  const { status, headers } = response;
  knownServer ??= headers.get("Pastryzoo-Server");
  if (knownServer !== headers.get("Pastryzoo-Server")) throw failure(RESTARTED, { isRestart: true });
  if (!response.ok) throw failure(reply.error, { status, canRetry: status >= 500 });
  return { reply, text };
}

export const request = async (path, signal, body) => (await ask(path, signal, body)).reply;

/** A plain link would fail without a word. */
export async function downloadReplay(key, signal) {
  const { reply, text } = await ask(`replays/${key}/file`, signal);
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  const download = `${reply.game}-replay.json`;
  Object.assign(document.createElement("a"), { href, download }).click();
}
