// The URL's hash names what is shown, so a reload or the back button returns to it.

import { openGame } from "./game.js";
import { openLobby } from "./lobby.js";
import { request, byId, showError, setVisible } from "./page.js";
import { openReplay } from "./replay.js";

let current = new AbortController();

async function route() {
  current.abort();
  current = new AbortController();
  const signal = current.signal;
  byId("dialog").close();
  showError(null);
  setVisible({ lobby: false, table: false, loading: true });
  try {
    await open(new URLSearchParams(location.hash.slice(1)), signal);
  } finally {
    if (!signal.aborted) setVisible({ loading: false });
  }
}

async function open(params, signal) {
  try {
    if (params.has("game")) return await openGame(encodeURIComponent(params.get("game")), signal);
    if (params.has("replay")) return await openReplay(params, signal);
  } catch (error) {
    if (signal.aborted) return;
    showError(error);
  }
  const menu = await request("menu", signal);
  if (menu.replay && !location.hash) location.replace(`#replay=${menu.replay}`);
  else openLobby(menu, signal);
}

addEventListener("unhandledrejection", (event) => {
  if (event.reason.name === "AbortError") event.preventDefault();
  else showError(event.reason);
});
addEventListener("hashchange", route);
byId("problem").onclick = () => showError(null);
try {
  byId("pace").value = localStorage.getItem("pace") ?? byId("pace").value;
  byId("pace").onchange = () => localStorage.setItem("pace", byId("pace").value);
} catch {
  // The browser forbids storage, so the pace is not remembered.
}
route();
