"""Chromium, and a person's clicks in it."""

import contextlib
import os
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from pastryzoo.app.web.display import controls_for, table_for
from pastryzoo.envs import Replay
from tests.app.web.serving import serving
from tests.support.sampling import after

SCREENS = {
    "laptop": {"viewport": {"width": 1280, "height": 800}},
    "phone": {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True},
}
PATIENCE = 600_000
"""In milliseconds. The server may have to compile a game before it answers."""

# Without these, Chromium calls its makers' servers on its own account.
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


def find_program(variable, *names):
    """One that the variable names must exist, so that the tests cannot be skipped."""
    return os.environ.get(variable) or next(filter(None, map(shutil.which, names)), None)


@contextlib.contextmanager
def chromium(path):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_FLAGS)
        with contextlib.closing(browser):
            yield browser


def new_page(browser, screen):
    """Its `faults` collects its errors and any foreign request."""
    # Reduced motion, since every frame of an animation is drawn by the CPU here.
    page = browser.new_page(**SCREENS[screen], reduced_motion="reduce")
    page.is_phone, page.faults = screen == "phone", (faults := [])
    page.set_default_timeout(PATIENCE)
    page.add_init_script("if (location.host && self === top) localStorage.setItem('pace', 0)")
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda line: line.type in ("error", "warning") and faults.append(line.text))
    page.on(
        "request",
        lambda sent: sent.url.startswith(("http://127.0.0.1:", "data:")) or faults.append(sent.url),
    )
    return page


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
    """A real click or tap. It costs far less than Playwright's own, which waits on frames."""
    middle = page.evaluate(
        """(selector) => {
            const target = document.querySelector(selector);
            target?.scrollIntoView({ block: "nearest" });
            const box = target?.getBoundingClientRect();
            return box?.width && [box.x + box.width / 2, box.y + box.height / 2];
        }""",
        selector,
    )
    assert middle, f"the page does not offer {selector}"
    if page.is_phone:
        page.touchscreen.tap(*middle)
    else:
        page.mouse.click(*middle)


def point_at(page, view, actions):
    """Use the spots, the button or the field that the page has for a move. Returns its control."""
    control = controls_for(view)[tuple(actions)]
    name = view.game.action_name(actions[0])
    if control.amount:
        page.fill("#sum-field", str(control.amount[1]))
        click(page, "#sum-button")
    elif control.has_button:
        click(page, f'#buttons [data-move="{name}"]')
    else:
        has_rivals = sum(
            each.spots[:1] == control.spots[:1] for each in controls_for(view).values()
        )
        for spot in control.spots if has_rivals > 1 else control.spots[:1]:
            click(page, f'.legal[data-spot="{spot}"]')
    return control


def make_move(page, view, actions):
    control = point_at(page, view, actions)
    if page.is_phone:
        wait_for(page, "#confirm-move:not([hidden])")
        assert page.inner_text("#meaning b") == control.label
        click(page, "#confirm-move")


def click_move(page, session, actions):
    step, expected = session.step, after(session.state.clone(), actions)
    make_move(page, session.view(), actions)
    wait_for_decision(page, after=step)
    made = Replay(expected).moves
    assert session.replay().moves[: len(made)] == made


def sit_at(page, served, state):
    key = served.seat_at(state, max(state.current_player, 0))
    page.goto("about:blank")
    page.goto(f"{served.address}#game={key}")
    wait_for_decision(page)
    return served.session(key)


def wait_for_frame(page, moves, seat="mover"):
    page.wait_for_url(f"**&moves={moves}&seat={seat}", wait_until="commit")


def shows(page, state, seat):
    """Whether the page has this seat's picture of the position, apart from the spots' order."""
    return page.evaluate(
        """(svg) => {
            const drawn = (picture) => [...picture.children].slice(0, -1).map((e) => e.outerHTML);
            const wanted = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
            const shown = document.querySelector("#picture svg");
            return drawn(document.adoptNode(wanted)).join() === drawn(shown).join();
        }""",
        table_for(state, seat, page.is_phone)["picture"],
    )


def layout_faults(page):
    """What is cut off, covered or faint; and on a phone, what is too small."""
    return page.evaluate(Path(__file__).with_name("checks.js").read_text("utf-8"), page.is_phone)


def problem(page):
    return page.inner_text("#problem:visible p")


def forgive(page, *words):
    """The console's lines on the requests that a test made fail."""
    page.faults[:] = [each for each in page.faults if not any(word in each for word in words)]


@contextlib.contextmanager
def serving_to(page, *arguments, **settings):
    """The page is left first, since a request that the server's end cuts off is a console error."""
    with serving(*arguments, **settings) as served:
        yield served
        page.goto("about:blank")
