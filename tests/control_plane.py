"""A real Kubernetes control plane on loopback, with no kubelet, for as long as a `with` block lasts."""

import http.client
import json
import os
import re
import shutil
import socket
import ssl
import subprocess
import threading
import time
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

Json = dict[str, Any]
Result = TypeVar("Result")

SCRIPT = Path(__file__).resolve().parent / "control-plane.sh"
PROGRAMS = ("etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubectl", "openssl", "curl", "ps")
ETCD_NAMES = {"nodes": "minions", "replicationcontrollers": "controllers", "services": "services/specs"}
LONGEST_IDLE_SECONDS = 30  # the servers drop a connection after 90


def missing_programs() -> list[str]:
    return [name for name in PROGRAMS if not shutil.which(name)]


def wait_for(what: str, attempt: Callable[[], Result], seconds: float = 120, pause: float = 0.2) -> Result:
    deadline = time.monotonic() + seconds
    while not (result := attempt()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds:g} s for {what}")
        time.sleep(pause)
    return result


def plural(kind: str) -> str:
    name = kind.lower()
    return name[:-1] + "ies" if name.endswith("y") else name + "es" if name.endswith("s") else name + "s"


def collection_of(obj: Json) -> str:
    version, namespace = obj["apiVersion"], obj["metadata"].get("namespace")
    scope = f"/namespaces/{namespace}" if namespace else ""
    return f"/{'apis' if '/' in version else 'api'}/{version}{scope}/{plural(obj['kind'])}"


def path_of(obj: Json) -> str:
    return f"{collection_of(obj)}/{obj['metadata']['name']}"


def etcd_key_of(obj: Json) -> bytes:
    name, metadata = plural(obj["kind"]), obj["metadata"]
    return "/".join(
        filter(None, ["/registry", ETCD_NAMES.get(name, name), metadata.get("namespace"), metadata["name"]])
    ).encode()


class Refused(Exception):
    def __init__(self, status: int, text: str) -> None:
        super().__init__(f"{status}: {text}")
        self.status = status


