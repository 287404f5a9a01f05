// The URL's hash names what is shown, so a reload or the back button returns to it.

import { openArena } from "./arena.js";
import { openGame } from "./game.js";
import { openLobby } from "./lobby.js";
import { byId, placeProblem, setVisible, showError } from "./page.js";
import { openReplay } from "./replay.js";
import { acceptNewServer, request } from "./server.js";

let current = new AbortController();

async function route() {
  current.abort();
  current = new AbortController();
  const signal = current.signal;
  byId("dialog").close();
  showError(null);
  setVisible({ lobby: false, table: false, arena: false, loading: true });
  try {
    await open(new URLSearchParams(location.hash.slice(1)), signal);
  } catch (error) {
    showError(error, route);
  }
  if (!signal.aborted) setVisible({ loading: false });
}

async function open(params, signal) {
  try {
    if (params.has("game")) return await openGame(encodeURIComponent(params.get("game")), signal);
    if (params.has("replay")) return await openReplay(params, signal);
    if (params.has("arena")) return await openArena(params, signal);
  } catch (error) {
    // The lobby is the way on from an address that this server does not have.
    if (!error.status || error.canRetry) throw error;
    showError(error);
  }
  acceptNewServer();
  const menu = await request("menu", signal);
  if (menu.replay && !location.hash) location.replace(`#replay=${menu.replay}`);
  else if (menu.arena && !location.hash) location.replace("#arena=games");
  else openLobby(menu, signal);
}

addEventListener("unhandledrejection", (event) => {
  if (event.reason.name === "AbortError") event.preventDefault();
  else showError(event.reason);
});
addEventListener("hashchange", route);
byId("dismiss").onclick = () => showError(null);
byId("reload").onclick = () => location.assign("/");
byId("dialog").onclose = placeProblem;
try {
  byId("pace").value = localStorage.getItem("pace") ?? byId("pace").value;
  byId("pace").onchange = () => localStorage.setItem("pace", byId("pace").value);
} catch {
  // The browser forbids storage, so the pace is not remembered.
}
route();
