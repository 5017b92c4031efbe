"""Kubernetes' protobuf as an input. live_protobuf_test.py has that of a real API server."""

import gzip
import tempfile
import unittest
from pathlib import Path

import protobuf
from protobuf import encode, envelope, wire
from protobuf_clusters import served_objects
from running import Running
from support import STOWAGE, as_lines, node, pod, run

SMALL = [node("n1"), pod("a", "n1"), pod("b")]


def pack(data):
    return run("pack", stdin=data).stdout


def refusal(data):
    return run("pack", stdin=data, status=2).stderr.decode()


def page(items, **metadata):
    return {
        "apiVersion": items[0]["apiVersion"],
        "kind": items[0]["kind"] + "List",
        "metadata": metadata,
        "items": items,
    }


def deployment(more=b""):
    """`more` goes into its pod's spec."""
    template = wire(2, protobuf.encode_message("pod_spec", pod("a")["spec"]) + more)
    return envelope("apps/v1", "Deployment", wire(1, wire(1, "web")) + wire(2, wire(3, template)))


class Framings(unittest.TestCase):
    def test_the_table_has_every_field_that_the_cases_depend_on(self):
        objects = served_objects()
        self.assertEqual(pack(b"".join(map(encode, objects))), pack(objects))

    def test_lists_pages_and_other_formats_may_follow_each_other(self):
        pages = encode(page(SMALL[1:2], **{"continue": "x"})), encode(page(SMALL[2:]))
        data = encode(page(SMALL[:1])) + pages[0] + as_lines(SMALL[:1]) + pages[1]
        self.assertEqual(pack(data), pack(SMALL))
        self.assertEqual(pack(gzip.compress(data)), pack(SMALL))
        self.assertIn("only one page", refusal(pages[0]))

    def test_a_long_list_is_the_same_on_any_number_of_threads(self):
        pods = [pod(f"web-{index}", cpu=f"{index}m") for index in range(9000)]
        data = encode(page(pods))
        self.assertEqual({run("pack", "--threads", count, stdin=data).stdout for count in (1, 4)}, {pack(pods)})

    def test_frames_are_watch_events(self):
        bookmark = {"apiVersion": "v1", "kind": "Pod", "metadata": {"resourceVersion": "7"}}
        events = [*(("ADDED", each) for each in SMALL), ("BOOKMARK", bookmark), ("DELETED", SMALL[2])]
        frames = b"".join(encode({"type": type_, "object": each}) for type_, each in events)
        self.assertEqual(pack(frames), pack(SMALL[:2]))

    def test_a_first_frame_of_any_size_is_not_taken_for_text(self):
        for size in 0x0A00, 0x010000, 0x0A0000, 0x200000:
            large = pod("a")
            large["metadata"]["annotations"] = {"note": "x" * size}
            self.assertEqual(pack(encode({"type": "ADDED", "object": large})), pack([large]))

    def test_watch_takes_it_a_byte_at_a_time(self):
        added = encode({"type": "ADDED", "object": pod("c")})
        data = added + encode(page(SMALL[1:])) + encode(SMALL[0]) + added
        with Running([STOWAGE, "watch", "-o", "json"]) as watch:
            for at in range(len(data)):
                watch.send(data[at : at + 1])
                watch.speaks_within(0.001)
            watch.send([{"apiVersion": "stowage/v1", "kind": "Sync"}])
            self.assertEqual(watch.document()["summary"]["pods"], 3)

    def test_a_folder_has_its_pb_files_read_but_for_other_protobuf(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "cluster.pb.gz").write_bytes(gzip.compress(b"".join(map(encode, SMALL))))
        (folder / "heap.pb.gz").write_bytes(gzip.compress(wire(1, wire(1, 0)) + b"\n"))
        self.assertEqual(run("pack", folder).stdout, pack(SMALL))
        for name, data in ("pods.pb", b"Error from server"), ("more.pb", encode(SMALL[0])[:-9]):
            (folder / name).write_bytes(data)
            self.assertIn(name.encode(), run("pack", folder, status=2).stderr)
            (folder / name).unlink()


class Fields(unittest.TestCase):
    def test_unknown_fields_and_kinds_are_skipped(self):
        unknown = wire(60, 1) + wire(1000, "x") + b"\xe9\x03" + bytes(8) + b"\xf5\x03" + bytes(4)
        data = envelope("v1", "Pod", protobuf.encode_message("pod", SMALL[1]) + unknown)
        data += envelope("v1", "Secret", wire(1, "\xff")) + envelope("v1", "SecretList", wire(2, wire(1, "\xff")))
        self.assertEqual(pack(data), pack(SMALL[1:2]))

    def test_an_unknown_field_of_a_template_changes_it_unless_it_is_zero(self):
        self.assertEqual(pack(deployment(wire(60, 0) + wire(61, ""))), pack(deployment()))
        self.assertNotEqual(pack(deployment(wire(60, 1))), pack(deployment()))

    def test_a_version_that_the_table_lacks_is_refused(self):
        body = wire(1, wire(1, "web"))
        for data in envelope("policy/v1beta1", "PodDisruptionBudget", body), envelope(
            "resource.k8s.io/v1beta1", "ResourceClaimList", wire(2, body)
        ):
            self.assertRegex(refusal(data), r"byte \d+: this version of \w+ is not read from protobuf; ask for")

    def test_an_error_of_the_server_is_quoted(self):
        status = {"apiVersion": "v1", "kind": "Status", "status": "Failure", "message": "too old", "code": 410}
        self.assertIn("answered with an error: too old", refusal(encode(status)))
        self.assertIn("ERROR event: too old", refusal(encode({"type": "ERROR", "object": status})))

    def test_damage_is_refused_with_its_place(self):
        name = wire(1, "web")
        cases = {
            'byte 22: .*"name" has the wrong type': envelope("v1", "Pod", wire(1, wire(3, "a") + wire(1, 7))),
            '"labels" comes twice': envelope("v1", "Pod", wire(1, wire(11, name) + name + wire(11, name))),
            "longer than its message": envelope("v1", "Pod", wire(1, name[:-1])),
            "years 1 to 9999": envelope("v1", "Pod", wire(1, name + wire(8, wire(1, 1 << 60)))),
            "byte 0: this is not valid": protobuf.MAGIC + wire(2, name) + wire(1, name),
            "byte 23: this is not valid": envelope("v1", "PodList", wire(1, "") + wire(2, name)[:-1]),
            "an event holds a list": encode({"type": "ADDED", "object": page(SMALL[1:])}),
            r"byte \d+: Pod default/web: spec.containers\[0\]": encode(page([pod("web", cpu="lots")])),
        }
        for expected, data in cases.items():
            with self.subTest(expected):
                self.assertRegex(refusal(data), expected)

    def test_an_input_that_is_cut_anywhere_is_refused(self):
        tail = len(wire(3, "") + wire(4, ""))
        for data, spare in (encode(page(SMALL[1:])), tail), (encode({"type": "ADDED", "object": SMALL[0]}), 0):
            for size in range(8, len(data) - spare, 7):
                self.assertIn("cut short", refusal(data[:size]))


if __name__ == "__main__":
    unittest.main()
