"""ResourceClaims and their templates, for the pods and workloads of a cluster.

A search for devices meets an error only where it would on every node, since the rules leave open which nodes are tried.
"""

from copy import deepcopy

from device_objects import GPU_DRIVER, claim_template, only_on, reserve, resource_claim, selectors

from .applications import families
from .devices import EXTENDED, FABRIC_DRIVER, NIC_DRIVER, ROOT, make_classes, make_slices, make_taint_rule

FACTS = f"device.attributes['{GPU_DRIVER}']"
GPU_SELECTORS = (
    f"{FACTS}.model == 'A100'",
    f"{FACTS}.model.lowerAscii().matches('^[ah]1.*0$')",
    f"{FACTS}.index % 2 == 0",
    f"{FACTS}.index in [0, 1, 3]",
    f"has({FACTS}.fast) && {FACTS}.fast",
    f"{FACTS}.fast || {FACTS}.index >= 0",
    f"{FACTS}.?fast.orValue(true)",
    f"cel.bind(v, {FACTS}.driverVersion, v.isGreaterThan(semver('1.9.0')) && v.major() == 1)",
    f"device.capacity['{GPU_DRIVER}'].memory.isLessThan(quantity('41Gi'))",
)
TOLERATIONS = (
    {"operator": "Exists"},
    {"key": "xid", "value": "79"},
    {"key": "xid", "operator": "Equal", "value": "48"},
)
DRIVERS = {"gpu": GPU_DRIVER, "large": GPU_DRIVER, "nic": NIC_DRIVER, "fabric": FABRIC_DRIVER}


def make_need(dice, classes, may_take_all):
    """An exact request or an alternative, without its name."""
    of_class = dice.choice(classes)
    need = {"deviceClassName": of_class, **dice.maybe(0.25, tolerations=dice.some(TOLERATIONS))}
    if may_take_all and dice.chance(0.3):
        need["allocationMode"] = "All"
    else:
        need |= dice.maybe(0.3, count=dice.one(1, 2, 2, 2, 3))
    if of_class == "nic":
        need |= dice.maybe(0.7, capacity={"requests": {"bandwidth": dice.one("1G", "3G", "5G", "8G")}})
    elif of_class != "fabric":
        need |= dice.maybe(0.35, selectors=selectors(*dice.some(GPU_SELECTORS)))
        need |= dice.maybe(0.1, capacity={"requests": {"memory": dice.one("20Gi", "41Gi")}})
    return need


def make_request(dice, name, classes, may_take_all):
    if dice.chance(0.25):
        return {
            "name": name,
            "firstAvailable": [{"name": each, **make_need(dice, classes, may_take_all)} for each in "ab"],
        }
    return {"name": name, "exactly": make_need(dice, classes, may_take_all) | dice.maybe(0.05, adminAccess=True)}


def make_constraint(dice, requests):
    names = [each["name"] + dice.one("", "/a" if "firstAvailable" in each else "") for each in requests]
    sort = dice.one("matchAttribute", "matchAttribute", "distinctAttribute")
    return {sort: dice.one(ROOT, ROOT, f"{GPU_DRIVER}/index"), **dice.maybe(0.4, requests=dice.some(names))}


def make_asks(dice, classes, pools_are_usable):
    """A claim's spec.devices."""
    if dice.chance(0.3):
        count = 33 if dice.chance(0.05) else 1
        return {"requests": [{"name": "r0", "exactly": {"deviceClassName": "gpu", "count": count}}]}
    is_constrained = dice.chance(0.25)
    may_take_all = pools_are_usable and not is_constrained and dice.chance(0.4)
    requests = [make_request(dice, f"r{index}", classes, may_take_all) for index in range(dice.one(1, 1, 1, 2))]
    return {"requests": requests} | ({"constraints": [make_constraint(dice, requests)]} if is_constrained else {})


