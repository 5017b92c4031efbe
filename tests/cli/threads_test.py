"""No byte of an answer depends on the number of threads. CI also runs this under ThreadSanitizer."""

import tempfile
import unittest

from support import EXACT, NOW, ROOT, SANITIZED, run, workload

# Rehearsals take a sanitizer minutes, so it has them only on the first two workloads.
PLAN = ["plan", EXACT] if SANITIZED else ["plan"]
THREADS = (1, 3) if SANITIZED else (1, 2, 5)
RELEASE = ROOT / "examples" / "release.yaml"

QUESTIONS = {
    "grow": [["plan"], ["plan", EXACT], [*PLAN, "--expander=least-waste"], ["pack"]],
    "shrink": [["plan"], ["plan", "--consolidate"], ["plan", "--consolidate", EXACT], ["drain", "--each"]],
    "distinct": [PLAN, ["fit"], ["fit", "--scores"]],
    "anti-affinity": [PLAN, ["survive", "--each", "node"]],
    "many-spreads": [PLAN, ["rollout", "--add", RELEASE]],
    "budgets": [PLAN],
}
NODES = 150  # with fewer than 4,000 pods, most steps keep to one thread


class ThreadsTest(unittest.TestCase):
    def test_any_number_of_threads_gives_the_same_bytes(self):
        for name, questions in QUESTIONS.items():
            file = self.enterContext(tempfile.NamedTemporaryFile())
            file.write(workload(name, NODES))
            file.flush()
            for question in questions:
                with self.subTest(workload=name, question=question):
                    flags = [] if question == ["pack"] else ["-o", "json", "--now", NOW]
                    runs = [run(*question, *flags, "--threads", count, file.name, status=None) for count in THREADS]
                    self.assertLessEqual({each.returncode for each in runs}, {0, 1}, runs[-1].stderr)
                    self.assertEqual(len({each.stdout for each in runs}), 1)


if __name__ == "__main__":
    unittest.main()
