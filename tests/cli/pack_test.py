"""The packed stream: what it keeps, its fixture, and its refusals."""

import json
import re
import unittest

import msgpack
import yaml

from packed_stream import entries_of, keys_of, records_of, rows_of, sealed
from support import NOW, ROOT, answer, as_lines, kinds_read, node, pod, run, workload

SOURCE = ROOT / "tests" / "fixtures" / "every-field.yaml"
FIXTURES = {int(path.suffixes[0][2:]): path.read_bytes() for path in SOURCE.parent.glob("every-field.v*.pack")}
FIXTURE = FIXTURES[max(FIXTURES)]
AUTOSCALER_KINDS = {"NodePool", "NodeClaim", "InstanceType", "ConfigMap", "MachineDeployment", "MachineSet"}
DEVICE_KINDS = {"ResourceSlice", "DeviceClass", "DeviceTaintRule"}  # those with a namespace are all in "ml"
DATABASE = {"name": "main", "image": "example.com/db:17"}
MANUAL = (ROOT / "docs" / "packed.md").read_text()


def pack(*inputs, stdin=b""):
    return run("pack", *inputs, stdin=stdin).stdout


def plan(data):
    return run("plan", "--now", NOW, "-o", "json", stdin=data).stdout


def changed(table, **columns):
    """The fixture with other cells in these columns, and a checksum to match."""
    return sealed([[*each[:2], {**each[2], **columns}] if each[0] == table else each for each in records_of(FIXTURE)])


def number_of(text):
    return entries_of(FIXTURE, "strings").index(text)


def details_of(key):
    return next(row["details"] for row in entries_of(FIXTURE, "Pod")[1:] if row["key"] == key)


def columns_of(stream):
    """Each table's columns, and whether some cell of each is in use."""
    columns = {}
    for block in records_of(stream)[2:]:
        table = "workload" if "firstOrdinal" in block[2] else block[0].replace("MachineDeployment", "MachineSet")
        table = table.partition(".")[0]  # the three kinds of PodGroup have one row
        for column in block[2]:
            columns[table, column] = columns.get((table, column)) or any(row[column] for row in rows_of(block))
    return columns