class Claims:
    """A running pod holds some devices of the right driver, whether they are what it asks for or not."""

    def __init__(self, dice, slices, pools_are_usable):
        self.objects = []
        self._dice, self._pools_are_usable = dice, pools_are_usable
        specs = [each["spec"] for each in slices]
        self._free = [(spec, device) for spec in specs for device in spec.get("devices", [])]
        self._classes = ["gpu", "gpu"] + [
            name for name in DRIVERS if any(DRIVERS[name] == each["driver"] for each in specs)
        ]

    def equip(self, family):
        dice = self._dice
        for way in dice.one(
            *[[self._own]] * 5, [self._share], [self._extend], [self._own, self._share], [self._own, self._extend]
        ):
            way(family)

    def abandon(self, node):
        """Adds an allocated claim that no pod uses."""
        claim = resource_claim("default/abandoned", self._asks())
        self.objects += [claim] if self._allocate(claim, node) else []

    def _asks(self):
        return make_asks(self._dice, self._classes, self._pools_are_usable)

    def _own(self, family):
        dice, asks = self._dice, self._asks()
        self.objects += [claim_template(f"{family.namespace}/{family.name}", asks)] if dice.chance(0.95) else []
        for each in family.pods + family.templates:
            each["spec"].setdefault("resourceClaims", []).append(
                {"name": "own", "resourceClaimTemplateName": family.name}
            )
        for pod in family.pods:
            name, node = f"{pod['metadata']['name']}-own", pod["spec"].get("nodeName")
            its_asks = self._asks() if dice.chance(0.08) else asks
            claim = resource_claim(f"{family.namespace}/{name}", its_asks, pod)
            if node and not self._allocate(claim, node):
                pod["status"]["resourceClaimStatuses"] = [{"name": "own"}]
                continue
            pod["status"]["resourceClaimStatuses"] = [{"name": "own", "resourceClaimName": name}]
            self.objects.append(claim)
            if node:
                reserve(claim, pod)
            if dice.chance(0.06):
                self._ail(claim, pod)

    def _ail(self, claim, pod):
        match self._dice.randrange(4):
            case 0:
                claim["metadata"]["deletionTimestamp"] = self._dice.ago(10)
            case 1:
                claim["metadata"]["ownerReferences"][0]["uid"] = "another"
            case 2:
                self.objects.remove(claim)
            case 3 if "nodeName" not in pod["spec"]:
                del pod["status"]["resourceClaimStatuses"]

    def _share(self, family):
        dice, name = self._dice, f"{family.name}-shared"
        claim = resource_claim(f"{family.namespace}/{name}", self._asks())
        running = [pod for pod in family.pods if "nodeName" in pod["spec"]]
        if running and not self._allocate(claim, running[0]["spec"]["nodeName"]):
            return
        self.objects.append(claim)
        for each in family.pods + family.templates:
            each["spec"].setdefault("resourceClaims", []).append({"name": "shared", "resourceClaimName": name})
        for pod in running:
            reserve(claim, pod)
        if running and dice.chance(0.15):
            other = dice.one({"resource": "pods"}, {"apiGroup": "example.com", "resource": "jobs"})
            claim["status"]["reservedFor"].append({"name": "other", "uid": "other", **other})

    def _extend(self, family):
        name, count = self._dice.choice(EXTENDED), self._dice.one(1, 1, 2)
        for each in family.pods + family.templates:
            resources = each["spec"]["containers"][0].setdefault("resources", {})
            for key in ("requests", "limits"):
                resources[key] = resources.get(key, {}) | {name: str(count)}
        asks = {"requests": [{"name": "r0", "exactly": {"deviceClassName": "gpu", "count": count}}]}
        for pod in (each for each in family.pods if "nodeName" in each["spec"]):
            claim = resource_claim(f"{family.namespace}/{pod['metadata']['name']}-extended", asks, pod)
            if self._allocate(claim, pod["spec"]["nodeName"]):
                mapping = {"containerName": "main", "resourceName": name, "requestName": "r0"}
                status = {"resourceClaimName": claim["metadata"]["name"], "requestMappings": [mapping]}
                pod["status"]["extendedResourceClaimStatus"] = status
                reserve(claim, pod)
                self.objects.append(claim)

    def _allocate(self, claim, node):
        """Whether the node had a device for its first request."""
        request = claim["spec"]["devices"]["requests"][0]
        need = request.get("exactly") or request["firstAvailable"][0]
        driver, name = DRIVERS[need["deviceClassName"]], request["name"] + ("" if "exactly" in request else "/a")
        near = [each for each in self._free if each[0]["driver"] == driver and each[0].get("nodeName", node) == node]
        taken = self._dice.sample(near, min(need.get("count", 1), 2, len(near)))
        if not taken:
            return False
        results = [self._result(*each, need) | {"request": name} for each in taken]
        spec, device = taken[0]
        is_tied = "nodeName" in spec or "nodeName" in device or "bindsToNode" in device
        selector = only_on(node) if is_tied else (spec | device).get("nodeSelector")
        claim["status"] = {
            "allocation": {"devices": {"results": results}, **({"nodeSelector": selector} if selector else {})}
        }
        if "bindingConditions" in device:
            self._bind(claim["status"], results[0])
        return True

    def _result(self, spec, device, need):
        result = {"driver": spec["driver"], "pool": spec["pool"]["name"], "device": device["name"]}
        result |= {key: device[key] for key in ("bindingConditions", "bindingFailureConditions") if key in device}
        if need.get("adminAccess"):
            return result | {"adminAccess": True}
        if device.get("allowMultipleAllocations") and self._dice.chance(0.9):
            share = f"00000000-0000-4000-8000-{self._dice.randrange(10**12):012}"
            return result | {"shareID": share, "consumedCapacity": {"bandwidth": self._dice.one("1G", "2G", "4G")}}
        self._free.remove((spec, device))
        return result

    def _bind(self, status, result):
        dice = self._dice
        conditions = [{"type": each, "status": "True"} for each in dice.one([], ["Attached"], ["Attached"], ["Failed"])]
        status["allocation"] |= dice.maybe(0.8, allocationTimestamp=dice.ago(10, 600, 601))
        status["devices"] = [{key: result[key] for key in ("driver", "pool", "device")} | {"conditions": conditions}]


def make_devices(dice, nodes, objects):
    """Returns the new objects, and gives claims to some of the pods and workloads."""
    pools_are_usable, names = dice.chance(0.7), [each["metadata"]["name"] for each in nodes]
    slices = make_slices(dice, nodes, not pools_are_usable)
    claims, share = Claims(dice, deepcopy(slices), pools_are_usable), dice.one(0.4, 0.7, 1)
    for family in families(objects):
        if dice.chance(share * (0.5 if family.kind == "DaemonSet" or family.name == "filler" else 1)):
            claims.equip(family)
    if dice.chance(0.2):
        claims.abandon(dice.choice(names))
    return slices + make_classes(dice) + claims.objects + [make_taint_rule(dice, names)] * dice.chance(0.15)
