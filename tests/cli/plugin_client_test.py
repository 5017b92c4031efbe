"""How the plugin bears with an API server that fails, and how it ends its proxy."""

import os
import signal
import subprocess
import unittest
from contextlib import suppress
from pathlib import Path

from control_plane import wait_for
from fake_cluster import CUT, SILENCE, TOKEN, USUAL, Reply, status
from plugin_case import MANY, SMALL, PluginCase, is_stale, next_plan
from support import NOW, as_lines, budget, node, pod, run

EXPIRED = {"type": "ERROR", "object": status(410, "too old resource version")}
POOL = {
    "apiVersion": "karpenter.sh/v1",
    "kind": "NodePool",
    "metadata": {"name": "x"},
    "spec": {"template": {"spec": {}}},
}


def event(type_, obj, version):
    return {"type": type_, "object": obj | {"metadata": obj["metadata"] | {"resourceVersion": version}}}


def with_pods(count):
    return lambda plan: plan["summary"]["pods"] == count and not is_stale(plan)


class Listing(PluginCase):
    def pages(self):
        return [each.query.get("continue", "").removeprefix(TOKEN) for each in self.cluster.asked("pods")]

    def test_a_page_that_is_cut_off_is_asked_for_again(self):
        for speaks_protobuf in True, False:
            self.start(MANY, speaks_protobuf=speaks_protobuf)
            self.cluster.cues["pods"].extend([CUT, USUAL, CUT, USUAL, CUT])
            self.assertEqual(self.plugin("pack").stdout, run("pack", stdin=MANY).stdout)
            self.assertEqual(self.pages(), ["", "", "100", "100", "200", "200"])

    def test_after_an_expired_token_all_is_listed_anew_and_in_one_page(self):
        self.start(MANY)
        self.cluster.cues["pods"].extend([USUAL, Reply(410, retry_after=1)])
        watch = self.watch()
        wait_for("the other kinds", lambda: self.cluster.asked("watch nodes"))
        self.cluster.objects = [node("n2"), *MANY[51:]]
        self.assertEqual(watch.document()["summary"]["pods"], 200)
        self.assertEqual(self.pages(), ["", "100", ""])
        self.assertEqual(len(self.cluster.asked("nodes")), 2)

    def test_it_waits_as_long_as_the_server_asks(self):
        self.start(SMALL)
        self.cluster.cues["nodes"].extend([Reply(429, retry_after=1), Reply(429), Reply(503, retry_after=2)])
        self.assertEqual(self.plan()["summary"]["nodes"], 1)
        times = [each.time for each in self.cluster.asked("nodes")]
        self.assertGreaterEqual(times[1] - times[0], 1)
        self.assertGreaterEqual(times[3] - times[2], 2)

    def test_what_is_no_list_is_not_an_empty_one(self):
        for body in b"", b"{}", b"<html>\n", b'{"kind": "PodDisruptionBudgetList", "items": [', as_lines([status(500)]):
            with self.subTest(body):
                self.start(SMALL)
                self.cluster.always["poddisruptionbudgets"] = Reply(200, body)
                self.assertIn("cannot list poddisruptionbudgets,", self.refusal("plan"))

    def test_a_bad_object_is_named(self):
        self.start([node("n1"), pod("web", cpu="lots")])
        self.assertRegex(self.refusal("plan"), r"pods: byte \d+: Pod default/web: spec.containers\[0\].*lots")

    def test_request_timeout_bounds_a_listing(self):
        self.start(SMALL)
        self.cluster.always["nodes"] = SILENCE
        self.assertRegex(self.refusal("plan", "--request-timeout=500ms"), "cannot list .* timed out")


