"""What exact plans buy for pods with affinity, spreads and priorities."""

import unittest
from collections import Counter

from manifests import apart
from support import EXACT, HOST, ZONE, answer, claim, exact, group, mounting, node, pod, storage_class

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
TAINT = {"key": "reserved", "effect": "NoSchedule"}
ZONAL = [group(zone, 8, "64Gi", labels={ZONE: zone}) for zone in "abc"]

# With these beside the pods in question, no strategy but the packer's is afforded.
BALLAST = [node(f"full-{index}", 1, pool=None, taints=[TAINT]) for index in range(4100)]


def service(app, replicas, cpu=1, **spec):
    return [
        pod(f"{app}-{index}", cpu=cpu, memory="1Mi", owner=f"ReplicaSet/{app}", labels={"app": app}, **spec)
        for index in range(replicas)
    ]


def beside(app, key=HOST):
    return {"podAffinity": {REQUIRED: [{"labelSelector": {"matchLabels": {"app": app}}, "topologyKey": key}]}}


def spread(app, *keys, skew=1):
    common = {"whenUnsatisfiable": "DoNotSchedule", "labelSelector": {"matchLabels": {"app": app}}, "maxSkew": skew}
    return {"topologySpreadConstraints": [{"topologyKey": key, "nodeTaintsPolicy": "Honor", **common} for key in keys]}


def each(count, make):
    return [one for index in range(count) for one in make(index)]


def packed(objects, *flags):
    """The checker is slow on so many nodes, and does not judge these plans."""
    return answer("plan", [*BALLAST, *objects], EXACT, "--scale-down-enabled=false", *flags)


def outcome(plan):
    return len(plan["newNodes"]), len(plan["unschedulable"])


class Shapes(unittest.TestCase):
    def assert_outcome(self, objects, nodes, stuck=0):
        self.assertEqual(outcome(packed(objects)), (nodes, stuck))
        self.assertEqual(outcome(exact("plan", objects, "--scale-down-enabled=false")), (nodes, stuck))


class Followers(Shapes):
    def test_each_web_pod_keeps_its_room_beside_a_cache(self):
        def pair(index):
            cache, web = f"cache{index}", f"a-web{index}"
            rules = beside(cache) | apart({"app": web}, HOST)
            return service(cache, 3, affinity=apart({"app": cache}, HOST)) + service(web, 3, affinity=rules)

        self.assert_outcome([ZONAL[0], *each(8, pair)], 6)

    def test_several_services_share_the_nodes_of_one(self):
        def star(index):
            hub = f"hub{index}"
            return service(hub, 2) + each(3, lambda arm: service(f"arm{index}-{arm}", 2, affinity=beside(hub)))

        self.assert_outcome([ZONAL[0], *each(6, star)], 6)

    def test_a_chain_by_host_is_cut_where_the_node_is_full(self):
        links = each(10, lambda index: service(f"link{index}", 1, affinity=beside(f"link{index + 1}")))
        self.assert_outcome([ZONAL[0], *links, *service("link10", 1)], 1, stuck=3)

    def test_pods_that_attract_each_other_get_a_node_that_holds_them_all(self):
        flocks = each(3, lambda index: service(f"flock{index}", 5, affinity=beside(f"flock{index}")))
        self.assert_outcome([ZONAL[0], group("small", 2, price=0.01), *flocks], 3)

    def test_a_provider_with_a_waiting_claim_leaves_room_for_its_follower(self):
        def pair(index):
            store = service(f"store{index}", 1, 3, volumes=mounting(f"data{index}"))
            return [
                claim(f"data{index}", "1Gi"),
                *store,
                *service(f"app{index}", 1, 3, affinity=beside(f"store{index}")),
            ]

        self.assert_outcome([ZONAL[0], storage_class("local", "disk.example.com"), *each(5, pair)], 5)

    def test_followers_use_the_room_beside_running_providers_first(self):
        running = [node("old", 4, pool=None), pod("cache-old", "old", labels={"app": "cache"})]
        self.assert_outcome(
            [ZONAL[0], *running, *service("cache", 1), *service("web", 10, affinity=beside("cache"))], 1
        )


