"""Kubernetes' protobuf, written and read by the table in io/syntax/protobuf_fields.c."""

import re
from datetime import datetime, timezone
from pathlib import Path
from typing import NamedTuple

MEDIA_TYPE = "application/vnd.kubernetes.protobuf"
MAGIC = b"k8s\0"
TABLE = (Path(__file__).resolve().parents[1] / "io" / "syntax" / "protobuf_fields.c").read_text()


class Field(NamedTuple):
    name: str
    type: str
    flags: list
    message: str


def fields_in(text):
    rows = re.findall(r'F\((\d+), "(\w*)", (\w+)([ |\w]*)(?:, &(\w+))?\)', text)
    return {int(number): Field(name, type_, re.findall(r"\w+", flags), of) for number, name, type_, flags, of in rows}


MESSAGES = {name: fields_in(text) for name, text in re.findall(r"^MESSAGE\((\w+),([^;]*);", TABLE, re.M)}
KINDS = {(version, kind): name for version, kind, name in re.findall(r'\{"([\w./]+)", "(\w+)", &(\w+)\}', TABLE)}


def varint(number):
    number %= 1 << 64
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + varint(number >> 7)


def wire(number, value):
    """One field: a varint for an integer, and else bytes."""
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    data = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(data)) + data


def encode_value(field, value):
    match field.type:
        case "TEXT":
            return str(value).lower() if isinstance(value, bool) else str(value)
        case "NUMBER" | "BOOLEAN":
            return int(value)
        case "TIME":
            return wire(1, int(datetime.fromisoformat(str(value)).timestamp())) + wire(2, 0)
        case "QUANTITY":
            return wire(1, str(value))
        case "PORTION":
            return wire(1, 1) + wire(2, 0) + wire(3, value) if isinstance(value, str) else wire(1, 0) + wire(2, value)
    return encode_message(field.message, value)


def encode_field(number, field, value):
    if "KEYED" in field.flags:
        entries = [(key, each) for key, each in value.items() if each is not None]
        return b"".join(wire(number, wire(1, key) + wire(2, encode_value(field, each))) for key, each in entries)
    return b"".join(
        wire(number, encode_value(field, each)) for each in (value if "REPEATED" in field.flags else [value])
    )


def encode_message(name, value):
    """As Go does, it writes a zero for a plain field that is absent. What the table lacks is dropped."""
    data = b""
    for number, field in MESSAGES[name].items():
        member = value if field.type == "INLINE" else value.get(field.name)
        if member is None and field.type in ("TEXT", "NUMBER", "BOOLEAN") and set(field.flags) <= {"UNREAD"}:
            member = "" if field.type == "TEXT" else 0
        if member is not None:
            data += encode_field(number, field, member)
    return data


def has_protobuf(obj):
    return (obj.get("apiVersion"), obj.get("kind")) in KINDS


def envelope(api_version, kind, body):
    return MAGIC + wire(1, wire(1, api_version) + wire(2, kind)) + wire(2, body) + wire(3, "") + wire(4, "")


def encode(obj):
    """An object, a list such as a PodList, or a watch event."""
    if "object" in obj:
        event = wire(1, obj["type"]) + wire(2, wire(1, encode(obj["object"])))
        return len(event).to_bytes(4, "big") + event
    name = KINDS[obj["apiVersion"], obj["kind"].removesuffix("List")]
    if "items" not in obj:
        return envelope(obj["apiVersion"], obj["kind"], encode_message(name, obj))
    items = b"".join(wire(2, encode_message(name, each)) for each in obj["items"])
    return envelope(obj["apiVersion"], obj["kind"], encode_message("list", obj) + items)


def take_varint(data, at):
    size = next(index for index in range(10) if data[at + index] < 0x80) + 1
    number = sum((byte & 0x7F) << 7 * index for index, byte in enumerate(data[at : at + size]))
    return number - (number >> 63 << 64), at + size


def wire_fields(data):
    at = 0
    while at < len(data):
        tag, at = take_varint(data, at)
        value, at = take_varint(data, at)
        if tag & 7:
            value, at = data[at : at + value], at + value
        yield tag >> 3, value


def decode_value(field, value):
    if field.type in ("TEXT", "NUMBER", "BOOLEAN"):
        return value.decode() if field.type == "TEXT" else bool(value) if field.type == "BOOLEAN" else value
    if field.message:
        return decode_message(field.message, value)
    parts = dict(wire_fields(value))
    if field.type == "TIME":
        return datetime.fromtimestamp(parts[1], timezone.utc).strftime("%FT%TZ") if parts else None
    return parts[1].decode() if field.type == "QUANTITY" else parts[3].decode() if parts[1] else parts[2]


def decode_message(name, data):
    result = {}
    for number, value in wire_fields(data):
        if not (field := MESSAGES[name].get(number)):
            continue
        if field.type == "INLINE":
            result |= decode_value(field, value)
        elif "KEYED" in field.flags:
            entry = dict(wire_fields(value))
            result.setdefault(field.name, {})[entry[1].decode()] = decode_value(field, entry[2])
        elif "REPEATED" in field.flags:
            result.setdefault(field.name, []).append(decode_value(field, value))
        elif value or "EVEN_ZERO" in field.flags or field.message:
            result[field.name] = decode_value(field, value)
    return result


def decode(data):
    """One object, less its apiVersion and kind."""
    parts = dict(wire_fields(data.removeprefix(MAGIC)))
    names = dict(wire_fields(parts[1]))
    return decode_message(KINDS[names[1].decode(), names[2].decode()], parts[2])


def members_of(name):
    """A message's fields by their names in JSON, each with the message that has it."""
    members = {}
    for field in MESSAGES[name].values():
        members |= members_of(field.message) if field.type == "INLINE" else {field.name: (name, field)}
    return members


def known_part(name, value, met, is_whole=False):
    """The JSON, less what the table need not know: a pod template stays whole. Adds each row that it meets to `met`."""
    members, part = members_of(name), {}
    for key, member in value.items():
        if key not in members:
            part |= {key: member} if is_whole and key != "managedFields" else {}
            continue
        holder, field = members[key]
        met.add((holder, key))

        def within(each, field=field):
            return known_part(field.message, each, met, is_whole or field.type == "TEMPLATE") if field.message else each

        if "KEYED" in field.flags:
            part[key] = {entry: within(each) for entry, each in member.items()}
        elif member is not None:
            part[key] = list(map(within, member)) if "REPEATED" in field.flags else within(member)
    return part
