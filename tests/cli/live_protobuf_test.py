"""The table of field numbers, held against a real API server. Objects go straight to its etcd, past validation."""

import itertools
import time
import unittest
from contextlib import ExitStack

import protobuf
from control_plane import control_plane, missing_programs, path_of, plural
from protobuf import KINDS, MEDIA_TYPE, MESSAGES
from protobuf_clusters import served_objects
from support import NOW, pod, run, skip

# What Kubernetes 1.34 has no longer, or not yet.
UNTRIED = """claim_source.resourceClaimName claim_source.resourceClaimTemplateName cluster_trust_bundle_projection.user
    config_map_source.defaultUser downward_api_source.defaultUser downward_api_volume_file.user empty_dir_source.mode
    eviction_responder.name eviction_responder.priority grpc_action.mode http_get_action.protocol key_to_path.user
    node_status.declaredFeatures pod_certificate_projection.user pod_certificate_projection.userAnnotations
    pod_resource_claim.source pod_scheduling_group.podGroupName pod_spec.evictionResponders pod_spec.schedulingGroup
    pod_spec.workloadRef pod_status.allocatedResources pod_status.resources projected_source.defaultUser
    secret_source.defaultUser service_account_token_projection.user volume_mount.bindMountOptions
    workload_reference.name workload_reference.podGroup workload_reference.podGroupReplicaKey""".split()
WRAPPINGS = ("list", "list_meta", "event", "status")
plane = None


def setUpModule():
    global plane
    stack = ExitStack()
    unittest.addModuleCleanup(stack.close)
    plane = stack.enter_context(control_plane(only_api_server=True))


def prefix_of(version):
    return f"/{'apis' if '/' in version else 'api'}/{version}"


class Filler:
    """Gives every field of the server's own schema a value, and no two the same."""

    def __init__(self, version):
        document = plane.request("GET", f"/openapi/v3{prefix_of(version)}")
        self.schemas, self.paths = document["components"]["schemas"], document["paths"]
        self.version, self.numbers, self.truths = version, itertools.count(1), None

    def value(self, schema):
        name = schema.get("allOf", [schema])[0].get("$ref", "").rpartition("/")[2]
        schema, number = self.schemas.get(name, schema), next(self.numbers)
        if name.endswith((".Quantity", ".IntOrString")):
            return f"{number}%" if name.endswith("String") and number % 2 else str(number % 999 + 1)
        if schema.get("format") == "date-time":
            return f"{2000 + number}-01-02T03:04:05Z"
        match schema["type"]:
            case "object" if "additionalProperties" in schema:
                return {f"key{number}": self.value(schema["additionalProperties"])}
            case "object":
                fields = schema.get("properties", {}).items()
                return {key: self.value(each) for key, each in fields if key != "ephemeralContainers"}  # in no template
            case "array":
                return [self.value(schema["items"])]
            case "boolean":
                return next(self.truths)
        return number if schema["type"] == "integer" else "YQ==" if schema.get("format") == "byte" else f"text{number}"

    def objects(self, kind):
        """Two neighbouring booleans differ in one of them."""
        name = next(each for each in self.schemas if each.endswith(f".{self.version.rpartition('/')[2]}.{kind}"))
        is_namespaced = f"{prefix_of(self.version)}/namespaces/{{namespace}}/{plural(kind)}" in self.paths
        for index, truths in enumerate(([True], [True, False], [False, False, True])):
            self.numbers, self.truths = itertools.count(1), itertools.cycle(truths)
            obj = self.value({"$ref": name}) | {"apiVersion": self.version, "kind": kind}
            obj["metadata"] |= {"name": f"full{index}", "namespace": "default" if is_namespaced else None}
            yield obj


def leaves_of(value, path=""):
    if not isinstance(value, (dict, list)) or not value:
        return {f"{path}={value!r}"}
    members = value.items() if isinstance(value, dict) else enumerate(value)
    return set().union(*(leaves_of(member, f"{path}.{key}") for key, member in members))


def with_dated_taints(objects):
    """A device's taint that is stored with no time gets the server's clock at each read."""
    for spec in (each["spec"] for each in objects if each["kind"] == "ResourceSlice"):
        for device in spec.get("devices") or []:
            for taint in device.get("taints") or []:
                taint.setdefault("timeAdded", NOW)
    return objects


class RealProtobuf(unittest.TestCase):
    def test_every_field_has_its_number_and_a_template_lacks_none(self):
        met = set()
        for (version, kind), message in KINDS.items():
            for obj in Filler(version).objects(kind) if kind != "Status" else []:
                with self.subTest(kind), plane.stored([obj]):
                    expected = protobuf.known_part(message, plane.request("GET", path_of(obj)), met)
                    decoded = protobuf.decode(plane.exchange("GET", path_of(obj), accept=MEDIA_TYPE))
                    self.assertEqual(leaves_of(protobuf.known_part(message, decoded, set())), leaves_of(expected))
        rows = {(name, each.name) for name in MESSAGES.keys() - WRAPPINGS for each in MESSAGES[name].values()}
        self.assertEqual(sorted(f"{name}.{field}" for name, field in rows - met if field), sorted(UNTRIED))

    def listing(self, accept, limit):
        data = b""
        for version, kind in KINDS.keys() - {("v1", "Status"), ("autoscaling/v2", "HorizontalPodAutoscaler")}:
            token = ""
            while token is not None:
                path = f"{prefix_of(version)}/{plural(kind)}?limit={limit}&continue={token}"
                data += plane.exchange("GET", path, accept=accept)
                token = plane.request("GET", path)["metadata"].get("continue")
        return data

    def test_both_listings_of_a_cluster_with_every_field_pack_to_the_same_bytes(self):
        with plane.stored(with_dated_taints(served_objects())):
            binary = self.listing(MEDIA_TYPE, 50)
            self.assertTrue(binary.startswith(protobuf.MAGIC))
            time.sleep(1)  # so that a field which follows the clock fails every run
            self.assertEqual(
                run("pack", stdin=binary).stdout, run("pack", stdin=self.listing("application/json", 0)).stdout
            )

    def test_both_watches_pack_to_the_same_bytes(self):
        pods = [pod("default/kept"), pod("default/gone")]
        since = plane.request("GET", "/api/v1/pods")["metadata"]["resourceVersion"]
        with plane.stored(pods[:1]):
            with plane.stored(pods[1:]):
                pass
            path = f"/api/v1/pods?watch=true&timeoutSeconds=2&resourceVersion={since}"
            binary, text = (plane.exchange("GET", path, accept=each) for each in (MEDIA_TYPE, "application/json"))
        self.assertEqual((binary[0], text.count(b"\n")), (0, 3))
        self.assertEqual(run("pack", stdin=binary).stdout, run("pack", stdin=text).stdout)


if __name__ == "__main__":
    if missing := missing_programs():
        skip(f"not on PATH: {', '.join(missing)}")
    unittest.main()
