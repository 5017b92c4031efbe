"""Devices, claims and gangs, as they are read: their values, their versions and formats, and their refusals."""

import copy
import json
import unittest

import msgpack
import yaml

from manifests import WithFiles, manifest
from packed_stream import keys_of, resolved
from support import ROOT, answer, as_lines, node, pod, run

V1, VOLCANO, PLUGINS = "resource.k8s.io/v1", "scheduling.volcano.sh/v1beta1", "scheduling.x-k8s.io/v1alpha1"
KUBERNETES, ATOMIC = "scheduling.k8s.io/v1alpha2", "best-effort-atomic-scale-up.autoscaling.x-k8s.io"
EVERY_FIELD = list(yaml.safe_load_all((ROOT / "tests" / "fixtures" / "every-field.yaml").read_text()))
OF_DEVICES = [each for each in EVERY_FIELD if each["apiVersion"] == V1]
TEXTS = "domain name text set alternative class entry claim template ownerUID queue value driver pool device resource"
REFERENCES = dict.fromkeys(TEXTS.split(), "strings") | {
    "devices": "devices",
    "attributes": "attributes",
    "capacities": "deviceCapacities",
    "validValues": "validValues",
    "deviceClaims": "deviceClaimUses",
    "gang": "gangs",
    "minResources": "amounts",
    "podSets": "podSets",
    "reservedFor": "stringLists",
}


def pack(objects):
    return run("pack", stdin=objects).stdout


def read(table, *objects):
    """The one entry that these objects give the table."""
    (entry,) = resolved(pack(list(objects)), table, REFERENCES)
    return entry


def cells(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows or []]


def thing(version, kind, status=None, **spec):
    return {"apiVersion": version, "kind": kind, "metadata": {"name": "x"}, "spec": spec, "status": status}


def a_slice(*devices, **spec):
    usual = {"driver": "gpu.io", "pool": {"name": "p", "resourceSliceCount": 1}, "nodeName": "n1"}
    return thing(V1, "ResourceSlice", **{**usual, "devices": list(devices), **spec})


def a_device(**fields):
    return a_slice({"name": "d", **fields})


def exactly(name="r", **fields):
    return {"name": name, "exactly": {"deviceClassName": "gpu", **fields}}


def a_claim(*requests, constraints=None, status=None):
    return thing(V1, "ResourceClaim", status, devices={"requests": list(requests), "constraints": constraints})


def a_request(of_class=ATOMIC, count=2, **conditions):
    status = {"conditions": [{"type": name, "status": str(value)} for name, value in conditions.items()]}
    sets = [{"count": count, "podTemplateRef": {"name": "t"}}]
    return thing("autoscaling.x-k8s.io/v1", "ProvisioningRequest", status, provisioningClassName=of_class, podSets=sets)


def in_version(original, version):
    each = copy.deepcopy(original) | {"apiVersion": f"resource.k8s.io/{version}"}
    spec = each["spec"].get("spec", each["spec"])
    if version == "v1beta1" and each["kind"] == "ResourceSlice":
        spec["devices"] = [{"name": device.pop("name"), "basic": device} for device in spec.get("devices", [])]
    elif version == "v1beta1" and "devices" in spec:
        for request in spec["devices"]["requests"]:
            request.update(request.pop("exactly", {"deviceClassName": ""}))
    return each


