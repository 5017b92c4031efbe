#!/usr/bin/env python3
"""Run one libFuzzer target on a corpus that starts from the tests' cases. Findings go to BUILD/fuzz/TARGET/.

Configure BUILD with clang, -DSTOWAGE_FUZZERS=ON and -DSTOWAGE_SANITIZE=address,undefined.
"""

import argparse
import gzip
import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import msgpack
import yaml

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests"))
import protobuf  # noqa: E402

LARGEST_SEED = 4000
SEEDS_PER_FILE = 25


def clusters():
    for path in sorted((ROOT / "tests" / "conformance").glob("*.jsonl.gz")):
        cases = [json.loads(line)["objects"] for line in gzip.open(path)]
        small = [objects for objects in cases if objects and len(json.dumps(objects)) < LARGEST_SEED]
        yield from small[:: len(small) // SEEDS_PER_FILE + 1]
    for path in sorted((ROOT / "tests" / "regressions").glob("*.yaml")):
        yield yaml.safe_load(path.read_text())["state"]
    yield from ([each] for each in yaml.safe_load_all((ROOT / "tests" / "fixtures" / "every-field.yaml").read_text()))


def framed(objects, index):
    """The values of one of the framings."""
    if index % 4 == 1:
        return [{"apiVersion": "v1", "items": objects, "kind": "List", "metadata": {"continue": ""}}]
    if index % 4 == 2:
        return [{"type": "ADDED", "object": each} for each in objects] + [{"type": "DELETED", "object": objects[-1]}]
    if index % 8 == 3:
        same = [each for each in objects if each["kind"] == objects[-1]["kind"]]
        head = {"apiVersion": same[0].get("apiVersion"), "kind": same[0]["kind"] + "List"}
        return [*objects, {"items": [{**each, "kind": None} for each in same], **head}]
    return objects


def as_json(values):
    return "\n".join(json.dumps(each, separators=(",", ":"), default=str) for each in values).encode()


def as_packed(values, build):
    """In the form that packed_fuzzer.c takes."""
    stream = subprocess.run([build / "stowage", "pack"], input=as_json(values), capture_output=True, check=True).stdout
    *records, end = msgpack.Unpacker(io.BytesIO(stream))
    return bytes([end[1]]) + b"".join(map(msgpack.packb, records))


def seed(target, values, build):
    if target == "json":
        return as_json(values)
    if target == "msgpack":
        return b"".join(msgpack.packb(each, default=str) for each in values)
    return yaml.safe_dump_all(values).encode() if target == "yaml" else as_packed(values, build)


def selectors():
    """Those of the unit test, with its macros spelt out."""
    source = (ROOT / "tests" / "unit" / "cel_test.c").read_text()
    macros = dict(re.findall(r'^#define (\w+) (".*")$', source, re.MULTILINE))
    for case in re.findall(r'^    (["A-Z].*),$', source, re.MULTILINE):
        parts = re.findall(r'"(?:\\.|[^"\\])*"|\w+', case)
        yield "".join(json.loads(macros.get(part, part)) for part in parts).encode()


def as_protobuf(objects, index):
    """As objects, as events, or in a list each."""
    known = filter(protobuf.has_protobuf, objects)
    if index % 3 == 1:
        known = ({"type": "ADDED", "object": each} for each in known)
    if index % 3 == 2:
        known = ({**each, "kind": each["kind"] + "List", "metadata": {}, "items": [each]} for each in known)
    return b"".join(map(protobuf.encode, known))


def seeds(target, build):
    if target == "protobuf":
        return (as_protobuf(objects, index) for index, objects in enumerate(clusters()))
    if target == "cel":
        return selectors()
    return (seed(target, framed(objects, index), build) for index, objects in enumerate(clusters()))


def dictionary(target):
    """The names that the decoders look for, and what a mutation is unlikely to hit on."""
    folder = ROOT / ("kernel/cel" if target == "cel" else "io/objects")
    sources = "".join(path.read_text() for path in folder.glob("*.c"))
    names = set(re.findall(r'"([\w./-]+)"', sources))
    names |= {"<<: *a", "&a ", "*a", "---\\x0a", "!!str ", "4Ei", "2147483647", "1e308", "-1", "null", "Sync", "Relist"}
    return "".join(f'"{name}"\n' for name in sorted(names))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("target", choices=("json", "msgpack", "protobuf", "yaml", "packed", "cel"))
    parser.add_argument("--seconds", type=int, default=600)
    options = parser.parse_args()
    folder = options.build / "fuzz" / options.target
    corpus = folder / "corpus"
    if not corpus.exists():
        corpus.mkdir(parents=True)
        for index, each in enumerate(seeds(options.target, options.build)):
            (corpus / str(index)).write_bytes(each)
    (folder / "dictionary").write_text(dictionary(options.target))
    fuzzer = options.build / f"{options.target}_fuzzer"
    flags = {"max_total_time": options.seconds, "timeout": 20, "max_len": 2 * LARGEST_SEED, "print_final_stats": 1}
    flags |= {"dict": folder / "dictionary", "artifact_prefix": f"{folder}/"}
    os.execv(fuzzer, [fuzzer, *(f"-{name}={value}" for name, value in flags.items()), corpus])


if __name__ == "__main__":
    main()
