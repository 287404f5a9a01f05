"""A game in Firefox. Playwright cannot drive a stock build, so this speaks WebDriver BiDi to it."""

import contextlib
import itertools
import json
import subprocess

import pytest
from websockets.sync.client import connect

from pastryzoo.app.web.display import controls_for
from pastryzoo.app.web.session import advise
from pastryzoo.envs import load
from tests.app.web.browser.browsing import PATIENCE, find_program

# With no name look-ups, Firefox cannot call its makers' servers.
_PREFERENCES = 'user_pref("network.dns.disabled", true); user_pref("network.proxy.type", 0);'
_FIND = """(selector) => new Promise((done, fail) => {
    const look = () => {
        const problem = document.querySelector("#problem:not([hidden])");
        const found = document.querySelector(selector);
        if (problem) fail(new Error(problem.textContent));
        else if (!found?.checkVisibility()) setTimeout(look, 5);
        else {
            const { x, y, width, height } = found.getBoundingClientRect();
            done(JSON.stringify([x + width / 2, y + height / 2, found.textContent]));
        }
    };
    look();
})"""


class Firefox:
    def __init__(self, socket):
        self._socket, self._numbers = socket, itertools.count()
        self._ask("session.new", capabilities={})
        self._tab = self._ask("browsingContext.create", type="tab")["context"]
        size = {"width": 1280, "height": 800}
        self._ask("browsingContext.setViewport", context=self._tab, viewport=size)

    def go_to(self, url):
        self._ask("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def run(self, script):
        target = {"context": self._tab}
        reply = self._ask("script.evaluate", expression=script, target=target, awaitPromise=True)
        assert reply["type"] == "success", reply
        return reply["result"].get("value")

    def find(self, selector):
        """Once it is shown: the middle of an element, and its text."""
        return json.loads(self.run(f"({_FIND})({json.dumps(selector)})"))

    def click(self, selector):
        x, y, _ = self.find(selector)
        actions = [{"type": "pointerMove", "x": x, "y": y}]
        actions += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._perform({"type": "pointer", "id": "mouse", "actions": actions})

    def press(self, key):
        actions = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        self._perform({"type": "key", "id": "keyboard", "actions": actions})

    def _perform(self, source):
        self._ask("input.performActions", context=self._tab, actions=[source])
        # Otherwise two clicks in one place would count as a double click.
        self._ask("input.releaseActions", context=self._tab)

    def _ask(self, method, **params):
        self._socket.send(
            json.dumps({"id": next(self._numbers), "method": method, "params": params})
        )
        reply = json.loads(self._socket.recv(PATIENCE / 1000))
        assert reply["type"] == "success", reply
        return reply["result"]


@pytest.fixture
def firefox(tmp_path, served):
    if not (program := find_program("FIREFOX", "firefox-esr", "firefox")):
        pytest.skip("Firefox is not installed; FIREFOX may name its program")
    (tmp_path / "user.js").write_text(_PREFERENCES)
    command = [program, "--headless", "--profile", tmp_path, "--remote-debugging-port", "0"]
    with contextlib.ExitStack() as stack:
        process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        stack.callback(process.terminate)
        address = next(line.split()[-1] for line in process.stderr if "BiDi listening" in line)
        yield Firefox(stack.enter_context(connect(f"{address}/session", proxy=None)))


def test_a_game_is_played_and_reviewed(firefox, served):
    key = served.seat_at(load("patissier", num_players=2).new_state(0), 0)
    session = served.session(key)
    firefox.go_to(f"{served.address}#game={key}")
    firefox.run("document.getElementById('pace').value = 0")
    while not session.is_over:
        step, view = session.step, session.view()
        control = controls_for(view)[advise(view, "heuristic").actions]
        if control.amount:
            firefox.find("#sum-field")
            firefox.run(f"document.getElementById('sum-field').value = {control.amount[1]}")
            firefox.click("#sum-button")
        elif control.has_button:
            firefox.click(f'#buttons [data-move="{control.actions[0]}"]')
        else:
            firefox.click(f'.legal[data-spot="{control.spots[0]}"]')
        firefox.find(f'#table:not([data-step="{step}"]) :is(#helpers, #after):not([hidden])')
    assert session.state.is_over
    assert firefox.find("#scores tbody tr:last-child td")[2] == str(session.state.scores()[0])

    firefox.click('dialog a[href*="#replay"]')
    firefox.find("#graph polyline")
    firefox.run("document.getElementById('viewpoint').focus()")
    firefox.press("\ue010")  # End
    firefox.find("#replay-scores")
    moves = len(session.replay().moves)
    assert firefox.find("#counter")[2] == f"Move {moves} of {moves}"
    assert firefox.run("document.getElementById('viewpoint').value") == "mover"