class Zones(Shapes):
    def test_a_chain_by_zone_is_placed_from_its_end(self):
        links = each(47, lambda index: service(f"link{index:02}", 1, affinity=beside(f"link{index + 1:02}", ZONE)))
        self.assert_outcome([*ZONAL, *links, *service("link47", 1)], 6)

    def test_pods_that_repel_each_other_get_one_zone_each(self):
        apps = each(8, lambda index: service(f"app{index}", 4, affinity=apart({"app": f"app{index}"}, ZONE)))
        self.assert_outcome([*ZONAL, *apps], 3, stuck=8)

    def test_a_spread_over_two_keys_is_even_in_both(self):
        groups = [group(zone + sort, 8, labels={ZONE: zone, "sort": sort}) for zone in "ab" for sort in "xy"]
        plan = packed(
            [*groups, *each(8, lambda index: service(f"app{index}", 4, **spread(f"app{index}", ZONE, "sort")))]
        )
        self.assertEqual(outcome(plan), (4, 0))
        for letter in (0, 1):
            self.assertEqual(set(Counter(new["group"][letter] for new in plan["newNodes"]).values()), {2})


class HostSpreads(Shapes):
    def test_services_share_each_node_evenly(self):
        apps = each(4, lambda index: service(f"app{index}", 12, "500m", **spread(f"app{index}", HOST)))
        self.assert_outcome([ZONAL[0], *apps], 3)
        counts = Counter(
            (entry["pod"].split("-")[0], entry["node"]) for entry in packed([ZONAL[0], *apps])["placements"]
        )
        self.assertEqual(set(counts.values()), {4})

    def test_so_they_do_with_a_spread_over_zones_too(self):
        apps = each(4, lambda index: service(f"app{index}", 24, "500m", **spread(f"app{index}", ZONE, HOST)))
        self.assertEqual(Counter(new["group"] for new in packed([*ZONAL, *apps])["newNodes"]), {"a": 2, "b": 2, "c": 2})

    def test_a_full_node_holds_the_level_at_zero(self):
        full = [node("old", 1, pool=None), pod("filler", "old")]
        self.assert_outcome([ZONAL[0], *full, *service("app", 10, "100m", **spread("app", HOST, skew=2))], 5)

    def test_pods_that_need_a_node_each_share_them_with_the_others(self):
        groups = [group("small", 2, price=0.21), group("large", 64, "256Gi", price=6.4)]
        plan = packed(
            [
                *groups,
                *service("agent", 100, "100m", affinity=apart({"app": "agent"}, HOST)),
                *service("web", 300, "600m"),
            ]
        )
        self.assertEqual(plan["scaleUp"], [{"group": "small", "from": 0, "to": 100}])


class Priorities(Shapes):
    @staticmethod
    def ladder(steps):
        """Each priority has a pod of 5 cores or one of 3, and only one of each fills a node."""
        return each(steps, lambda step: service(f"app{step:02}", 1, 5 if step < steps // 2 else 3, priority=step))

    def test_they_cost_nothing_while_every_pod_is_placed(self):
        self.assert_outcome([ZONAL[0], *self.ladder(40)], 20)

    def test_a_limit_leaves_out_the_lowest(self):
        for steps in (8, 60):
            pods = each(steps, lambda step: service(f"app{step:02}", 2, 2, priority=step))
            plan = packed([group("a", 8, maxSize=3), *pods])
            placed = {entry["pod"].split("-")[0] for entry in plan["placements"]}
            self.assertEqual(placed, {f"default/app{step:02}" for step in range(steps - 6, steps)})

    def test_a_provider_has_the_priority_of_its_follower(self):
        pods = service("web", 1, 4, priority=9, affinity=beside("cache")) + service("cache", 1, 4, priority=1)
        plan = packed([group("a", 8, maxSize=1), *pods, *service("other", 4, 2, priority=5)])
        self.assertEqual({entry["pod"] for entry in plan["placements"]}, {"default/web-0", "default/cache-0"})


if __name__ == "__main__":
    unittest.main()