class Devices(unittest.TestCase):
    def test_attributes_get_their_domain_and_are_sorted(self):
        written = {
            "model": {"string": "loses"},
            "gpu.io/model": {"string": "a100"},
            "z.io/a": {"version": "1.0.0"},
            "a.io/numa": {"int": -2},
            "healthy": {"bool": True},
            "lanes": {"ints": [1, 2]},
        }
        self.assertEqual(
            cells(read("attributes", a_device(attributes=written)), "domain", "name", "text", "number", "type"),
            [
                ("a.io", "numa", None, -2, 0),
                ("gpu.io", "healthy", None, 1, 1),
                ("gpu.io", "lanes", None, 0, 4),
                ("gpu.io", "model", "a100", 0, 2),
                ("z.io", "a", "1.0.0", 0, 3),
            ],
        )

    def test_capacities_are_in_thousandths_and_valid_values_rise(self):
        policy = {"default": "0", "validValues": ["2", "500m", "2"]}
        (found,) = read("deviceCapacities", a_device(capacity={"memory": {"value": "1Ki", "requestPolicy": policy}}))
        self.assertEqual(cells([found], "quantity", "default", "min", "max", "step"), [(1024000, 0, -1, -1, -1)])
        self.assertEqual(cells(found["validValues"], "quantity"), [(500,), (2000,)])

    def test_only_taints_that_keep_claims_away_are_kept(self):
        taints = [{"key": "k", "effect": effect} for effect in ("None", "NoExecute", "Later", "NoSchedule")]
        self.assertEqual(cells(read("taints", a_device(taints=taints)), "effect"), [(3,), (1,)])

    def test_a_taint_rule_with_no_selector_taints_nothing(self):
        for selector, taints in (None, 0), ({}, 1):
            rule = thing(V1, "DeviceTaintRule", deviceSelector=selector, taint={"key": "k", "effect": "NoSchedule"})
            self.assertEqual(read("DeviceTaintRule", rule)["taints"], taints)

    def test_a_requests_count(self):
        for fields, count in (
            ({}, 1),
            ({"count": 0}, 1),
            ({"allocationMode": "ExactCount", "count": 3}, 3),
            ({"allocationMode": "All"}, -1),
            ({"allocationMode": "Most"}, 0),
            ({"selectors": [{"wasm": {}}]}, 0),
        ):
            with self.subTest(fields):
                self.assertEqual(read("deviceRequests", a_claim(exactly(**fields)))[0]["count"], count)

    def test_binding_flags_come_from_the_status_of_the_results_own_device(self):
        device = {"driver": "gpu.io", "pool": "p", "device": "d"}
        result = device | {"bindingConditions": ["Attached"], "bindingFailureConditions": ["Lost"]}
        for reported, conditions, flags in (
            (device, {"Attached": "True", "Lost": "False"}, 1),
            (device, {"Attached": "False"}, 1 + 16),
            (device, {"Attached": "True", "Lost": "True"}, 1 + 8),
            (device | {"pool": "q"}, {"Attached": "True", "Lost": "True"}, 1 + 16),
            (device | {"shareID": "other"}, {"Attached": "True"}, 1 + 16),
        ):
            listed = [{"type": name, "status": value} for name, value in conditions.items()]
            status = {"allocation": {"devices": {"results": [result]}}, "devices": [reported | {"conditions": listed}]}
            with self.subTest(conditions, reported=reported):
                self.assertEqual(read("ResourceClaim", a_claim(exactly(), status=status))["flags"], flags)

    def test_consumers_that_are_no_pods_set_a_flag(self):
        consumers = [{"resource": "pods", "name": name} for name in "ba"]
        consumers.append({"apiGroup": "example.com", "resource": "pods", "name": "c"})
        found = read("ResourceClaim", a_claim(status={"reservedFor": consumers}))
        self.assertEqual((cells(found["reservedFor"], "value"), found["flags"]), ([("default/a",), ("default/b",)], 4))


