"""The parts of a pod's spec that tie it to the pods of an application."""

from .objects import Object

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"


def selector(app: str) -> Object:
    return {"matchLabels": {"app": app}}


def affinity(app: str, key: str) -> Object:
    return {"podAffinity": {REQUIRED: [{"labelSelector": selector(app), "topologyKey": key}]}}


def anti_affinity(app: str, key: str) -> Object:
    return {"podAntiAffinity": {REQUIRED: [{"labelSelector": selector(app), "topologyKey": key}]}}


def spreads(app: str, skews: dict[str, int]) -> Object:
    """`skews` is by topology key."""
    common = {"whenUnsatisfiable": "DoNotSchedule", "labelSelector": selector(app)}
    return {"topologySpreadConstraints": [{"topologyKey": key, "maxSkew": skews[key], **common} for key in skews]}