class Watching(PluginCase):
    def begin(self, objects, *arguments, **options):
        self.start(objects, **options)
        watch = self.watch(*arguments)
        watch.document()
        return watch

    def send(self, name, *events):
        for each in events:
            self.cluster.events[name].put(each)

    def versions_watched(self, name, count):
        wait_for("the watches", lambda: len(self.cluster.asked(f"watch {name}")) >= count)
        return [each.query["resourceVersion"] for each in self.cluster.asked(f"watch {name}")]

    def test_a_watch_that_ends_goes_on_from_its_last_event_or_bookmark(self):
        for speaks_protobuf in True, False:
            watch = self.begin(SMALL, speaks_protobuf=speaks_protobuf)
            self.send("pods", event("ADDED", pod("new"), "4800"), None)
            self.assertEqual(watch.document()["summary"]["pods"], 2)
            self.send("pods", event("BOOKMARK", {"apiVersion": "v1", "kind": "Pod", "metadata": {}}, "4900"), None)
            self.assertEqual(self.versions_watched("pods", 3), ["4711", "4800", "4900"])
            self.send("pods", event("DELETED", pod("web"), "5000"))
            self.assertEqual(watch.document()["summary"]["pods"], 1)
            self.assertEqual(len(self.cluster.asked("pods")), 1)
            self.assertEqual(self.cluster.asked("watch pods")[0].query["allowWatchBookmarks"], "true")

    def test_half_an_event_is_dropped(self):
        watch = self.begin(SMALL, speaks_protobuf=False)
        self.send("pods", as_lines([event("ADDED", pod("lost"), "4800")])[:-20], None)
        self.send("pods", event("ADDED", pod("new"), "4800"))
        self.assertEqual(watch.document()["summary"]["pods"], 2)
        self.assertEqual(self.versions_watched("pods", 2), ["4711", "4711"])

    def test_after_410_one_kind_is_listed_again_and_what_vanished_goes(self):
        for speaks_protobuf in True, False:
            watch = self.begin(MANY, "--now", NOW, speaks_protobuf=speaks_protobuf)
            self.cluster.objects, self.cluster.version = [*MANY[:200], pod("new")], "6000"
            self.send("pods", EXPIRED, None)
            self.assertEqual(next_plan(watch, lambda plan: not is_stale(plan)), self.plan("--now", NOW))
            self.assertEqual(self.versions_watched("pods", 2), ["4711", "6000"])
            self.assertEqual(len(self.cluster.asked("nodes")), 2)  # once for the watch, and once for the plan

    def test_a_watch_that_is_refused_lists_again_only_if_its_version_is_at_fault(self):
        for code, listings in (410, 2), (504, 2), (429, 1), (500, 1), (401, 1):
            with self.subTest(code):
                self.start(SMALL)
                self.cluster.cues["watch pods"].append(Reply(code))
                self.watch()
                self.versions_watched("pods", 2)
                self.assertEqual(len(self.cluster.asked("pods")), listings)

    def test_the_objects_of_an_input_outlast_a_new_listing(self):
        self.start([*SMALL, pod("both")])
        (self.folder / "more.json").write_bytes(as_lines([pod("mine"), pod("both")]))
        watch = self.watch(self.folder / "more.json")
        self.assertEqual(watch.document()["summary"]["pods"], 3)
        self.cluster.objects = SMALL[:1]
        self.send("pods", EXPIRED, None)
        next_plan(watch, with_pods(2))

    def test_an_input_on_a_pipe_is_followed_too(self):
        watch = self.begin(SMALL, "-")
        watch.send([pod("mine")])
        self.assertEqual(watch.document()["summary"]["pods"], 2)

    def test_a_plan_is_stale_while_a_kind_is_behind_and_the_tries_thin_out(self):
        watch = self.begin([*SMALL, budget("web", {}, 0)])
        self.cluster.always.update({"watch pods": Reply(403), "pods": Reply(403)})
        self.send("pods", EXPIRED, None)
        stale = next_plan(watch, is_stale)
        self.assertEqual(stale["summary"]["pods"], 1)
        self.assertRegex(stale["warnings"][-1], r"changes to pods are not known since 2\S+Z: too old resource version")
        wait_for("the tries", lambda: len(self.cluster.asked("pods")) >= 5)
        self.cluster.objects.append(pod("new"))
        self.cluster.always.clear()
        times = [each.time for each in self.cluster.asked("pods")]
        self.assertGreaterEqual(times[4] - times[3], 2)
        next_plan(watch, with_pods(2))

    def test_a_pause_ends_once_another_kind_gets_through_unless_the_server_asked_for_it(self):
        self.start(SMALL)
        self.cluster.cues["watch nodes"].append(Reply(503, retry_after=3600))
        self.cluster.always["watch pods"] = Reply(503)
        self.watch()
        self.versions_watched("pods", 6)  # the next pause is 8 s or more
        self.cluster.cues["watch jobs"].append(Reply(503))
        self.send("jobs", None)
        self.versions_watched("pods", 7)
        asked = self.cluster.asked("watch pods")
        self.assertLess(asked[6].time - asked[5].time, 8)
        self.assertEqual(len(self.cluster.asked("watch nodes")), 1)

    def test_a_kind_that_vanishes_is_warned_of_and_sought_again(self):
        watch = self.begin([*SMALL, POOL], "--now", NOW)
        first = self.plan("--now", NOW)
        self.cluster.served.remove((POOL["apiVersion"], "NodePool"))
        self.send("nodepools", None)
        next_plan(watch, lambda plan: "the server has no nodepools" in str(plan["warnings"]))
        self.cluster.always["nodepools"] = Reply(500)
        self.cluster.served.add((POOL["apiVersion"], "NodePool"))
        next_plan(watch, is_stale)
        self.cluster.always.clear()
        next_plan(watch, lambda plan: plan == first)

    def test_memory_is_shed_with_no_object_lost(self):
        watch = self.begin(MANY, "--now", NOW)
        for index in range(3000):
            passing = pod(f"{index}-{'x' * 3000}")
            self.send("pods", event("ADDED", passing, "1"), event("DELETED", passing, "2"))
        self.cluster.objects.extend([pod("last"), pod("very-last"), node("n2")])
        self.send("pods", event("ADDED", pod("last"), "3"), event("ADDED", pod("very-last"), "4"))
        next_plan(watch, with_pods(252))
        self.send("nodes", event("ADDED", node("n2"), "5"))
        self.assertEqual(watch.document(), self.plan("--now", NOW))

    def test_it_leaves_out_the_services_that_it_may_not_list(self):
        self.start(SMALL)
        self.cluster.always["services"] = Reply(403)
        watch = self.watch()
        self.assertEqual(watch.document()["summary"]["pods"], 1)
        watch.process.send_signal(signal.SIGTERM)
        self.assertEqual(watch.status(), 0)
        self.assertEqual(watch.errors().count("you may not list services"), 1)
        self.assertEqual(self.cluster.asked("watch services"), [])

    def test_it_ends_when_its_role_does_not_allow_watching(self):
        self.start(SMALL)
        self.cluster.always["watch poddisruptionbudgets"] = Reply(403)
        watch = self.watch()
        self.assertEqual(watch.status(), 2)
        self.assertIn("cannot watch poddisruptionbudgets: refused with 403", watch.errors())

    def test_it_ends_when_its_output_is_closed(self):
        watch = self.begin(SMALL)
        watch.process.stdout.close()
        self.assertEqual(watch.status(), 0)


