"""Every command that the README, the docs and --help show is run, in a scratch folder and against a fake kubectl.

A `sh` block is run whole, and of a `console` block each line that starts with "$ ", whose shown output must be real.
A line that ends with "# exits 1" must do so. A block after "<!-- run by FILE -->" is left to that file.
"""

import gzip
import json
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from fake_cluster import FakeCluster
from support import EXAMPLES, ROOT, STOWAGE, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(?:<!-- run by (\S+) -->\n+)? *```(\w*)\n(.*?)^ *```$", re.M | re.S)


def with_statuses(script):
    return re.sub(r"^((?:.*\\\n)*.*?) +# exits (\d)$", r"s=0; { \1; } || s=$?; test $s = \2", script, flags=re.M)


class ManualTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        objects = json.loads(gzip.decompress((EXAMPLES / "cluster.json.gz").read_bytes()))["items"]
        cluster = cls.enterClassContext(FakeCluster(cls.scratch / "cluster", objects))
        cls.environment = {**cluster.environment, "PARALLEL_HOME": str(cls.scratch)}

    def new_folder(self):
        """It looks like a checkout that has been built."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        for name in "examples", "deploy", "schemas":
            shutil.copytree(ROOT / name, folder / name)
        for name in "bench", "tests":
            (folder / name).symlink_to(ROOT / name)
        (folder / "build").symlink_to(Path(STOWAGE).parent)
        return folder

    def shell(self, script, folder):
        command = ["bash", "-e", "-o", "pipefail", "-c", with_statuses(script)]
        options = {"cwd": folder, "env": self.environment, "stdin": subprocess.DEVNULL, "timeout": 300}
        process = subprocess.run(command, capture_output=True, check=False, **options)
        self.assertEqual(process.returncode, 0, process.stderr.decode())
        return process.stdout.decode(errors="replace")

    def check_session(self, session, folder):
        """A line of "..." stands for any lines, and "..." at a line's end for the rest of it."""
        for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", session, re.M):
            lines = iter(self.shell(command, folder).splitlines())
            for line in filter(lambda line: line.strip() not in ("", "..."), shown.splitlines()):
                start = line.removesuffix("...")
                found = any(real == line or (start != line and real.startswith(start)) for real in lines)
                self.assertTrue(found, f"`{command}` does not print, in this place: {line}")

    def test_the_commands_of_each_page(self):
        for page in PAGES:
            folder = self.new_folder()
            for runner, language, body in BLOCK.findall(page.read_text()):
                with self.subTest(page=page.name, block=body[:200]):
                    self.assertNotIn(language, ("", "bash", "shell"), "mark a block as sh, console, text, json, ...")
                    if runner:
                        self.assertTrue((ROOT / runner).exists())
                    elif language == "sh":
                        self.shell(body, folder)
                    elif language == "console":
                        self.check_session(body, folder)

    def test_the_examples_of_help(self):
        overview = run("--help").stdout.decode()
        texts = [run(command, "--help").stdout.decode() for command in re.findall(r"^  (\w+)  +[A-Z]", overview, re.M)]
        for text in overview, *texts:
            example = re.search(r"Example:\n((?:  .*\n)+)", text)[1]
            with self.subTest(example):
                self.shell(example, self.new_folder() / "examples")

    def test_the_reference_has_every_flag(self):
        reference = (ROOT / "docs" / "commands.md").read_text()
        commands = "verify", "watch", "capacity", "fit", "savings"
        helps = "".join(run(command, "--help").stdout.decode() for command in commands)
        flags = set(re.findall(r"^  (?:-\w, )?(--[a-z-]+)", helps, re.M))
        self.assertGreater(len(flags), 50)
        self.assertEqual(flags - set(re.findall(r"--[a-z-]+", reference)), set())

    def test_links_lead_somewhere_and_the_readme_lists_every_page_once(self):
        for page in PAGES:
            for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page.name} links to {target}")
        listed = re.findall(r"^\| \[.*?\]\(docs/(.*?)\)", PAGES[0].read_text(), re.M)
        self.assertEqual(sorted(listed), [page.name for page in PAGES[1:]])


if __name__ == "__main__":
    unittest.main()