class Pods(WithFiles):
    def uses(self, each):
        listed = cells(read("details", each)["deviceClaims"], "entry", "claim", "template", "ownerUID", "origin")
        return listed, read("shapes", each)["hasResourceClaims"]

    def test_a_pods_claims_follow_its_status(self):
        entries = [{"name": name, "resourceClaimTemplateName": "t"} for name in ("made", "needless", "awaited")]
        entries.append({"name": "named", "resourceClaimName": "c"})
        status = {
            "resourceClaimStatuses": [{"name": "needless"}, {"name": "made", "resourceClaimName": "p-1"}],
            "extendedResourceClaimStatus": {"resourceClaimName": "p-2"},
        }
        expected = [
            ("made", "ml/p-1", "ml/t", "Pod/ml/p", 1),
            ("awaited", None, "ml/t", "Pod/ml/p", 1),
            ("named", "ml/c", None, None, 0),
            (None, "ml/p-2", None, None, 3),
        ]
        self.assertEqual(self.uses(pod("ml/p", resourceClaims=entries, status=status)), (expected, 1))
        self.assertEqual(self.uses(pod("ml/p", resourceClaims=entries[1:2], status=status)), (expected[3:], 0))

    def test_a_templates_claims_are_yet_to_be_made(self):
        job = manifest("Job", "j", resourceClaims=[{"name": "gpu", "resourceClaimTemplateName": "t"}])
        bare = {"kind": "PodTemplate", "metadata": {"name": "j"}, "template": job["spec"]["template"]}
        for each in job, bare:
            self.assertEqual(self.uses(each), ([("gpu", None, "default/t", None, 2)], 1))

    def test_a_manifests_pod_gets_a_new_claim_whatever_its_status_says(self):
        entries = [{"name": "gpu", "resourceClaimTemplateName": "x"}]
        status = {"resourceClaimStatuses": [{"name": "gpu", "resourceClaimName": "gone"}]}
        wanting = pod("p", owner=None, resourceClaims=entries, status=status)
        cluster = [node("n1"), a_device(), thing(V1, "DeviceClass")]
        cluster.append(thing(V1, "ResourceClaimTemplate", spec=a_claim(exactly(deviceClassName="x"))["spec"]))
        self.assertEqual(len(answer("plan", cluster, "--add", self.file(wanting))["placements"]), 1)
        self.assertEqual(answer("plan", [*cluster, wanting])["placements"], [])

    def test_each_way_to_name_a_gang_serves_pods_and_templates(self):
        consume = "consume-provisioning-request"
        for metadata, spec, expected in (
            ({"annotations": {"scheduling.k8s.io/group-name": "g"}}, {}, ("ml/g", 0)),
            ({"annotations": {"scheduling.volcano.sh/group-name": "g"}}, {}, ("ml/g", 0)),
            ({"labels": {"scheduling.x-k8s.io/pod-group": "g"}}, {}, ("ml/g", 1)),
            ({"labels": {"pod-group.scheduling.sigs.k8s.io": "g"}}, {}, ("ml/g", 1)),
            ({}, {"schedulingGroup": {"podGroupName": "g"}}, ("ml/g", 2)),
            ({}, {"workloadRef": {"name": "w", "podGroup": "g"}}, ("ml/w/g", 2)),
            ({}, {"workloadRef": {"name": "w", "podGroup": "g", "podGroupReplicaKey": "1"}}, ("ml/w/g/1", 2)),
            ({"annotations": {f"autoscaling.x-k8s.io/{consume}": "g"}}, {}, ("ml/g", 3)),
            ({"annotations": {f"cluster-autoscaler.kubernetes.io/{consume}": "g"}}, {}, ("ml/g", 3)),
            ({"annotations": {"scheduling.k8s.io/group-name": ""}}, {}, None),
        ):
            job = {"kind": "Job", "metadata": {"name": "j", "namespace": "ml"}}
            job["spec"] = {"template": {"metadata": metadata, "spec": spec}}
            for each in pod("ml/p", **metadata, **spec), job:
                with self.subTest(each["kind"], metadata=metadata, spec=spec):
                    gang = read("shapes", each)["gang"]
                    self.assertEqual(gang and (gang["name"], gang["source"]), expected)

    def test_volcanos_annotation_on_a_manifest_makes_its_pods_a_gang(self):
        for minimum, replicas, placed in ("1", 5, 4), ("5", 5, 0), ("4", 4, 4):
            web = manifest("Deployment", "web", replicas)
            web["metadata"]["annotations"] = {"scheduling.volcano.sh/group-min-member": minimum}
            plan = answer("plan", [node("n1", pool=None)], "--add", self.file(web))
            self.assertEqual(len(plan["placements"]), placed)

    def test_only_a_gate_of_kueues_gives_a_queue(self):
        named = {"kueue.x-k8s.io/queue-name": "q"}
        for gate, labels, queue in (
            ("kueue.x-k8s.io/admission", named, "ml/q"),
            ("kueue.x-k8s.io/topology", None, "ml/"),
            ("example.com/gate", named, None),
        ):
            gated = pod("ml/p", labels=labels, schedulingGates=[{"name": "first"}, {"name": gate}])
            self.assertEqual(read("details", gated)["queue"], queue)


