// The address says what is shown, so a reload or the back button returns to it.

import { openGame } from "./game.js";
import { openLobby } from "./lobby.js";
import { ask, byId, complain, reveal } from "./page.js";
import { openReplay } from "./replay.js";

let current = new AbortController();

async function route() {
  current.abort();
  current = new AbortController();
  const visit = current.signal;
  byId("sheet").close();
  complain(null);
  reveal({ lobby: false, table: false, loading: true });
  try {
    await open(new URLSearchParams(location.hash.slice(1)), visit);
  } finally {
    if (!visit.aborted) reveal({ loading: false });
  }
}

async function open(place, visit) {
  try {
    if (place.has("game")) return await openGame(encodeURIComponent(place.get("game")), visit);
    if (place.has("replay")) return await openReplay(place, visit);
  } catch (error) {
    if (visit.aborted) return;
    complain(error);
  }
  const menu = await ask("menu", visit);
  if (menu.replay && !location.hash) location.replace(`#replay=${menu.replay}`);
  else openLobby(menu, visit);
}

addEventListener("unhandledrejection", (event) => {
  if (event.reason.name === "AbortError") event.preventDefault();
  else complain(event.reason);
});
addEventListener("hashchange", route);
byId("problem").onclick = () => complain(null);
try {
  byId("pace").value = localStorage.getItem("pace") ?? byId("pace").value;
  byId("pace").onchange = () => localStorage.setItem("pace", byId("pace").value);
} catch {
  // The browser forbids storage, so the pace is not remembered.
}
route();