class ControlPlane:
    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.kubeconfig = directory / "kubeconfig"
        self._ports = {name: int(port) for name, port in re.findall(r"(\w+)=(\d+)", (directory / "ports").read_text())}
        self.token = (directory / "tokens.csv").read_text().split(",")[0]
        self.address = f"https://127.0.0.1:{self._ports['api']}"
        self._connections: dict[tuple[str, int], http.client.HTTPSConnection] = {}  # by component and thread
        self._last_used: dict[tuple[str, int], float] = {}
        # Whatever runs in this environment knows of this cluster and of no other.
        inherited = {key: value for key, value in os.environ.items() if not re.match("KUBE|.*_proxy$", key, re.I)}
        self.environment = inherited | {"KUBECONFIG": str(self.kubeconfig), "HOME": str(directory)}

    def request(self, method: str, path: str, body: Json | None = None) -> Json:
        return dict(json.loads(self.exchange(method, path, body)))

    def exchange(self, method: str, path: str, body: Json | None = None, accept: str = "application/json") -> bytes:
        connection = self._connection("api", "apiserver.crt")
        content_type = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": content_type, "Accept": accept}
        connection.request(method, path, json.dumps(body) if body else None, headers)
        response = connection.getresponse()
        data = response.read()
        if response.status >= 300:
            raise Refused(response.status, data.decode(errors="replace"))
        return data

    def etcd(self, call: str, **fields: Any) -> Json:
        """A call of etcd's own, such as "put". Bytes go as base64."""
        with closing(http.client.HTTPConnection("127.0.0.1", self._ports["etcd"], timeout=60)) as connection:
            connection.request("POST", f"/v3/kv/{call}", json.dumps(fields, default=lambda x: b64encode(x).decode()))
            response = connection.getresponse()
            if response.status >= 300:
                raise Refused(response.status, response.read().decode())
            return dict(json.load(response))

    @contextmanager
    def stored(self, objects: list[Json]) -> Iterator[None]:
        """Keeps them in etcd meanwhile, past validation and admission, so that they have their status and times."""
        for each in objects:
            self.etcd("put", key=etcd_key_of(each), value=json.dumps(each).encode())
        try:
            yield
        finally:
            for each in objects:
                self.etcd("deleterange", key=etcd_key_of(each))

    @contextmanager
    def api_server_away(self) -> Iterator[None]:
        subprocess.run([SCRIPT, "away", self.directory], check=True)
        self.close()
        try:
            yield
        finally:
            subprocess.run([SCRIPT, "back", self.directory], check=True)

    def items(self, path: str) -> list[Json]:
        return list(self.request("GET", path)["items"])

    @contextmanager
    def watch(self, path: str) -> Iterator[Iterator[Json]]:
        """The collection's objects as events, then its changes. Another thread may read them until the block ends."""

        def events() -> Iterator[Json]:
            with closing(response), suppress(http.client.IncompleteRead, OSError):
                yield from (json.loads(line) for line in response if line.endswith(b"\n"))

        connection = self._connect("api", "apiserver.crt")
        connection.request(
            "GET", f"{path}?watch=true&resourceVersion=0", headers={"Authorization": f"Bearer {self.token}"}
        )
        with socket.socket(fileno=os.dup(connection.sock.fileno())) as wire:
            response = connection.getresponse()
            if response.status >= 300:
                raise Refused(response.status, response.read().decode())
            try:
                yield events()
            finally:
                wire.shutdown(socket.SHUT_RDWR)
                connection.sock.close()

    def create(self, obj: Json) -> None:
        """Does the kubelet's part too: a Node loses the taint that admission gives it."""
        self.request("POST", collection_of(obj), obj)
        if obj["kind"] == "Node":
            self.request("PATCH", path_of(obj), {"spec": {"taints": obj["spec"].get("taints")}})

    def create_all(self, objects: Iterable[Json]) -> None:
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(self.create, objects))

    def create_namespaces(self, names: Iterable[str]) -> None:
        """Returns when they take pods."""
        new = set(names) - {each["metadata"]["name"] for each in self.items("/api/v1/namespaces")}
        self.create_all({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}} for name in new)
        for name in new:
            wait_for(f"the service account of {name}", lambda: self.items(f"/api/v1/namespaces/{name}/serviceaccounts"))

    def kubectl(self, *arguments: str, check: bool = True) -> subprocess.CompletedProcess[str]:
        command = ["kubectl", *arguments]
        process = subprocess.run(
            command, env=self.environment, capture_output=True, text=True, timeout=300, check=False
        )
        if check and process.returncode != 0:
            raise RuntimeError(f"{' '.join(command)}: exit status {process.returncode}\n{process.stderr}")
        return process

    def scheduler_metrics(self) -> str:
        connection = self._connection("scheduler", "kube-scheduler.crt")
        connection.request("GET", "/metrics")
        return connection.getresponse().read().decode()

    def manager_metrics(self) -> str:
        connection = self._connection("manager", "kube-controller-manager.crt")
        connection.request("GET", "/metrics")
        return connection.getresponse().read().decode()

    def retry_pending_pods(self) -> None:
        """Restarts the scheduler, whose metrics begin again at zero."""
        subprocess.run([SCRIPT, "retry", self.directory], check=True)
        for (component, _), connection in self._connections.items():
            if component == "scheduler":
                connection.close()

    def close(self) -> None:
        for connection in self._connections.values():
            connection.close()

    def _connect(self, component: str, certificate: str) -> http.client.HTTPSConnection:
        context = ssl.create_default_context(cafile=self.directory / "pki" / certificate)
        return http.client.HTTPSConnection("127.0.0.1", self._ports[component], timeout=300, context=context)

    def _connection(self, component: str, certificate: str) -> http.client.HTTPSConnection:
        key = (component, threading.get_ident())
        if key not in self._connections:
            self._connections[key] = self._connect(component, certificate)
        if time.monotonic() - self._last_used.get(key, 0) > LONGEST_IDLE_SECONDS:
            self._connections[key].close()  # it opens again by itself
        self._last_used[key] = time.monotonic()
        return self._connections[key]


@contextmanager
def control_plane(without: Iterable[str] = (), only_api_server: bool = False) -> Iterator[ControlPlane]:
    """`without` names controllers that stay off."""
    controllers = ",".join(filter(None, [os.environ.get("CONTROLLERS"), *(f"-{name}" for name in without)]))
    environment = {**os.environ, "CONTROLLERS": controllers, "ONLY_API_SERVER": "yes" * only_api_server}
    with TemporaryDirectory() as directory:
        try:
            subprocess.run([SCRIPT, "up", directory], env=environment, stdout=subprocess.DEVNULL, check=True)
            with closing(ControlPlane(Path(directory).resolve())) as plane:
                yield plane
        finally:
            subprocess.run([SCRIPT, "down", directory], check=True)
