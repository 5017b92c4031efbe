"""The objects by which the API server changes or refuses a new pod."""

from checker.admission import containers_of
from checker.documents import Json
from checker.resources import thousandths
from checker.units import milli
from support import metadata

from .dice import Dice

RUNTIME = "sandbox"


def limit_range(dice: Dice, name: str) -> Json:
    defaults = dice.maybe(0.7, cpu=dice.one("100m", "1"), memory=dice.one("128Mi", "2Gi"))
    spec = {"limits": [{"type": "Container", "defaultRequest": defaults}]}
    return {"apiVersion": "v1", "kind": "LimitRange", "metadata": metadata(f"{dice.namespace()}/{name}"), "spec": spec}


def quota(dice: Dice) -> Json:
    spec = {"hard": {"pods": str(dice.one(0, 3, 6, 12))}}
    return {"apiVersion": "v1", "kind": "ResourceQuota", "metadata": metadata(f"{dice.namespace()}/team"), "spec": spec}


def runtime_class(dice: Dice) -> Json:
    scheduling = dice.maybe(
        0.4,
        nodeSelector={"eks.amazonaws.com/nodegroup": dice.one("a", "b")},
        tolerations=[{"key": "dedicated", "operator": "Exists"}],
    )
    fields = {
        "handler": RUNTIME,
        "overhead": {"podFixed": {"cpu": "250m", "memory": "120Mi"}},
        "scheduling": scheduling,
    }
    return {"apiVersion": "node.k8s.io/v1", "kind": "RuntimeClass", "metadata": metadata(RUNTIME), **fields}


def leave_to_admission(dice: Dice, spec: Json) -> None:
    """Makes a template's spec depend on these objects."""
    if dice.uses("admission", 0.4):
        spec["runtimeClassName"] = RUNTIME
        spec.pop("overhead", None)
    if dice.uses("admission", 0.4):
        spec["containers"][0]["resources"].pop("requests", None)


def keep_pod_level_valid(dice: Dice, spec: Json) -> None:
    """The API server takes no pod whose containers exceed its own resources, as a LimitRange's defaults may."""
    if "admission" in dice.features:
        spec.pop("resources", None)
    asked = [thousandths(part) for each in containers_of(spec) for part in each["resources"].values()]
    for bound, amounts in spec.get("resources", {}).items():
        least = {name: sum(each[name] for each in asked) for name in amounts}
        spec["resources"] = {
            bound: amounts | {name: f"{least[name]}m" for name in least if least[name] > milli(amounts[name])}
        }


def make_admission(dice: Dice) -> list[Json]:
    if "admission" not in dice.features:
        return []
    ranges = [limit_range(dice, f"range-{index}") for index in range(dice.randint(1, 3))]
    return [runtime_class(dice), *ranges, *dice.times(lambda: quota(dice), 0, 1)]
