// An arena: its report, and the list of its games. The address holds the filters and the order.

import { attempt, byId, element, fillSelect, setVisible, showError } from "./page.js";
import { request } from "./server.js";

const COLUMNS = ["game", "agent", "seat", "result", "score", "margin", "rival", "moves", "forfeit"];
const NUMBERS = new Set(["game", "seat", "score", "margin", "moves"]);
const RESULTS = ["won", "tied", "lost"];
const FORFEITS = { none: "none", any: "by anyone", agent: "by the agent", rival: "by a rival" };

/** The address of the list as it was left. */
export let listAddress = "#arena=games";

const counted = (number) => number.toLocaleString("en");

export async function openArena(params, signal) {
  const arena = await request("arena", signal);
  const showsReport = params.get("arena") === "report";
  const unfinished = arena.games < arena.planned ? ` of ${counted(arena.planned)}` : "";
  document.title = `${arena.folder} · pastryzoo`;
  byId("arena-title").textContent = `${arena.title}: ${arena.folder}`;
  byId("arena-facts").textContent = `${counted(arena.games)}${unfinished} games; ${arena.options}`;
  byId("games-tab").href = listAddress;
  byId("games-tab").setAttribute("aria-current", !showsReport);
  byId("report-tab").setAttribute("aria-current", showsReport);
  // Going to a page in the frame would add a step to the browser's history.
  if (showsReport) byId("report").replaceWith(withSource(byId("report"), "/api/arena/report"));
  else await openList(arena, params, signal);
  setVisible({ "report-tab": arena.has_report, report: showsReport, listing: !showsReport });
  setVisible({ arena: true });
  scrollTo(0, history.state?.scrollY ?? 0);
}

const withSource = (frame, src) => Object.assign(frame.cloneNode(), { src });

async function openList({ agents, seats }, params, signal) {
  const form = byId("filters");
  const query = new URLSearchParams(params);
  query.delete("arena");
  let latest = null;

  async function refresh() {
    const asked = (latest = String(query));
    const { total, page, pages, rows } = await request(`arena/games?${asked}`, signal);
    if (asked !== latest) return;
    showError(null);
    listAddress = `#arena=games${asked && "&"}${asked}`;
    history.replaceState(history.state, "", listAddress);
    byId("games-tab").href = listAddress;
    const games = total === 1 ? "1 game" : `${counted(total)} games`;
    byId("found").textContent = `${games}, page ${counted(page)} of ${counted(pages)}`;
    for (const [id, next] of [["earlier-page", page - 1], ["later-page", page + 1]]) {
      byId(id).disabled = next < 1 || next > pages;
      byId(id).onclick = () => change({ page: next });
    }
    byId("rows").replaceChildren(
      element("thead", {}, element("tr", {}, ...COLUMNS.map(heading))),
      element("tbody", {}, ...rows.map((row) => gameRow(row, agents))),
    );
  }

  function change(fields) {
    query.delete("page");
    for (const [name, value] of Object.entries(fields)) {
      if (value === "") query.delete(name);
      else query.set(name, value);
    }
    return attempt(refresh);
  }

  function heading(sort) {
    const isSorted = (query.get("sort") ?? "game") === sort;
    const isUp = query.get("order") !== "down";
    const onclick = () => change({ sort, order: isSorted && isUp ? "down" : "" });
    const made = cell("th", sort, element("button", { name: sort, onclick }, sort));
    if (isSorted) made.setAttribute("aria-sort", isUp ? "ascending" : "descending");
    return made;
  }

  const names = agents.map(({ label }, number) => [number, label]);
  const offered = {
    agent: names,
    rival: names,
    seat: Array.from({ length: seats }, (_, seat) => [seat, `player_${seat}`]),
    result: RESULTS.map((result) => [result, result]),
    forfeit: Object.entries(FORFEITS),
  };
  for (const field of form.elements) {
    const value = query.get(field.name) ?? "";
    if (offered[field.name]) fillSelect(field, [["", "any"], ...offered[field.name]], value);
    else field.value = value;
  }
  form.onchange = ({ target }) => target.reportValidity() && change({ [target.name]: target.value });
  showRecords(agents);
  await refresh();
}

function cell(tag, column, content, properties) {
  return element(tag, { className: NUMBERS.has(column) ? "number" : "", ...properties }, content);
}

function gameRow(row, agents) {
  const href = `#replay=game-${row.game}&seat=${row.seat}`;
  const agent = agents[row.agents[row.seat]];
  const rival = agents[row.rival];
  const contents = {
    ...row,
    game: element("a", { href }, row.game),
    agent: agent.label,
    result: row.result + (row.round_limit ? " (round limit)" : ""),
    score: row.scores[row.seat],
    margin: row.margin > 0 ? `+${row.margin}` : (row.margin ?? ""),
    rival: rival?.label ?? "",
    forfeit: agents[row.agents[row.offender]]?.label ?? "",
  };
  const titles = { agent: agent.name, rival: rival?.name };
  const onclick = ({ target }) => {
    history.replaceState({ scrollY }, "");
    if (!target.closest("a")) location.hash = href;
  };
  const cells = COLUMNS.map((name) => cell("td", name, contents[name], { title: titles[name] ?? "" }));
  return element("tr", { onclick }, ...cells);
}

/** Each count is a link to its games. */
function showRecords(agents) {
  const kinds = Object.fromEntries(RESULTS.map((result) => [result, `result=${result}`]));
  kinds.forfeited = "forfeit=agent";
  const number = (tag, content) => element(tag, { className: "number" }, content);
  const rows = agents.map((agent, index) => {
    const counts = Object.entries(kinds).map(([kind, filter]) => {
      const href = `#arena=games&agent=${index}&${filter}`;
      return number("td", agent[kind] ? element("a", { href }, counted(agent[kind])) : "0");
    });
    return element("tr", {}, element("th", { title: agent.name }, agent.label), ...counts);
  });
  const heads = Object.keys(kinds).map((kind) => number("th", kind));
  byId("records").replaceChildren(element("tr", {}, element("td"), ...heads), ...rows);
}
