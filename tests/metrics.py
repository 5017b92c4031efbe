"""Reading metrics, from a process's output or from its endpoint."""

import re
import subprocess
import urllib.error
import urllib.request

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def samples_in(exposition):
    """Each series, with its labels as written, and its value."""
    return {name: float(value) for name, value in re.findall(r"^([^#\n].*) (\S+)$", exposition, re.M)}


def complaints_about(exposition):
    process = subprocess.run(["promtool", "check", "metrics"], input=exposition.encode(), capture_output=True)
    return (process.stdout + process.stderr).decode() or process.returncode or None


def address_of(watch):
    """Where a running plugin says that it listens."""
    for line in watch.process.stderr:
        if found := re.search(r"serving (http://\S+)/metrics", line.decode()):
            return found[1]
    raise AssertionError("it ended, and never listened")


def fetch(url, method="GET"):
    try:
        with DIRECT.open(urllib.request.Request(url, method=method), timeout=60) as reply:
            return reply.status, reply.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, error.read().decode()