class Packing(unittest.TestCase):
    def test_every_version_has_a_fixture_that_opens_whole(self):
        self.assertEqual(sorted(FIXTURES), list(range(1, records_of(pack(SOURCE))[0][1] + 1)))
        for version, stream in FIXTURES.items():
            with self.subTest(version):
                repacked = pack(stdin=stream)
                self.assertEqual(records_of(stream)[0][1], version)
                self.assertEqual(keys_of(repacked), keys_of(stream))
                self.assertLessEqual(columns_of(stream).items(), columns_of(repacked).items())

    def test_the_newest_fixture_reads_as_the_cluster_that_it_was_made_from(self):
        self.assertEqual(pack(stdin=FIXTURE), pack(SOURCE))
        self.assertEqual(plan(FIXTURE), plan(SOURCE.read_bytes()))
        self.assertEqual(sealed(records_of(FIXTURE)), FIXTURE)

    def test_version_1_says_that_it_lacks_what_the_scores_read_even_when_packed_again(self):
        repacked = pack(stdin=FIXTURES[1])
        self.assertEqual({shape["containers"] for shape in entries_of(repacked, "shapes")[1:]}, {-1})
        self.assertEqual(pack(stdin=repacked), repacked)

    def test_version_1_gives_the_exact_plan_of_its_cluster(self):
        objects = [each for each in yaml.safe_load_all(SOURCE.read_text()) if "metadata" in each]
        objects = [each for each in objects if each["kind"] not in AUTOSCALER_KINDS | DEVICE_KINDS]
        objects = [each for each in objects if each["metadata"].get("namespace") != "ml"]
        old, new = (answer("plan", data, "--placement=exact") for data in (FIXTURES[1], objects))
        old_warnings, new_warnings = set(old.pop("warnings")), set(new.pop("warnings"))
        self.assertEqual(old, new)
        self.assertLessEqual(len(old_warnings - new_warnings), 1)

    def test_the_fixture_uses_and_the_manual_names_every_column(self):
        for block in records_of(pack(SOURCE))[2:]:
            line = next(
                line for line in MANUAL.splitlines() if line.startswith("|") and f"`{block[0]}`" in line.split("|")[1]
            )
            for column in block[2]:
                self.assertIn(f"`{column}`", line, block[0])
        never_packed = [("recipes", "refusal"), ("conducts", "kind"), ("nodeTemplates", "providerID")]
        self.assertEqual([column for column, is_used in columns_of(FIXTURE).items() if not is_used], never_packed)

    def test_the_fixture_has_and_the_manual_lists_every_kind(self):
        self.assertEqual({re.split("[/.]", key)[0] for key in keys_of(FIXTURE)}, kinds_read())
        table = (ROOT / "docs" / "input.md").read_text().split("## Kinds\n\n")[1].split("\n\n")[0]
        self.assertLessEqual(kinds_read(), set(re.findall(r"\w+", table)))

    def test_the_manuals_example_is_a_stream(self):
        records = json.loads("[" + re.search(r"```json\n(.*?)```", MANUAL, re.S)[1].replace("]\n[", "],[") + "]")
        self.assertEqual(msgpack.packb(records[-1]), sealed(records[:-1])[-len(msgpack.packb(records[-1])) :])
        self.assertEqual(answer("plan", sealed(records[:-1]))["placements"][0]["node"], "n1")

    def test_it_keeps_nothing_that_no_rule_reads(self):
        self.assertIn(b"SECRET", SOURCE.read_bytes())
        self.assertNotIn(b"SECRET", pack(SOURCE))

    def test_it_keeps_the_names_of_images(self):
        self.assertIn("example.com/db:17", entries_of(pack(stdin=[pod("db", containers=[DATABASE])]), "strings"))

    def test_a_kubectl_dump_packs_fifty_times_smaller_and_plans_the_same(self):
        dump = workload("grow", 100, "--kubectl")
        packed = pack("--threads=2", stdin=dump)
        self.assertLess(50 * len(packed), len(dump))
        self.assertEqual(plan(packed), plan(dump))
        self.assertEqual(pack("--threads=1", stdin=json.loads(dump)["items"][::-1]), packed)

    def test_a_long_list_of_equal_items_reads_back(self):
        packed = pack(stdin=[pod("web", tolerations=[{}] * 200_000)])
        self.assertEqual(pack(stdin=packed), packed)

    def test_later_objects_replace_packed_ones_and_the_reverse(self):
        small, large = [node("n1"), pod("a"), pod("b"), pod("c")], [pod("b", cpu=2)]
        deletion = [{"type": "DELETED", "object": pod("a")}]
        self.assertEqual(pack(stdin=pack(stdin=small) + as_lines(large)), pack(stdin=small + large))
        self.assertEqual(pack(stdin=as_lines(large) + pack(stdin=small)), pack(stdin=small))
        self.assertEqual(pack(stdin=pack(stdin=small) + pack(stdin=large)), pack(stdin=small + large))
        self.assertEqual(
            keys_of(pack(stdin=pack(stdin=small) + as_lines(deletion)))[1:], ["Pod/default/b", "Pod/default/c"]
        )

    def test_refusals(self):
        header, *blocks = records_of(FIXTURE)
        cases = [
            (sealed([[header[0], header[1] + 1, "more"], *blocks]), f"has version {header[1] + 1}"),
            (FIXTURE.replace(b"maintenance", b"maintenancy"), "checksum is wrong"),
            (b"".join(map(msgpack.packb, [header, *blocks])), "cut short"),
            (sealed([header, ["gadgets", 0, {}]]), "no known table"),
            (changed("Pod", shape=0), "Pod.shape: it must be present"),
            (changed("Pod", node=9999), "Pod.node: expected the number of an earlier entry"),
            (changed("Pod", node=[1]), "Pod.node: expected one cell for each row"),
            (changed("Pod", key=["a", "b", "c", "d"]), "not in the object's namespace"),
            (changed("Pod", colour=0), "expected each of its columns"),
            (changed("amounts", amount=-1), "amounts.amount: expected an integer in its range"),
            (changed("labels", key=1), "labels.key: a list is not sorted"),
            (changed("NodeGroup", price=float("nan")), "NodeGroup.price"),
            (sealed([header, ["stringLists", [2**31], {"value": 0}]]), "too many rows"),
            (changed("offerings", capacityType=1), "offerings: a list is not sorted"),
            (changed("groupSizes", minSize=99), "groupSizes: a minSize is above its maxSize"),
            (changed("MachineSet", minSize=99), "MachineSet: its minSize is above its maxSize"),
            (changed("NodePool", consolidateAfter=2**62), "NodePool: its consolidateAfter is too long"),
            (changed("NodeClaim", expireAfter=2**62), "NodeClaim: its expireAfter is too long"),
            (changed("ConfigMap", namespace=1), "not in the object's namespace"),
            (changed("shapes", containers=-1), "shapes: with containers at -1"),
            (changed("shapes", containers=0), "shapes: its padding is more"),
            (changed("shapes", schedulerName=number_of("")), "shapes: the default scheduler's name must be 0"),
            (changed("spreads", maxSkew=0), "a maxSkew of 0"),
            (changed("preferredNodes", weight=0), "preferredNodes.weight: expected an integer in its range"),
            (changed("preferredPods", weight=0), "shapes: a preferred term has no weight"),
            (changed("images", name=1), "images.name: a list is not sorted"),
            (changed("images", size=2**62), "images.size: expected an integer in its range"),
            (changed("weightedResources", weight=0), "weightedResources.weight: expected an integer in its range"),
            (changed("ratioShapes", utilization=50), "ratioShapes: the utilization does not rise"),
            (changed("profiles", ratioShape=0), "profiles: a ratio shape goes with RequestedToCapacityRatio"),
            (changed("profiles", fitResources=0), "profiles.fitResources: it must be present"),
            (
                changed("profiles", ImageLocality=10**6 + 1),
                "profiles.ImageLocality: expected an integer in its range",
            ),
            (changed("profiles", name=0), "profiles: a name comes twice"),
            (changed("profiles", defaultSoftSpreads=1), "profiles: a default spread has a selector"),
            (changed("profiles", hasSystemSpreads=1), "profiles: the system's default spreads are all soft"),
            (changed("selectors", operator=1), "Service: each requirement of its selector must be In"),
            (changed("Service", key=["other/web"]), "not in the object's namespace"),
            (changed("KubeSchedulerConfiguration", key=["other"]), "its key must be kube-scheduler"),
            (changed("KubeSchedulerConfiguration", profiles=0), "profiles: it must be present"),
            (changed("attributes", text=0), "attributes: a value is not of its type"),
            (changed("attributes", number=2), "attributes: a value is not of its type"),
            (changed("attributes", domain=1, name=1), "attributes: a list is not sorted"),
            (changed("measures", quantity=-1), "measures.quantity: expected an integer in its range"),
            (changed("measures", name=1), "measures.name: a list is not sorted"),
            (changed("validValues", quantity=1), "validValues: the quantity does not rise"),
            (changed("deviceCapacities", step=0), "deviceCapacities: a step is 0"),
            (changed("deviceCapacities", min=-1), "deviceCapacities: a range has no min"),
            (changed("deviceCounters", name=1), "deviceCounters: a list is not sorted"),
            (changed("devices", allNodes=1), "devices: a device chooses its nodes in several ways"),
            (changed("taints", effect=2), "devices: a taint's effect must be NoSchedule or NoExecute"),
            (changed("ResourceSlice", allNodes=1), "ResourceSlice: both it and a device choose nodes"),
            (changed("ResourceSlice", allNodes=1, devices=0), "ResourceSlice: it chooses its nodes in several ways"),
            (changed("ResourceSlice", pool=0), "ResourceSlice.pool: it must be present"),
            (changed("deviceRequests", alternative=0), "deviceRequests: a name comes twice"),
            (changed("deviceRequests", hasAdminAccess=1), "deviceRequests: an alternative has admin access"),
            (changed("deviceRequests", count=-2), "deviceRequests.count: expected an integer in its range"),
            (changed("deviceConstraints", domain=0), "deviceClaims: an attribute needs both a domain and a name"),
            (changed("deviceClaims", requests=0), "deviceClaims: a constraint names a request that it lacks"),
            (changed("ResourceClaim", asks=0), "ResourceClaim.asks: it must be present"),
            (changed("ResourceClaim", flags=0), "ResourceClaim: it has a part of an allocation, and is not"),
            (changed("ResourceClaim", key=["other/x"]), "it is reserved for a pod of another namespace"),
            (changed("deviceClaimUses", origin=0), "deviceClaimUses: a row does not have the columns of its origin"),
            (changed("deviceClaimUses", entry=1, claim=1, template=0, ownerUID=0, origin=0), "an entry comes twice"),
            (changed("shapes", hasResourceClaims=0), "Pod: hasResourceClaims does not agree"),
            (changed("details", deviceClaims=0), "Pod: hasResourceClaims does not agree"),
            (changed("details", flags=0), "Pod: it has a queue of Kueue's, and no gate"),
            (changed("gangs", name=1), "not in the object's namespace"),
            (changed("gangs", source=4), "gangs.source: expected an integer in its range"),
            (changed("PodGroup.scheduling.k8s.io", minimum=-1), "PodGroup.scheduling.k8s.io.minimum: expected"),
            (changed("podSets", template=1), "ProvisioningRequest: it has a template of another namespace"),
            (changed("ProvisioningRequest", namespace=1), "not in the object's namespace"),
            (changed("PodTemplate", namespace=1), "not in the object's namespace"),
            (changed("PodTemplate", details=details_of("ml/train-0")), "a claim that only a pod can have"),
        ]
        for stream, message in cases:
            with self.subTest(message):
                process = run("plan", stdin=stream, status=2)
                self.assertEqual(process.stdout, b"")
                self.assertIn(message, process.stderr.decode())


if __name__ == "__main__":
    unittest.main()
