"""Running code in a process that cannot take much memory."""

import json
import subprocess
import sys

_SCRIPT = """
import json, resource, sys
setup, *attempts = json.loads(sys.argv[1])
exec(setup)
with open("/proc/self/statm") as file:
    cap = int(file.read().split()[0]) * resource.getpagesize() + 512 * 2**20
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
resource.setrlimit(resource.RLIMIT_CPU, (int(sum(resource.getrusage(0)[:2])) + 30,) * 2)
messages = []
for attempt in attempts:
    try:
        exec(attempt)
        messages.append("no error")
    except ValueError as error:
        messages.append(str(error))
print(json.dumps(messages))
"""


def refusals(setup, *attempts, cwd=None):
    """The message of each attempt's ValueError. After `setup`, the process may grow by 512 MB and
    compute for 30 s. Anything else that is raised fails the test."""
    command = [sys.executable, "-c", _SCRIPT, json.dumps([setup, *attempts])]
    done = subprocess.run(command, capture_output=True, text=True, cwd=cwd, timeout=900)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])
