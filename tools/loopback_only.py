"""Run a command where the only network is loopback: `python tools/loopback_only.py COMMAND…`.

Ray probes cloud metadata addresses and outside hosts, so every check that imports it runs this
way. The command also gets a process namespace, so nothing that it starts can outlive it.
`--check` alone fails unless it is run in such a place. It needs Linux and util-linux's `unshare`.
"""

import fcntl
import os
import shutil
import signal
import socket
import struct
import sys

QUIET_RAY = {"RAY_USAGE_STATS_ENABLED": "0"}

_INSIDE = "--inside"
_SIOCSIFFLAGS, _IFF_UP = 0x8914, 1


def check() -> None:
    """Raise unless this process can reach nothing but loopback, and Ray will report no usage."""
    interfaces = [name for _, name in socket.if_nameindex()]
    if interfaces != ["lo"]:
        raise RuntimeError(f"the network has {interfaces}: run this with tools/loopback_only.py")
    if not QUIET_RAY.items() <= os.environ.items():
        raise RuntimeError("Ray's usage reports are on: run this with tools/loopback_only.py")


def _enter(command: list[str]) -> None:
    if not shutil.which("unshare"):
        sys.exit("cannot make a network namespace: unshare, from util-linux, is not installed")
    as_root = ["--map-root-user"] if os.geteuid() else []
    spaces = ["--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    inner = [sys.executable, os.path.abspath(__file__), _INSIDE, *command]
    os.execvpe("unshare", ["unshare", *as_root, *spaces, *inner], os.environ | QUIET_RAY)


def _supervise(command: list[str]) -> None:
    """As process 1: reap orphans. When it exits, the kernel kills all that is left."""
    check()
    with socket.socket() as control:
        fcntl.ioctl(control, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    # Ctrl-C reaches the command by itself.
    signal.signal(signal.SIGINT, lambda number, frame: None)
    try:
        child = os.posix_spawnp(command[0], command, os.environ)
    except OSError as error:
        sys.exit(f"cannot run {command[0]}: {error.strerror}")
    while True:
        ended, status = os.wait()
        if ended == child:
            code = os.waitstatus_to_exitcode(status)
            sys.exit(code if code >= 0 else 128 - code)


if __name__ == "__main__":
    match sys.argv[1:]:
        case []:
            sys.exit(__doc__)
        case ["--check"]:
            check()
        case [first, *command] if first == _INSIDE:
            _supervise(command)
        case command:
            _enter(command)
