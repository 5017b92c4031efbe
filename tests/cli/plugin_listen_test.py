"""`kubectl stowage watch --listen`."""

import shutil
import socket
import unittest

from control_plane import wait_for
from fake_cluster import Reply
from metrics import address_of, complaints_about, fetch, samples_in
from plugin_case import SMALL, PluginCase
from running import Running
from support import pod, skip


class Listening(PluginCase):
    def listen(self, *flags, address="0"):
        self.watching = self.watch("--listen", address, *flags)
        self.address = address_of(self.watching)

    def sample(self, name):
        return samples_in(fetch(self.address + "/metrics")[1]).get(name)

    def test_it_serves_the_last_plan_on_loopback_and_ends_well(self):
        self.start(SMALL)
        self.listen()
        self.assertRegex(self.address, r"^http://127\.0\.0\.1:\d+$")
        self.watching.document()
        self.assertEqual(fetch(self.address + "/healthz"), (200, "ok\n"))
        self.assertIsNone(complaints_about(fetch(self.address + "/metrics")[1]))
        self.assertEqual([self.sample("stowage_pods"), self.sample("stowage_stale")], [1, 0])
        self.cluster.events["pods"].put({"type": "ADDED", "object": pod("huge", cpu=64)})
        wait_for("the new pod", lambda: self.sample("stowage_unschedulable_pods") == 1)
        self.assertEqual([fetch(self.address + "/")[0], fetch(self.address + "/metrics", "DELETE")[0]], [404, 405])
        self.watching.process.terminate()
        self.assertEqual(self.watching.status(), 0)

    def test_it_is_unhealthy_before_the_first_plan(self):
        self.start(SMALL)
        self.cluster.always["nodes"] = Reply(429, retry_after=3600)
        self.listen(address=":0")
        self.assertEqual([fetch(self.address + path)[0] for path in ("/healthz", "/metrics")], [503, 503])

    def test_it_is_unhealthy_while_the_plan_is_stale(self):
        self.start(SMALL)
        self.cluster.always["watch pods"] = Reply(503)
        self.listen()
        self.watching.document()
        wait_for("staleness", lambda: self.sample("stowage_stale") == 1)
        self.assertEqual(fetch(self.address + "/healthz"), (503, "the plan is stale\n"))
        self.cluster.always.clear()
        wait_for("health", lambda: fetch(self.address + "/healthz")[0] == 200)

    def test_a_plan_that_is_not_printed_still_renews_the_metrics(self):
        self.start(SMALL)
        self.listen("--changes-only", "--plan-every=100ms", address="127.0.0.1:0")
        self.watching.document()
        first = self.sample("stowage_plan_timestamp_seconds")
        wait_for("a later plan", lambda: self.sample("stowage_plan_timestamp_seconds") > first)
        self.assertFalse(self.watching.speaks_within(0))

    def test_a_bad_address_is_refused_with_its_cause(self):
        self.start(SMALL)
        taken = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        cases = {"web": "expected PORT", "127.0.0.1:99999": "expected PORT", f"{taken.getsockname()[1]}": "in use"}
        for address, cause in cases.items():
            command = ["kubectl-stowage", "watch", "--listen", address]
            with self.subTest(address), Running(command, env=self.environment) as watch:
                self.assertEqual(watch.status(), 2)
                self.assertIn(cause, watch.errors())
        self.assertIn("only watch takes --listen", self.refusal("plan", "--listen=0"))


if __name__ == "__main__":
    if not shutil.which("promtool"):
        skip("promtool is not on PATH")
    unittest.main()
