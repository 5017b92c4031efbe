"""A packed stream that is large enough for threads to share, in orders that an exporter may choose."""

import gzip
import unittest

import msgpack

from packed_stream import keys_of, records_of, sealed
from support import as_lines, node, pod, run

BLOCKS, ROWS = 60, 1000
NAMES = [f"web-with-a-name-long-enough-to-fill-several-reads-{number:06}" for number in range(BLOCKS * ROWS)]
KEYS = [f"default/{name}" for name in NAMES]
*START, POD = records_of(run("pack", stdin=[node("n1"), pod("web", on="n1")]).stdout)


def pods(keys, **columns):
    return ["Pod", len(keys), {**POD[2], "key": keys, **columns}]


IN_ORDER = [pods(KEYS[first : first + ROWS]) for first in range(0, len(KEYS), ROWS)]
STREAM = sealed(START + IN_ORDER)


class LargeStreams(unittest.TestCase):
    def repacked(self, data):
        alone, shared = (run("pack", f"--threads={threads}", stdin=data).stdout for threads in (1, 3))
        self.assertTrue(alone == shared, "the state depends on the threads")
        return alone

    def refusal(self, data):
        alone, shared = (run("pack", f"--threads={threads}", stdin=data, status=2).stderr for threads in (1, 3))
        self.assertEqual(alone, shared)
        return alone.decode()

    def test_any_order_or_wrapping_gives_one_state(self):
        expected = self.repacked(STREAM)
        self.assertGreater(len(STREAM), 3 << 20)
        self.assertTrue(keys_of(expected) == ["Node/n1", *(f"Pod/{key}" for key in KEYS)])
        variants = {
            "gzip": gzip.compress(STREAM, 1),
            "twice": STREAM + STREAM,
            "blocks reversed": sealed(START + IN_ORDER[::-1]),
            "one block reversed": sealed(
                START + IN_ORDER[:30] + [pods(KEYS[30 * ROWS : 31 * ROWS][::-1])] + IN_ORDER[31:]
            ),
            "one block": sealed([*START, pods(KEYS)]),
            "empty blocks": sealed(START + [each for block in IN_ORDER for each in (pods([]), block)]),
            "keys among the strings": sealed(
                START + [["strings", KEYS[::7]]] + IN_ORDER[:9] + [["strings", KEYS[::5]]] + IN_ORDER[9:]
            ),
        }
        for name, data in variants.items():
            with self.subTest(name):
                self.assertTrue(self.repacked(data) == expected)

    def test_a_later_object_replaces_one_of_its_key(self):
        changed = [KEYS[0], KEYS[ROWS * 3 - 1], KEYS[ROWS * 5]]
        others = [pods([key for key in KEYS if key not in changed])]
        expected = self.repacked(sealed(START + others + [pods(changed, node=0)]))
        early = IN_ORDER[:3] + [pods(changed[:2], node=0)] + IN_ORDER[3:6] + [pods(changed[2:], node=0)] + IN_ORDER[6:]
        self.assertTrue(self.repacked(sealed(START + early)) == expected)
        self.assertTrue(self.repacked(sealed(START + IN_ORDER + [pods(changed, node=0)])) == expected)

    def test_objects_before_and_after_the_stream_meet_its_pods(self):
        deletion = as_lines([{"type": "DELETED", "object": pod(NAMES[12345])}])
        keys = keys_of(self.repacked(as_lines([pod(NAMES[7])]) + STREAM + deletion))
        self.assertTrue(keys == ["Node/n1", *(f"Pod/{key}" for key in KEYS if key != KEYS[12345])])
        self.assertEqual(len(keys_of(self.repacked(STREAM + deletion))), len(KEYS))

    def test_the_first_fault_is_the_one_that_is_told(self):
        for place in (0, 16, 17, 41):
            before = START + IN_ORDER[:place]
            faulty = [pods(KEYS[-ROWS:], shape=[1] * (ROWS - 1) + [9]), pods(["web"]), ["Unknown", 0, {}]]
            with self.subTest(place):
                said = self.refusal(sealed(before + faulty + IN_ORDER[place:])[:-3])
                self.assertIn("Pod.shape: expected the number of an earlier entry", said)
                self.assertIn(f"byte {sum(len(msgpack.packb(record)) for record in before)}", said)

    def test_damage_is_found(self):
        middle = STREAM.index(b"long-enough", len(STREAM) // 2)
        self.assertIn("its checksum is wrong", self.refusal(STREAM[:middle] + b"m" + STREAM[middle + 1 :]))
        self.assertIn("the packed stream is cut short", self.refusal(STREAM[:middle]))
        self.assertIn("the gzip stream is cut short", self.refusal(gzip.compress(STREAM, 1)[:-9000]))


if __name__ == "__main__":
    unittest.main()
