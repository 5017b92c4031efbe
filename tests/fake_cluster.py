"""An API server on loopback that serves some objects in pages, and misbehaves on cue; and a kubectl that knows it."""

import json
import os
import queue
import re
import threading
import time
from collections import defaultdict, deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, urlparse

import protobuf
from control_plane import plural
from support import ROOT, STOWAGE

KINDS = """CSIDriver CSINode CSIStorageCapacity DaemonSet Deployment HorizontalPodAutoscaler Job LimitRange Namespace
    Node PersistentVolume PersistentVolumeClaim Pod PodDisruptionBudget PriorityClass ReplicaSet ReplicationController
    ResourceQuota RuntimeClass Service StatefulSet StorageClass VolumeAttachment ConfigMap PodTemplate""".split()
# These are served where the cluster has one.
CUSTOM_KINDS = """DeviceClass DeviceTaintRule MachineDeployment MachineSet NodeClaim NodePool PodGroup
    ProvisioningRequest ResourceClaim ResourceClaimTemplate ResourceSlice VerticalPodAutoscaler""".split()
PAGE_SIZE = 100
TOKEN = "from+/="  # it must be escaped


def name_of(group, resource):
    """As the plugin names a collection."""
    return f"{resource}.{group}" if resource == "podgroups" else resource


def collection_of(each):
    return name_of(each["apiVersion"].rpartition("/")[0], plural(each["kind"]))


def status(code, message="no"):
    return {"apiVersion": "v1", "kind": "Status", "status": "Failure", "message": message, "code": code}


class Reply(NamedTuple):
    code: int
    body: bytes | None = None  # by default a Status
    retry_after: int = 0


CUT = "half of the usual reply"
SILENCE = "no reply"
USUAL = "the usual reply"


class Request(NamedTuple):
    what: str  # a collection's name, or a path of discovery; a watch has "watch " before it
    path: str
    query: dict
    headers: dict
    time: float


class Handler(BaseHTTPRequestHandler):
    def log_request(self, *_):
        self.server.methods.add(self.command)

    def log_message(self, *_):
        pass

    def send(self, code, body, **headers):
        self.send_response(code)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def encoded(self, value):
        obj = value.get("object", value)
        is_known = (obj.get("apiVersion"), obj.get("kind", "").removesuffix("List")) in protobuf.KINDS
        if self.server.speaks_protobuf and is_known and protobuf.MEDIA_TYPE in self.headers["Accept"]:
            return protobuf.encode(value)
        return json.dumps(value, sort_keys=True, default=str).encode() + b"\n"

    def stream(self, events):
        self.send(200, b"")
        while event := events.get():
            self.wfile.write(event if isinstance(event, bytes) else self.encoded(event))

    def answer(self, request):
        cluster = self.server
        cue = cluster.cues[request.what].popleft() if cluster.cues[request.what] else cluster.always[request.what]
        usual = cluster.usual_reply(request)
        cue = Reply(404) if cue == USUAL and not usual else cue
        if isinstance(cue, Reply):
            body = self.encoded(status(cue.code, f"refused with {cue.code}")) if cue.body is None else cue.body
            self.send(cue.code, body, **({"Retry_After": cue.retry_after} if cue.retry_after else {}))
        elif cue == SILENCE:
            self.rfile.read()
        elif "watch" in request.query:
            self.stream(cluster.events[request.what.removeprefix("watch ")])
        else:
            body = self.encoded(usual)
            self.send(200, body[: len(body) // 2] if cue == CUT else body, Content_Length=len(body))

    def do_GET(self):
        url = urlparse(self.path)
        path, query = url.path.removeprefix(self.server.prefix), dict(parse_qsl(url.query))
        found = re.fullmatch(r"/(?:api|apis/([^/]+))/v\w+/(\w+)", path)
        what = "watch " * ("watch" in query) + (name_of(*found.groups()) if found else path)
        request = Request(what, url.path, query, dict(self.headers), time.monotonic())
        self.server.requests.append(request)
        with suppress(OSError):
            self.answer(request)


class FakeCluster(ThreadingHTTPServer):
    """Use it in a `with`. `cues` has the next replies to each sort of request, and `always` those after them. A watch
    sends what is put in `events`, until a None."""

    request_queue_size = 128

    def __init__(self, folder, objects, speaks_protobuf=True, prefix=""):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder, self.objects, self.speaks_protobuf, self.prefix = folder, list(objects), speaks_protobuf, prefix
        self.version, self.requests, self.methods = "4711", [], set()
        self.cues, self.always, self.events = defaultdict(deque), defaultdict(lambda: USUAL), defaultdict(queue.Queue)
        self.served = {(version, kind) for version, kind in protobuf.KINDS if kind in KINDS and "/v2" not in version}
        self.served |= {(each["apiVersion"], each["kind"]) for each in objects if each["kind"] in CUSTOM_KINDS}
        (folder / "bin").mkdir(parents=True)
        (folder / "bin" / "kubectl").symlink_to(ROOT / "tests" / "fake_kubectl.py")
        (folder / "port").write_text(str(self.server_port))
        (folder / "everything").write_text(json.dumps({"apiVersion": "v1", "items": objects, "kind": "List"}))
        path = os.pathsep.join([str(folder / "bin"), str(Path(STOWAGE).parent), os.environ["PATH"]])
        self.environment = {**os.environ, "PATH": path, "FAKE_CLUSTER": str(folder), "KUBECONFIG": os.devnull}
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def asked(self, what):
        return [each for each in self.requests if each.what == what]

    def kubectl_calls(self):
        log = self.folder / "calls"
        return list(map(json.loads, log.read_text().splitlines())) if log.exists() else []

    def groups(self):
        """Each prefers a version that has none of these kinds, as OpenShift's does."""
        versions = defaultdict(list)
        for version in sorted({version for version, _ in self.served if "/" in version}):
            versions[version.partition("/")[0]].append(version)
        listed = [[f"{group}/v9", *each] for group, each in versions.items()]
        return {"groups": [{"versions": [{"groupVersion": version} for version in each]} for each in listed]}

    def page(self, version, kind, query):
        group = version.rpartition("/")[0]
        items = [each for each in self.objects if each["kind"] == kind and each["apiVersion"].startswith(group)]
        if "fieldSelector" in query:
            items = [each for each in items if query["fieldSelector"] == f"metadata.name={each['metadata']['name']}"]
        if kind not in CUSTOM_KINDS:
            items = [{key: each[key] for key in each.keys() - {"apiVersion", "kind"}} for each in items]
        start = int(query.get("continue", TOKEN + "0").removeprefix(TOKEN))
        end = start + PAGE_SIZE if int(query.get("limit", 0)) else len(items)
        metadata = {"resourceVersion": self.version, **({"continue": f"{TOKEN}{end}"} if end < len(items) else {})}
        return {"kind": f"{kind}List", "apiVersion": version, "metadata": metadata, "items": items[start:end]}

    def usual_reply(self, request):
        if not request.path.startswith(self.prefix):
            return None
        path = re.sub("^/apis?/?", "", request.path.removeprefix(self.prefix))
        for version, kind in self.served:
            if path == f"{version}/{plural(kind)}":
                return self.page(version, kind, request.query)
        if re.fullmatch(r"[^/]+/v\w+", path):
            return {"resources": [{"name": plural(kind)} for version, kind in self.served if version == path]}
        return None if path else self.groups()
