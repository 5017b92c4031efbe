"""The program's surroundings: terminals, outputs that fail, and memory that runs out."""

import os
import pty
import resource
import select
import subprocess
import tempfile
import time
import unittest

from running import Running
from support import SANITIZED, STOWAGE, as_lines, group, node, pod, run, workload

CLUSTER = as_lines([group(), node("n1"), pod("huge", cpu=9)])
ENVIRONMENT = {**{name: value for name, value in os.environ.items() if name != "NO_COLOR"}, "TERM": "xterm"}


class TerminalTest(unittest.TestCase):
    def setUp(self):
        self.screen, self.terminal = pty.openpty()
        self.addCleanup(os.close, self.screen)
        self.addCleanup(os.close, self.terminal)

    def shown(self):
        text = b""
        while select.select([self.screen], [], [], 0.05)[0]:
            text += os.read(self.screen, 1 << 16)
        return text

    def write_to(self, output, *arguments, **variables):
        """The exit status and standard error."""
        options = {"stdout": output, "stderr": subprocess.PIPE, "env": {**ENVIRONMENT, **variables}, "timeout": 60}
        process = subprocess.run([STOWAGE, *arguments], input=CLUSTER, check=False, **options)
        return process.returncode, process.stderr.decode()

    def test_colour_is_for_terminals_unless_asked(self):
        cases = [
            ([], {}, True),
            ([], {"NO_COLOR": "1"}, False),
            ([], {"NO_COLOR": ""}, True),
            (["--color=never"], {}, False),
            (["--color=always"], {"NO_COLOR": "1"}, True),
            (["-o", "json"], {}, False),
        ]
        for flags, variables, coloured in cases:
            with self.subTest((flags, variables)):
                self.assertEqual(self.write_to(self.terminal, "plan", *flags, **variables), (0, ""))
                self.assertEqual(b"\x1b[" in self.shown(), coloured)
        self.assertNotIn(b"\x1b", run("plan", stdin=CLUSTER, env=ENVIRONMENT).stdout)
        self.assertIn(b"\x1b[", run("plan", "--color=always", stdin=CLUSTER).stdout)

    def test_binary_output_is_kept_off_a_terminal(self):
        for arguments in ["pack"], ["plan", "-o", "msgpack"]:
            status, errors = self.write_to(self.terminal, *arguments)
            self.assertEqual((status, self.shown()), (2, b""))
            self.assertIn("binary", errors)

    def test_it_does_not_wait_for_a_cluster_to_be_typed(self):
        with Running([STOWAGE, "plan"], stdin=self.terminal) as program:
            self.assertEqual(program.status(), 2)
            self.assertIn("no input", program.errors())

    def test_an_error_carries_no_control_characters(self):
        errors = run("plan", "--\x1b]0;title\x07\u009b", status=2).stderr
        self.assertIn(rb"\x1b]0;title\x07\xc2\x9b", errors)

    def test_a_slow_read_shows_progress_on_a_terminal_only_and_clears_it(self):
        quiet = self.enterContext(Running([STOWAGE, "plan", "-o", "json"], env=ENVIRONMENT))
        loud = self.enterContext(Running([STOWAGE, "plan", "-o", "json"], env=ENVIRONMENT, stderr=self.terminal))
        shown, deadline = b"", time.monotonic() + 60
        while b"reading" not in shown and time.monotonic() < deadline:
            for program in quiet, loud:
                program.send(CLUSTER * 500)
            shown += self.shown()
        for program in quiet, loud:
            program.process.stdin.close()
            self.assertEqual((program.document()["kind"], program.status()), ("Plan", 0))
        self.assertRegex(shown + self.shown(), rb"(?s)\A\rreading: [0-9.]+ MB.*\r\x1b\[K\Z")
        self.assertEqual(quiet.errors(), "")

    def test_a_failed_write_is_an_error(self):
        for arguments in ["plan"], ["pack"], ["watch"], ["--help"]:
            with self.subTest(arguments), open("/dev/full", "wb") as full:
                expected = (2, "stowage: cannot write the output: No space left on device\n")
                self.assertEqual(self.write_to(full, *arguments), expected)

    def test_a_reader_that_has_left_is_an_error_that_needs_no_words(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        self.assertEqual(self.write_to(writer, "plan"), (2, ""))

    @unittest.skipIf(SANITIZED, "a sanitizer needs a vast address space")
    def test_under_any_memory_limit_it_plans_or_says_that_memory_ran_out(self):
        with tempfile.NamedTemporaryFile() as file:
            file.write(workload("shrink", 100))
            file.flush()
            arguments = ["plan", "-o", "json", "--threads=4", file.name]
            outcomes = set()
            for limit in range(16 << 20, 160 << 20, 6 << 20):
                process = run(
                    *arguments, status=None, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
                )
                outcomes.add((process.returncode, process.stdout, process.stderr))
            self.assertEqual(outcomes, {(0, run(*arguments).stdout, b""), (2, b"", b"stowage: out of memory\n")})


if __name__ == "__main__":
    unittest.main()
