"""The plugin with a real kubectl: on a real API server, and behind a gateway."""

import http.client
import json
import os
import socket
import subprocess
import sys
import unittest
from contextlib import ExitStack, closing
from pathlib import Path

from control_plane import control_plane, missing_programs, path_of, wait_for
from live_cluster import AS_STOWAGE, grant_shipped_role, install_plugin, real_budget
from plugin_case import SMALL, PluginCase, is_stale, next_plan
from running import Running
from support import NOW, ROOT, STOWAGE, node, pod, skip

ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount"
PLAN = ("-o", "json", "--now", NOW)
plane = None


def setUpModule():
    global plane
    stack = ExitStack()
    unittest.addModuleCleanup(stack.close)
    plane = stack.enter_context(control_plane(only_api_server=True))
    install_plugin(plane)
    grant_shipped_role(plane)
    plane.create(
        {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "default", "namespace": "default"}}
    )
    plane.create_all(
        [node("n1"), node("n2"), pod("default/web", "n1"), pod("default/old", "n2"), real_budget("default/web", {})]
    )


def fresh_plan():
    return json.loads(plane.kubectl("stowage", "plan", *PLAN).stdout)


class OnARealServer(unittest.TestCase):
    def test_watch_outlives_a_restart_and_a_compaction_and_then_gives_the_plan_of_a_fresh_run(self):
        command = ["kubectl", "stowage", "watch", *PLAN, "--quiet-time=50ms", *AS_STOWAGE]
        watch = self.enterContext(Running(command, env=plane.environment))
        first = watch.document()
        self.assertEqual(first, fresh_plan())
        plane.create(pod("default/before"))
        next_plan(watch, lambda plan: plan["summary"]["pods"] == 3)

        with plane.api_server_away():
            self.assertEqual(next_plan(watch, is_stale)["summary"]["pods"], 3)
            plane.etcd("deleterange", key=b"/registry/pods/default/old")
            plane.etcd("deleterange", key=b"/registry/minions/n2")
            self.enterContext(plane.stored([node("n3", cpu=16)]))
            plane.etcd("compaction", revision=plane.etcd("range", key=b"x")["header"]["revision"], physical=True)
        recovered = next_plan(watch, lambda plan: not is_stale(plan))
        self.assertEqual((recovered, recovered["summary"]["pods"]), (fresh_plan(), 2))

        plane.request("DELETE", path_of(pod("default/before")))
        self.assertEqual(next_plan(watch, lambda plan: plan["summary"]["pods"] == 1), fresh_plan())
        watch.process.terminate()
        self.assertEqual(watch.status(), 0)
        self.assertRegex(watch.errors(), r"\A(kubectl stowage: warning: the plan is stale: .*\n)+\Z")

    def test_the_flags_of_the_connection_need_no_kubeconfig(self):
        flags = ["--kubeconfig", os.devnull, "-s", plane.address, "--request-timeout=1m", "--disable-compression"]
        flags += ["--certificate-authority", str(plane.directory / "pki" / "apiserver.crt")]
        self.assertEqual(
            json.loads(plane.kubectl("stowage", "plan", *PLAN, *flags, "--token", plane.token).stdout), fresh_plan()
        )
        refused = plane.kubectl("stowage", "plan", *flags, "--token=wrong", check=False)
        self.assertEqual(refused.returncode, 2)
        self.assertIn("cannot list pods, so nothing is planned: Unauthorized", refused.stderr)

    def test_allow_missing_serves_a_narrow_role(self):
        plane.kubectl("create", "clusterrole", "narrow", "--verb=list", "--resource=pods,nodes")
        plane.kubectl("create", "clusterrolebinding", "narrow", "--clusterrole=narrow", "--user=narrow")
        wait_for("the role", lambda: not plane.kubectl("get", "nodes", "--as=narrow", check=False).returncode)
        refused = plane.kubectl("stowage", "plan", "--as=narrow", check=False)
        self.assertRegex(
            refused.stderr, r'cannot list namespaces, .*, volumeattachments, so .* is forbidden: User "narrow"'
        )
        missing = (
            "ns,rc,pv,pvc,ds,deploy,rs,sts,jobs,pdb,pc,sc,csinodes,csidrivers,csistoragecapacities,volumeattachments"
        )
        plan = json.loads(plane.kubectl("stowage", "plan", *PLAN, "--as=narrow", "--allow-missing", missing).stdout)
        self.assertEqual(sum("you may not list" in each for each in plan["warnings"]), len(missing.split(",")))

    def test_in_a_pod_it_uses_the_service_account_and_no_kubectl(self):
        token = plane.kubectl("create", "token", "stowage", "-n", "stowage").stdout
        host, port = plane.address.removeprefix("https://").split(":")
        script = f"""mount -t tmpfs tmpfs /var/run && mkdir -p {ACCOUNT} && cp "$0" {ACCOUNT}/ca.crt &&
            cat >{ACCOUNT}/token && PATH= exec "$@" """

        def in_pod(certificate):
            command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, plane.directory / certificate]
            command += [Path(STOWAGE).with_name("kubectl-stowage"), "plan", *PLAN, "--request-timeout=60"]
            environment = {"PATH": os.environ["PATH"], "KUBERNETES_SERVICE_HOST": host, "KUBERNETES_SERVICE_PORT": port}
            return subprocess.run(command, env=environment, input=token, capture_output=True, text=True, check=False)

        process = in_pod("pki/apiserver.crt")
        self.assertEqual(process.stderr, "")
        self.assertEqual(json.loads(process.stdout), fresh_plan())
        openssl = "openssl req -x509 -new -subj /CN=other -key sa.key -out other.crt"
        subprocess.run(openssl.split(), cwd=plane.directory, check=True)
        self.assertRegex(in_pod("other.crt").stderr, "cannot list pods, .*certificate")


class Benchmark(unittest.TestCase):
    def test_it_gives_the_ratio_to_curl(self):
        command = [sys.executable, ROOT / "bench" / "live.py", Path(STOWAGE).parent, "--pods=160", "--turns=1"]
        self.assertRegex(
            subprocess.check_output(command, text=True), r"160 Pods\ncurl.* 1.00x\nkubectl stowage fit.*x\n"
        )


class BehindAGateway(PluginCase):
    def setUp(self):
        self.start(SMALL, prefix="/k8s/clusters/c-1")
        self.environment = plane.environment | {"TMPDIR": str(self.scratch), "KUBECONFIG": os.devnull}
        self.server = f"--server=http://127.0.0.1:{self.cluster.server_port}{self.cluster.prefix}"

    def test_the_path_of_the_server_is_kept(self):
        self.assertEqual(self.plan(self.server)["summary"]["pods"], 1)

    def test_nothing_but_get_passes_the_proxy(self):
        self.watch(self.server).document()
        for method in "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS":
            with closing(http.client.HTTPConnection("localhost")) as connection:
                connection.sock = socket.socket(socket.AF_UNIX)
                connection.sock.connect(str(next(self.scratch.glob("*/*"))))
                connection.request(method, "/api/v1/pods", headers={"Accept": "application/json"})
                self.assertEqual(connection.getresponse().status, 200 if method == "GET" else 403)
        self.assertEqual(self.cluster.methods, {"GET"})


if __name__ == "__main__":
    if missing := missing_programs():
        skip(f"not on PATH: {', '.join(missing)}")
    unittest.main()
