"""The Ray driver: a script that `connection` runs, with pickled messages on its input and output.

In the user's own process, Ray would wait many minutes for a cluster that is not there, exit when
the head is lost, take over signals and standard error, and clash with their own use of it.

Being a script, its functions reach the nodes by value, so they run even where pastryzoo is missing.
"""

import contextlib
import functools
import os
import pickle
import queue
import socket
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

_RETRIES = 5
_DIED_TOO_OFTEN = (
    f"a worker died {_RETRIES + 1} times at the same task: "
    "an agent may have crashed it, or memory ran out"
)
_SECONDS_A_REPORT = 1
_SECONDS_TO_ANSWER = 15

Answer = tuple[str, Any]
"""Either "done" and the pickled result, or "refused" or "failed" and the cause."""


def run_on_node(release: tuple[str, str], call: bytes | None) -> Answer:
    import importlib.metadata

    import ray

    node = f"the Ray node {ray.util.get_node_ip_address()}"
    try:
        version = importlib.metadata.version("pastryzoo")
        if version != release[0]:
            return "refused", f"{node} has pastryzoo {version}, but this machine has {release[0]}"
        from pastryzoo.benchmarks.execution.cluster.release import this_release
    except ImportError as error:
        return "refused", f"{node} lacks pastryzoo {release[0]} ({error}); install it there"
    if this_release() != release:
        return "refused", (
            f"{node} has pastryzoo {version}, but its files differ from this machine's; "
            "install both from the same source"
        )
    try:
        return "done", pickle.dumps(call and pickle.loads(call)())
    except ValueError as error:
        return "refused", f"on {node}: {error}"
    except (Exception, SystemExit) as error:
        return "failed", f"on {node}: {type(error).__name__}: {error}"


def _knock(address: str) -> None:
    """Fail at once where nothing listens."""
    host, _, port = address.rpartition(":")
    socket.create_connection((host.strip("[]"), int(port)), _SECONDS_TO_ANSWER).close()


def _answer_of(future: Future[Answer]) -> Answer | None:
    """None if the task's worker died."""
    from ray import exceptions

    try:
        return future.result()
    except (
        exceptions.WorkerCrashedError,
        exceptions.NodeDiedError,
        exceptions.LocalRayletDiedError,
        exceptions.OutOfMemoryError,
    ):
        return None
    except Exception as error:
        return "failed", f"the Ray cluster failed: {_cause(error)}"


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or " ".join(str(error).split())[:400]


def _serve(orders: queue.SimpleQueue[Any], send: Callable[..., None]) -> None:
    address, folder, release = orders.get()
    # Under `uv run`, Ray would start workers through uv, in a folder that has no project.
    os.environ["RAY_ENABLE_UV_RUN_RUNTIME_ENV"] = "0"
    import ray
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    if address != "auto":
        _knock(address)
    send("reached")
    ray.init(address, runtime_env={"working_dir": folder}, log_to_driver=False)
    # With any retries at all, Ray would repeat a task that is killed for memory without end.
    task = ray.remote(max_retries=0)(run_on_node)

    def cpus_by_node() -> dict[str, int]:
        alive = [node for node in ray.nodes() if node["Alive"]]
        return {node["NodeID"]: int(node["Resources"].get("CPU", 0)) for node in alive}

    def report() -> None:
        while True:
            # A report that fails is silence, which the other side notices.
            with contextlib.suppress(Exception):
                send("nodes", cpus_by_node())
            time.sleep(_SECONDS_A_REPORT)

    def deliver(order: tuple[Any, ...], deaths: int, future: Future[Answer]) -> None:
        answer = _answer_of(future)
        if answer is None and deaths < _RETRIES:
            orders.put((*order, deaths + 1))
        else:
            send("answer", order[0], *(answer or ("failed", _DIED_TOO_OFTEN)))

    threading.Thread(target=report, daemon=True).start()
    while True:
        ticket, call, cpus, node, *deaths = orders.get()
        where = NodeAffinitySchedulingStrategy(node, soft=True) if node else "DEFAULT"
        result: Any = task.options(num_cpus=cpus, scheduling_strategy=where).remote(release, call)
        done = functools.partial(deliver, (ticket, call, cpus, node), sum(deaths))
        result.future().add_done_callback(done)


def main() -> None:
    orders: queue.SimpleQueue[Any] = queue.SimpleQueue()
    replies, turn = os.fdopen(os.dup(1), "wb"), threading.Lock()
    os.dup2(2, 1)

    def listen() -> None:
        try:
            while True:
                orders.put(pickle.load(sys.stdin.buffer))
        finally:
            # The other side has gone. Ray ends a job's tasks when its driver does.
            os._exit(0)

    def send(*message: Any) -> None:
        with turn:
            pickle.dump(message, replies)
            replies.flush()

    threading.Thread(target=listen, daemon=True).start()
    try:
        _serve(orders, send)
    except Exception as error:
        send("ended", _cause(error))
    finally:
        os._exit(1)


if __name__ == "__main__":
    main()
