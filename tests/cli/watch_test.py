"""`stowage watch`: when it plans, what it plans, and how it ends."""

import gzip
import json
import os
import re
import signal
import tempfile
import time
import unittest
from pathlib import Path

import msgpack
from running import Running
from support import NOW, SAMPLES, SAMPLES_NOW, SANITIZED, STOWAGE, answer, as_lines, group, node, pod, run

SYNC = {"apiVersion": "stowage/v1", "kind": "Sync"}
RELIST = {"apiVersion": "stowage/v1", "kind": "Relist", "of": {"apiVersion": "v1", "kind": "Pod"}}
START = [group(), node("n1"), pod("web", "n1")]
NEVER = ["--quiet-time=1h", "--longest-wait=1h"]
MOMENT = 0.3  # long enough for a plan that must not come to show itself


def event(kind, each):
    return {"type": kind, "object": each}


def plans(*arguments, **options):
    return [json.loads(line) for line in run("watch", "-o", "json", *arguments, **options).stdout.splitlines()]


class WatchTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.start = self.folder / "start.json"
        self.start.write_bytes(as_lines(START))

    def watch(self, *arguments):
        return self.enterContext(Running([STOWAGE, "watch", "-o", "json", "--now", NOW, *arguments]))

    def pipe(self, name):
        os.mkfifo(self.folder / name)
        return self.folder / name

    def test_a_real_stream_ends_on_the_batch_plan(self):
        dump, events = SAMPLES / "cluster.json.gz", SAMPLES / "pods-watch.json.gz"
        final = {}
        for each in json.loads(gzip.decompress(dump.read_bytes()))["items"]:
            final[each["metadata"]["uid"]] = each
        for each in map(json.loads, gzip.decompress(events.read_bytes()).splitlines()):
            final[each["object"]["metadata"]["uid"]] = None if each["type"] == "DELETED" else each["object"]
        batch = answer("plan", list(filter(None, final.values())), now=SAMPLES_NOW)
        self.assertEqual(batch["summary"]["pods"], 219)
        self.assertEqual(plans("--now", SAMPLES_NOW, dump, events), [batch])
        self.assertEqual(plans("--now", SAMPLES_NOW, dump, "-", stdin=events.read_bytes())[-1], batch)

    def test_each_sync_plans_what_came_before_it(self):
        later = "2026-02-01T00:00:00Z"
        changes = [event("ADDED", pod("big", cpu=4)), {**SYNC, "now": later}, event("DELETED", pod("web", "n1"))]
        expected = [
            answer("plan", START),
            answer("plan", [*START, pod("big", cpu=4)], now=later),
            answer("plan", [*START[:2], pod("big", cpu=4)]),
        ]
        stream = [*START, SYNC, *changes]
        self.assertEqual(plans("--now", NOW, stdin=stream), expected)
        self.assertEqual(plans("--now", NOW, stdin=b"".join(map(msgpack.packb, stream))), expected)

    def test_the_end_brings_no_plan_if_nothing_changed(self):
        bookmark = event("BOOKMARK", {"apiVersion": "v1", "kind": "Pod", "metadata": {"resourceVersion": "7"}})
        self.assertEqual(len(plans(stdin=[*START, SYNC, bookmark])), 1)
        self.assertEqual(len(plans(stdin=[*START, SYNC, SYNC])), 2)

    def test_a_relist_deletes_what_has_vanished_and_holds_plans_until_its_list_ends(self):
        watch = self.watch("--quiet-time=10ms", self.start, "-")
        watch.document()
        pages = [{"kind": "PodList", "metadata": {"continue": more}, "items": [pod(more or "b")]} for more in ("a", "")]
        watch.send([RELIST, {**pages[0], "items": [pod("expired")]}, RELIST, {"kind": "NodeList"}])
        self.assertFalse(watch.speaks_within(MOMENT))
        watch.send(pages)
        self.assertEqual(watch.document(), answer("plan", [*START[:2], pod("a"), pod("b")]))

    def test_a_relist_also_ends_with_a_sync_or_a_plain_list(self):
        expected = answer("plan", [*START[:2], pod("a")])
        for ending in [pod("a"), SYNC], [{"apiVersion": "v1", "kind": "List", "items": [pod("a")]}]:
            self.assertEqual(plans("--now", NOW, stdin=[*START, RELIST, *ending]), [expected])
            self.assertEqual(answer("plan", [*START, RELIST, *ending]), expected)

    def test_a_relist_that_is_unfinished_or_misspelt_is_refused(self):
        cases = {
            b"Relist of Pod is followed by no list": RELIST,
            b"of.kind: expected": {**RELIST, "of": {"kind": "pods"}},
        }
        for message, relist in cases.items():
            process = run("watch", stdin=[*START, relist, pod("a")], status=2)
            self.assertEqual(process.stdout, b"")
            self.assertIn(message, process.stderr)

    def test_the_default_time_is_the_clock(self):
        before = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - 1))
        now = plans(stdin=START)[0]["now"]
        self.assertTrue(before <= now <= time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()), now)

    def test_without_a_file_the_first_plan_waits_for_a_sync(self):
        watch = self.watch("--quiet-time=0s")
        watch.send(START)
        self.assertFalse(watch.speaks_within(MOMENT))
        watch.send([SYNC])
        self.assertEqual(watch.document()["summary"]["pods"], 1)
        watch.send([event("ADDED", pod("new"))])
        self.assertEqual(watch.document()["summary"]["pods"], 2)

    def test_empty_input_is_refused(self):
        self.assertIn(b"no input", run("watch", status=2).stderr)
        self.start.write_bytes(b"")
        self.assertIn(b"start.json", run("watch", self.start, "-", stdin=START, status=2).stderr)

    def test_a_stream_that_never_goes_quiet_is_planned_all_the_same(self):
        watch = self.watch("--quiet-time=1h", "--longest-wait=50ms", self.start, "-")
        watch.document()
        for index in range(3000):
            watch.send([event("MODIFIED", pod("busy", cpu=f"{index + 1}m"))])
            if watch.speaks_within(0.01):
                break
        self.assertEqual(watch.document()["summary"]["pods"], 2)

    def test_pipes_are_read_side_by_side_and_half_a_list_is_never_planned(self):
        first, second = self.pipe("first"), self.pipe("second")
        watch = self.watch("--quiet-time=0s", first, second, self.start)
        self.assertEqual(watch.document()["summary"]["nodes"], 1)
        listing = json.dumps({"kind": "List", "items": [node("n2"), node("n3")]}).encode()
        with open(second, "wb", buffering=0) as nodes, open(first, "wb", buffering=0) as syncs:
            nodes.write(listing[:-20])
            self.assertFalse(watch.speaks_within(MOMENT))
            syncs.write(as_lines([SYNC]))
            self.assertFalse(watch.speaks_within(MOMENT))
            nodes.write(listing[-20:] + b"\n")
            self.assertEqual(watch.document()["summary"]["nodes"], 3)
        self.assertEqual(watch.status(), 0)

    def test_a_page_is_not_planned_before_the_next(self):
        watch = self.watch("--quiet-time=0s", self.start, "-")
        watch.document()
        watch.send([{"kind": "NodeList", "metadata": {"continue": "next"}, "items": [node("n2")]}])
        self.assertFalse(watch.speaks_within(MOMENT))
        watch.send([{"kind": "NodeList", "metadata": {}, "items": [node("n3")]}])
        self.assertEqual(watch.document()["summary"]["nodes"], 3)

    def test_an_error_event_or_a_cut_stream_leaves_the_earlier_plans(self):
        gone = event("ERROR", {"kind": "Status", "status": "Failure", "message": "too old", "code": 410})
        for ending in as_lines([gone]), b'{"type": "ADDED", "obj':
            process = run("watch", "-o", "json", stdin=as_lines([*START, SYNC, pod("new")]) + ending, status=2)
            self.assertEqual([json.loads(line)["summary"]["pods"] for line in process.stdout.splitlines()], [1])

    def test_a_signal_ends_it_well(self):
        for number in signal.SIGINT, signal.SIGTERM:
            watch = self.watch(*NEVER)
            watch.send([*START, SYNC, pod("new")])
            watch.document()
            watch.process.send_signal(number)
            self.assertEqual((watch.status(), watch.errors(), watch.process.stdout.read()), (0, "", b""))

    def test_a_signal_cuts_no_plan_short(self):
        watch = self.watch(*NEVER)
        watch.send([*(pod(f"stuck-{index}") for index in range(5000)), SYNC])  # its plan is more than a pipe holds
        self.assertTrue(watch.speaks_within(60))
        watch.process.send_signal(signal.SIGTERM)
        self.assertEqual(len(watch.document()["unschedulable"]), 5000)
        self.assertEqual(watch.status(), 0)

    def test_a_closed_output_ends_it_well_even_while_nothing_comes(self):
        watch = self.watch(*NEVER)
        watch.send([*START, SYNC])
        watch.document()
        watch.process.stdout.close()
        self.assertEqual((watch.status(), watch.errors()), (0, ""))

    def test_memory_follows_the_live_state(self):
        """Each event brings a label that no other has, so that a state that forgot nothing would grow."""
        rounds, events = (4, 20_000) if SANITIZED else (10, 100_000)
        line = as_lines([event("MODIFIED", pod("web-%d", "n1", cpu="1m", labels={"revision": "%d"}))])
        watch = self.watch(*NEVER)
        watch.send(START[:2])
        peaks = []
        for start in range(0, rounds * events, events):
            lines = [line % (index % 100, index % 100, index) for index in range(start, start + events)]
            watch.send(b"".join(lines) + as_lines([SYNC]))
            self.assertEqual(watch.document(), answer("plan", as_lines(START[:2]) + b"".join(lines[-100:])))
            peaks.append(int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{watch.process.pid}/status").read_text())[1]))
        print("peak memory, in KiB:", peaks)
        if not SANITIZED:  # a sanitizer holds freed memory back
            # The first read that finds a full pipe is decoded in parallel, which adds 3 to 4 MiB at any round.
            self.assertLess(peaks[-1] - peaks[1], 8 * 1024)


if __name__ == "__main__":
    unittest.main()