def is_running(pid):
    with suppress(FileNotFoundError, ProcessLookupError):
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    return False


class Proxy(PluginCase):
    def assert_gone(self):
        (call,) = self.cluster.kubectl_calls()
        wait_for("the proxy's end", lambda: not is_running(call["pid"]) and not list(self.scratch.iterdir()), 30, 0.02)

    def test_its_socket_is_private_and_the_only_file(self):
        self.start(SMALL)
        self.watch().document()
        folder, socket = self.scratch.rglob("*")
        self.assertEqual((folder.stat().st_mode & 0o777, socket.is_socket()), (0o700, True))

    def test_it_ends_with_the_plugin_however_that_ends(self):
        for ending, expected in ("SIGINT", 0), ("SIGTERM", 0), ("SIGHUP", -1), ("SIGKILL", -9):
            with self.subTest(ending):
                self.start(SMALL)
                watch = self.watch()
                watch.document()
                watch.process.send_signal(signal.Signals[ending])
                self.assertEqual(watch.status(), expected)
                self.assert_gone()

    def test_it_ends_when_a_listing_is_interrupted(self):
        self.start(SMALL)
        self.cluster.always["nodes"] = SILENCE
        with subprocess.Popen(["kubectl-stowage", "plan"], env=self.environment) as process:
            wait_for("the listing", lambda: self.cluster.asked("nodes"))
            process.terminate()
        self.assert_gone()

    def use_kubectl(self, script):
        kubectl = self.cluster.folder / "bin" / "kubectl"
        fake = kubectl.readlink()
        kubectl.unlink()
        kubectl.write_text(f"#!/bin/sh\nfake={fake}\n{script}\n")
        kubectl.chmod(0o700)

    def test_it_ends_behind_a_wrapper_whose_prompt_is_shown(self):
        self.start(SMALL)
        self.use_kubectl('printf "Code: "; sleep 0.3; "$fake" "$@"; exit')
        self.assertRegex(self.plugin("fit").stderr, b"^Code: ")
        self.assert_gone()

    def test_a_kubectl_that_fails_is_heard(self):
        self.start(SMALL)
        self.use_kubectl("echo 'error: no such context' >&2; exit 1")
        self.assertRegex(self.refusal("watch"), "^error: no such context\n.*proxy did not start")

    def test_a_kubectl_that_is_missing_is_named(self):
        self.start(SMALL)
        self.environment["PATH"] = self.environment["PATH"].split(":")[1]
        self.assertIn("kubectl is not on PATH", self.refusal("plan"))

    def test_watch_fails_if_the_proxy_dies(self):
        self.start(SMALL)
        watch = self.watch()
        watch.document()
        os.kill(self.cluster.kubectl_calls()[0]["pid"], signal.SIGKILL)
        self.assertEqual(watch.status(), 2)
        self.assertIn("proxy has ended", watch.errors())
        self.assert_gone()


if __name__ == "__main__":
    unittest.main()