class Gangs(unittest.TestCase):
    def test_a_groups_minimum_and_flags(self):
        gang = {"gang": {"minCount": 3}}
        for version, spec, expected in (
            (VOLCANO, {}, (0, 0)),
            (VOLCANO, {"minMember": 4, "minTaskMember": {"worker": 3}}, (4, 1)),
            (VOLCANO, {"networkTopology": {"highestTierAllowed": 1}}, (0, 2)),
            (VOLCANO, {"networkTopology": {"mode": "soft"}, "subGroupPolicy": [{"subGroupSize": 2}]}, (0, 1)),
            (VOLCANO, {"subGroupPolicy": [{"networkTopology": {"mode": "hard"}}]}, (0, 3)),
            (PLUGINS, {"minMember": 2}, (2, 0)),
            (KUBERNETES, {"schedulingPolicy": {"basic": {}}}, (0, 0)),
            (KUBERNETES, {"schedulingPolicy": gang}, (3, 0)),
            (KUBERNETES, {"schedulingPolicy": gang, "schedulingConstraints": {"topology": [{"key": "k"}]}}, (3, 2)),
            (KUBERNETES, {"schedulingPolicy": gang, "parentCompositePodGroupName": "all"}, (3, 2)),
        ):
            with self.subTest(spec):
                found = read("PodGroup." + version.partition("/")[0], thing(version, "PodGroup", **spec))
                self.assertEqual((found["minimum"], found["flags"]), expected)

    def test_of_what_a_quota_counts_only_requests_are_kept(self):
        written = {"count/pods": 2, "pods": 2, "cpu": 2, "requests.cpu": 2, "limits.cpu": 8, "requests.a.io/gpu": 4}
        found = read("amounts", thing(VOLCANO, "PodGroup", minResources=written))
        self.assertEqual(cells(found, "resource", "amount"), [("a.io/gpu", 4), ("cpu", 2000)])

    def test_a_provisioning_requests_flags(self):
        deleted = a_request() | {"metadata": {"name": "x", "deletionTimestamp": "2026-01-01T00:00:00Z"}}
        for request, flags in (
            (a_request(Failed=False, Accepted=True), 1),
            (a_request("queued-provisioning.gke.io"), 1),
            (a_request("check-capacity.autoscaling.x-k8s.io", Provisioned=True), 2),
            (a_request(Provisioned=True, BookingExpired=True), 7),
            (a_request(Failed=True), 5),
            (a_request(CapacityRevoked=True), 5),
            (deleted, 5),
        ):
            found = read("ProvisioningRequest", request)
            self.assertEqual((found["flags"], found["podSets"]), (flags, [{"template": "default/t", "count": 2}]))

    def test_the_api_group_tells_podgroups_apart_in_every_framing(self):
        for version, table in (
            (VOLCANO, "scheduling.volcano.sh"),
            (PLUGINS, "scheduling.x-k8s.io"),
            ("scheduling.sigs.k8s.io/v1alpha1", "scheduling.x-k8s.io"),
            (KUBERNETES, "scheduling.k8s.io"),
            ("scheduling.run.ai/v2alpha2", None),
        ):
            whole = thing(version, "PodGroup", schedulingPolicy={"basic": {}})
            bare = {"metadata": whole["metadata"], "spec": whole["spec"]}
            framings = [whole, {"type": "ADDED", "object": whole}]
            for item in bare, bare | {"kind": "PodGroup"}:
                framings.append({"kind": "PodGroupList", "apiVersion": version, "items": [item]})
                framings.append({"kind": "PodGroupList", "items": [item], "apiVersion": version})
                framings.append({"apiVersion": version, "items": [item], "kind": "PodGroupList"})
            for framed in framings:
                for data in as_lines([framed]), msgpack.packb(framed), yaml.safe_dump(framed, sort_keys=False):
                    with self.subTest(data):
                        self.assertEqual(keys_of(pack(data)), [f"PodGroup.{table}/default/x"] if table else [])

    def test_an_event_deletes_only_the_podgroup_of_its_api_group(self):
        groups = [thing(VOLCANO, "PodGroup"), thing(PLUGINS, "PodGroup")]
        self.assertEqual(pack([*groups, {"type": "DELETED", "object": groups[0]}]), pack(groups[1:]))

    def test_a_podgroup_with_no_api_group_is_ambiguous(self):
        bare = thing(None, "PodGroup")
        for framed in bare, {"kind": "List", "items": [bare]}, {"kind": "PodGroupList", "items": [{"metadata": {}}]}:
            self.assertIn(b"a PodGroup is ambiguous", run("pack", stdin=[framed], status=2).stderr)


