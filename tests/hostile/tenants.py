"""Tenants that keep apart: anti-affinity terms that are alike but for whom each exempts."""

from checker.constraints import REQUIRED

from .applications import families
from .constraints import PREFERRED
from .dice import NAMESPACES, TOPOLOGY_KEYS

TENANTS = ("a", "b", "c")
NAME = "kubernetes.io/metadata.name"


def exists(key):
    return {"key": key, "operator": "Exists"}


def not_in(key, *values):
    return {"key": key, "operator": "NotIn", "values": list(values)}


def of_pods(*requirements):
    return {"labelSelector": {"matchExpressions": list(requirements)}}


def of_namespaces(*requirements):
    return {"namespaceSelector": {"matchExpressions": list(requirements)}}


def terms_of(dice, tenant, namespace):
    """Each way to say "all but mine"."""
    other, anywhere = dice.choice(TENANTS), {"namespaceSelector": {}}
    return (
        of_pods(exists("tenant")) | {"mismatchLabelKeys": ["tenant"]},
        of_pods(exists("tenant")) | {"mismatchLabelKeys": ["tenant"]} | anywhere,
        of_pods(exists("tenant")) | {"mismatchLabelKeys": ["tenant", "app"]} | anywhere,
        of_pods(not_in("tenant", tenant, other)) | anywhere,
        of_pods(exists("tenant"), {"key": f"of-{tenant}", "operator": "DoesNotExist"}) | anywhere,
        of_pods(exists("app"), dice.one(not_in("tenant", tenant), not_in(f"of-{other}", "yes"))) | anywhere,
        of_pods(exists("tenant")) | of_namespaces(not_in(NAME, namespace)),
        of_pods() | of_namespaces(exists("team"), not_in("team", dice.one("red", "blue"))),
        of_pods(exists("tenant")) | of_namespaces(exists(NAME), not_in(NAME, namespace)),
        of_pods() | of_namespaces(exists(NAME), not_in(NAME, namespace)) | {"namespaces": [NAMESPACES[0]]},
    )


def make_tenants(dice, objects):
    """Gives most workloads a tenant, and a term or two of the forms that the cluster has drawn."""
    forms = dice.some(range(len(terms_of(dice, "", ""))))
    keys = {form: dice.choice(TOPOLOGY_KEYS) for form in forms}
    are_preferred = dice.chance(0.25)
    for family in families(objects):
        if dice.chance(0.7 if family.kind == "DaemonSet" else 0.1):
            continue
        tenant = dice.choice(TENANTS)
        labels = {"tenant": tenant, f"of-{tenant}": "yes", f"of-{dice.choice(TENANTS)}": "yes"}
        terms = [
            terms_of(dice, tenant, family.namespace)[form] | {"topologyKey": keys[form]}
            for form in dice.times(lambda: dice.choice(forms), 0 if dice.chance(0.3) else 1)
        ]
        rules = {PREFERRED: [{"weight": dice.one(1, 1, 30), "podAffinityTerm": each} for each in terms]}
        for each in family.pods + family.templates:
            each["metadata"]["labels"] = each["metadata"].get("labels", {}) | labels
            each["spec"].setdefault("affinity", {})["podAntiAffinity"] = rules if are_preferred else {REQUIRED: terms}
