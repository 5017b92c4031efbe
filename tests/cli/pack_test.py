"""The packed stream: what it keeps, its fixture, and its refusals."""

import json
import re
import unittest

import msgpack

from packed_stream import keys_of, records_of, rows_of, sealed
from support import NOW, ROOT, answer, as_lines, kinds_read, node, pod, run, workload

SOURCE = ROOT / "tests" / "fixtures" / "every-field.yaml"
FIXTURES = {int(path.suffixes[0][2:]): path.read_bytes() for path in SOURCE.parent.glob("every-field.v*.pack")}
FIXTURE = FIXTURES[max(FIXTURES)]
MANUAL = (ROOT / "docs" / "packed.md").read_text()


def pack(*inputs, stdin=b""):
    return run("pack", *inputs, stdin=stdin).stdout


def plan(data):
    return run("plan", "--now", NOW, "-o", "json", stdin=data).stdout


def changed(table, **columns):
    """The fixture with other cells in these columns, and a checksum to match."""
    return sealed([[*each[:2], {**each[2], **columns}] if each[0] == table else each for each in records_of(FIXTURE)])


def columns_of(stream):
    """Each table's columns, and whether some cell of each is in use."""
    columns = {}
    for block in records_of(stream)[2:]:
        table = "workload" if "replicas" in block[2] else block[0]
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

    def test_the_fixture_uses_and_the_manual_names_every_column(self):
        for block in records_of(pack(SOURCE))[2:]:
            line = next(
                line for line in MANUAL.splitlines() if line.startswith("|") and f"`{block[0]}`" in line.split("|")[1]
            )
            for column in block[2]:
                self.assertIn(f"`{column}`", line, block[0])
        self.assertEqual([column for column, is_used in columns_of(FIXTURE).items() if not is_used], [])

    def test_the_fixture_has_and_the_manual_lists_every_kind(self):
        self.assertEqual({key.split("/")[0] for key in keys_of(FIXTURE)}, kinds_read())
        table = (ROOT / "docs" / "input.md").read_text().split("## Kinds\n\n")[1].split("\n\n")[0]
        self.assertLessEqual(kinds_read(), set(re.findall(r"\w+", table)))

    def test_the_manuals_example_is_a_stream(self):
        records = json.loads("[" + re.search(r"```json\n(.*?)```", MANUAL, re.S)[1].replace("]\n[", "],[") + "]")
        self.assertEqual(msgpack.packb(records[-1]), sealed(records[:-1])[-len(msgpack.packb(records[-1])) :])
        self.assertEqual(answer("plan", sealed(records[:-1]))["placements"][0]["node"], "n1")

    def test_it_keeps_nothing_that_no_rule_reads(self):
        self.assertIn(b"SECRET", SOURCE.read_bytes())
        self.assertNotIn(b"SECRET", pack(SOURCE))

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
            (changed("Pod", key=["a", "b", "c"]), "not in the object's namespace"),
            (changed("Pod", colour=0), "expected each of its columns"),
            (changed("amounts", amount=-1), "amounts.amount: expected an integer in its range"),
            (changed("labels", key=1), "labels.key: a list is not sorted"),
            (changed("NodeGroup", price=float("nan")), "NodeGroup.price"),
            (sealed([header, ["stringLists", [2**31], {"value": 0}]]), "too many rows"),
        ]
        for stream, message in cases:
            with self.subTest(message):
                process = run("plan", stdin=stream, status=2)
                self.assertEqual(process.stdout, b"")
                self.assertIn(message, process.stderr.decode())


if __name__ == "__main__":
    unittest.main()