class Agreement(unittest.TestCase):
    def test_versions_agree(self):
        for version in "v1beta2", "v1beta1":
            self.assertEqual(pack([in_version(each, version) for each in OF_DEVICES]), pack(OF_DEVICES))

    def test_a_lists_items_need_no_version(self):
        for each in (in_version(each, "v1beta1") for each in OF_DEVICES):
            item = {key: value for key, value in each.items() if key not in ("apiVersion", "kind")}
            listed = {"apiVersion": each["apiVersion"], "kind": each["kind"] + "List", "items": [item]}
            self.assertEqual(pack([listed]), pack([each]))

    def test_an_alpha_claim_is_skipped_rather_than_taken_to_ask_for_nothing(self):
        self.assertEqual(keys_of(pack([thing("resource.k8s.io/v1alpha2", "ResourceClaim", resourceClassName="c")])), [])

    def test_formats_and_orders_agree(self):
        packed = pack(EVERY_FIELD)
        for data in (
            yaml.safe_dump_all(EVERY_FIELD),
            json.dumps(EVERY_FIELD[::-1], sort_keys=True),
            b"".join(map(msgpack.packb, EVERY_FIELD)),
            packed,
        ):
            self.assertEqual(pack(data), packed)


def ranged(**valid_range):
    return a_device(capacity={"m": {"value": "1", "requestPolicy": {"validRange": valid_range}}})


DEVICE, REQUEST, CONSTRAINT = "spec.devices[0]", "spec.devices.requests[0]", "spec.devices.constraints[0]"
ALTERNATIVE = {"name": "a", "deviceClassName": "gpu"}

