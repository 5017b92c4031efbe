"""Objects that use every field which is read, of the kinds that have protobuf."""

import gzip
import json
import re

import protobuf
import yaml
from support import ROOT, SAMPLES


def known_objects():
    yield from yaml.safe_load_all((ROOT / "tests" / "fixtures" / "every-field.yaml").read_text())
    yield from json.loads(gzip.decompress((SAMPLES / "cluster.json.gz").read_bytes()))["items"]
    for path in sorted((ROOT / "tests" / "regressions").glob("*.yaml")):
        yield from yaml.safe_load(path.read_text())["state"]
    for path in sorted((ROOT / "tests" / "conformance").glob("*.jsonl.gz")):
        for line in gzip.open(path):
            yield from json.loads(line)["objects"] or []


def traits_of(value, path):
    """Each field's path, also with its value if that is a zero or looks like one of an enumeration."""
    if isinstance(value, dict):
        for key, member in value.items():
            yield from traits_of(member, f"{path}.{key if key.isalpha() or 'annotations' in path else '*'}")
    elif isinstance(value, list):
        for item in value:
            yield from traits_of(item, path)
    yield path, str(value) if not value or str(value)[0].isupper() else None


def served_objects():
    """Each that has a trait which no earlier one has, under a name of its own."""
    seen, chosen = set(), []
    for each in filter(protobuf.has_protobuf, known_objects()):
        if not (traits := set(traits_of(each, each["kind"]))) <= seen:
            seen |= traits
            text = json.dumps(each, default=lambda time: time.isoformat())
            each = json.loads(re.sub(r"(?<=:\d\d:\d\d)\.\d+", "", text))  # an API server keeps whole seconds
            if each["kind"] != "ConfigMap":
                each["metadata"]["name"] = f"{each['metadata'].get('name')}-{len(chosen)}"
            chosen.append(each)
    return chosen
