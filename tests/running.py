"""A process that a test talks to while it runs."""

import json
import os
import select
import subprocess
from collections.abc import Sequence
from typing import Any

from support import as_lines

PATIENCE = 60  # seconds; it only bounds a test that is failing anyway


class Running:
    """Use it in a `with`, which ends the process if it is still there."""

    def __init__(self, command: Sequence[object], **options: Any) -> None:
        pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process: Any = subprocess.Popen(list(map(str, command)), bufsize=0, **{**pipes, **options})
        self.unread = b""

    def __enter__(self) -> "Running":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.__exit__(None, None, None)

    def send(self, data: bytes | list[Any]) -> None:
        rest = memoryview(data if isinstance(data, bytes) else as_lines(data))
        while rest:
            rest = rest[self.process.stdin.write(rest) :]

    def speaks_within(self, seconds: float) -> bool:
        return bool(self.unread or select.select([self.process.stdout], [], [], seconds)[0])

    def document(self) -> Any:
        """The next line of JSON."""
        while b"\n" not in self.unread:
            ready = select.select([self.process.stdout], [], [], PATIENCE)[0]
            more = os.read(self.process.stdout.fileno(), 1 << 16) if ready else b""
            if not more:
                raise AssertionError(f"no document came; exit status {self.process.poll()}")
            self.unread += more
        line, _, self.unread = self.unread.partition(b"\n")
        return json.loads(line)

    def status(self) -> int:
        return int(self.process.wait(PATIENCE))

    def errors(self) -> str:
        return str(self.process.stderr.read().decode())