# An object, the place of its fault, and a part of the message.
REFUSED = [
    (a_slice(driver=None), "spec", '"driver" is missing'),
    (a_slice(pool={"name": "p", "resourceSliceCount": 0}), "spec.pool.resourceSliceCount", "expected"),
    (a_slice(allNodes=True), "spec", "only one of nodeName"),
    (a_slice(perDeviceNodeSelection=True), "spec", "may have no nodeName"),
    (a_slice(sharedCounters=[{"name": "s"}, {"name": "s"}]), "spec.sharedCounters[1].name", "the same name"),
    (a_device(name=""), f"{DEVICE}.name", "it is empty"),
    (a_device(allNodes=True), DEVICE, "only under perDeviceNodeSelection"),
    (a_device(attributes={"a": {"int": "many"}}), f"{DEVICE}.attributes.a.int", "expected"),
    (a_device(attributes={"a": {"int": 1, "bool": True}}), f"{DEVICE}.attributes.a", "only one of int"),
    (a_device(attributes={"a": "text"}), f"{DEVICE}.attributes.a", "expected a map"),
    (a_device(capacity={"m": {"value": "-1"}}), f"{DEVICE}.capacity.m.value", "not negative"),
    (a_device(capacity={"m": {"value": "1Ei"}}), f"{DEVICE}.capacity.m.value", "too large"),
    (a_device(capacity={"m": {}}), f"{DEVICE}.capacity.m", '"value" is missing'),
    (a_device(taints=[{"key": "k"}]), f"{DEVICE}.taints[0]", '"effect" is missing'),
    (ranged(min="1", step="0"), f"{DEVICE}.capacity.m.requestPolicy.validRange.step", "above 0"),
    (ranged(max="1"), f"{DEVICE}.capacity.m.requestPolicy.validRange", '"min" is missing'),
    (thing(V1, "DeviceClass", selectors=[{"cel": {}}]), "spec.selectors[0].cel", '"expression" is missing'),
    (thing(V1, "DeviceTaintRule"), "spec", '"taint" is missing'),
    (thing(V1, "ResourceClaimTemplate"), "spec", '"spec" is missing'),
    (a_claim({"name": "r"}), REQUEST, "it needs either"),
    (a_claim(exactly() | {"firstAvailable": [ALTERNATIVE]}), REQUEST, "it needs either"),
    (a_claim(ALTERNATIVE), f"{REQUEST}.deviceClassName", 'it belongs in "exactly"'),
    (a_claim(exactly() | {"count": 8}), f"{REQUEST}.count", 'it belongs in "exactly"'),
    (a_claim(exactly(count=-1)), f"{REQUEST}.exactly.count", "expected"),
    (a_claim(exactly(count=2, allocationMode="All")), f"{REQUEST}.exactly.count", "has no count"),
    (a_claim(exactly(), exactly()), "spec.devices.requests[1].name", "the same name"),
    (a_claim({"name": "r", "firstAvailable": [ALTERNATIVE] * 2}), f"{REQUEST}.firstAvailable[1].name", "the same"),
    (a_claim(exactly(), constraints=[{"matchAttribute": "numa"}]), f"{CONSTRAINT}.matchAttribute", "its domain"),
    (a_claim(exactly(), constraints=[{"requests": ["r/a"]}]), f"{CONSTRAINT}.requests[0]", "the claim's requests"),
    (a_claim(status={"allocation": {"devices": {"results": [{}]}}}), "status.allocation.devices.results[0]", "driver"),
    (
        pod("x", resourceClaims=[{"name": "gpu", "resourceClaimName": "a", "resourceClaimTemplateName": "b"}]),
        "spec.resourceClaims[0]",
        "it has both",
    ),
    (pod("x", schedulingGroup={}), "spec.schedulingGroup", '"podGroupName" is missing'),
    (thing(VOLCANO, "PodGroup", minMember=-1), "spec.minMember", "expected"),
    (thing(VOLCANO, "PodGroup", networkTopology={"mode": "Hard"}), "spec.networkTopology.mode", "hard or soft"),
    (thing(PLUGINS, "PodGroup", minResources={"cpu": "lots"}), "spec.minResources.cpu", "a quantity"),
    (thing(KUBERNETES, "PodGroup", schedulingPolicy={}), "spec.schedulingPolicy", "it needs either"),
    (a_request(count=0), "spec.podSets[0].count", "expected"),
    (a_request(None), "spec", '"provisioningClassName" is missing'),
]


class Refusals(WithFiles):
    def test_a_bad_value_is_named_with_its_object_and_place(self):
        for each, place, message in REFUSED:
            with self.subTest(place, message=message):
                process = run("plan", stdin=[node("n1"), each], status=2)
                self.assertEqual(process.stdout, b"")
                self.assertRegex(process.stderr.decode(), rf"line 2: {each['kind']}[\w.-]* (default/)?x: ")
                self.assertIn(message, process.stderr.decode().partition(f"x: {place}: ")[2], process.stderr)

    def test_a_manifests_unknown_effect_is_a_slip(self):
        rule = thing(V1, "DeviceTaintRule", deviceSelector={}, taint={"key": "k", "effect": "NoSchedul"})
        process = run("plan", "--add", self.file(rule), stdin=[node("n1")], status=2)
        self.assertIn(b"spec.taint.effect: expected NoSchedule, NoExecute or None", process.stderr)


if __name__ == "__main__":
    unittest.main()
