"""Chromium, and a person's clicks in it."""

import contextlib
import os
import shutil

from playwright.sync_api import sync_playwright

from pastryzoo.envs.drawing.contract import drawing_for
from tests.support.tables import legal_names

PATIENCE = 600_000
"""In milliseconds. The server may have to compile a game before it answers."""

# Without these, Chromium calls its factories' servers on its own account.
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def find_chromium():
    """One that is named in CHROMIUM must exist, so that the tests cannot be skipped."""
    return (
        os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    )


@contextlib.contextmanager
def chromium(path):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_FLAGS)
        with contextlib.closing(browser):
            yield browser


def new_page(browser):
    """A page of 1280 by 800, and a list that collects its errors and any foreign request."""
    # Reduced motion, since every frame of an animation is drawn by the CPU here.
    page = browser.new_page(viewport={"width": 1280, "height": 800}, reduced_motion="reduce")
    faults = []
    page.set_default_timeout(PATIENCE)
    page.add_init_script("if (location.host) localStorage.setItem('pace', 0)")
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda line: line.type in ("error", "warning") and faults.append(line.text))
    page.on(
        "request",
        lambda sent: sent.url.startswith("http://127.0.0.1:") or faults.append(sent.url),
    )
    return page, faults


def wait_for(page, selector):
    """It fails at once if the page shows a problem, where a time-out would take minutes."""
    problem = page.evaluate(
        """([selector, patience]) => new Promise((done) => {
            const look = () => {
                const problem = document.querySelector("#problem:not([hidden])");
                if (!problem && !document.querySelector(selector)) return;
                watcher.disconnect();
                done(problem?.textContent);
            };
            const watcher = new MutationObserver(look);
            watcher.observe(document, { subtree: true, childList: true, attributes: true });
            setTimeout(done, patience, `no ${selector} has appeared`);
            look();
        })""",
        [selector, PATIENCE],
    )
    assert not problem


def wait_for_decision(page, after=-1):
    """Until the person is asked at a later step, or the game is over."""
    table = f'#table[data-step]:not([data-step="{after}"], [hidden])'
    wait_for(page, f"{table} :is(#helpers, #after):not([hidden])")


def click(page, selector):
    """A real click of the mouse. It costs far less than Playwright's own, which waits on frames."""
    middle = page.evaluate(
        """(selector) => {
            const box = document.querySelector(selector)?.getBoundingClientRect();
            return box?.width && [box.x + box.width / 2, box.y + box.height / 2];
        }""",
        selector,
    )
    assert middle, f"the page does not offer {selector}"
    page.mouse.click(*middle)


def make_move(page, view, actions):
    """Make a move with the spots, the button or the field that the page has for it."""
    game = view.game
    controls = drawing_for(game).list_controls(view.to_dict(), legal_names(view))
    (control,) = (
        each for each in controls if each.actions == tuple(map(game.action_name, actions))
    )
    if control.amount:
        page.fill("#sum-field", str(control.amount[1]))
        click(page, "#sum-button")
    elif control.has_button:
        click(page, f'#buttons [data-move="{control.actions[0]}"]')
    else:
        has_rivals = sum(each.spots[:1] == control.spots[:1] for each in controls) > 1
        for spot in control.spots if has_rivals else control.spots[:1]:
            click(page, f'.legal[data-spot="{spot}"]')


def layout_faults(page):
    """What is cut off, sticks out, or lies over a spot that should be clickable."""
    return page.evaluate(
        """() => {
            const faults = [];
            for (const part of document.querySelectorAll("html, aside, aside > *, aside button")) {
                const overflows =
                    part.scrollWidth > part.clientWidth + 1 ||
                    part.scrollHeight > part.clientHeight + 1;
                if (overflows) faults.push(`${part.id || part.tagName} overflows`);
            }
            for (const spot of document.querySelectorAll(".legal")) {
                const { x, y, width, height } = spot.getBoundingClientRect();
                const top = document.elementFromPoint(x + width / 2, y + height / 2);
                if (top !== spot) faults.push(`${spot.dataset.spot} is covered`);
            }
            return faults;
        }"""
    )
