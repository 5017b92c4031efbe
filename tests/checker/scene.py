"""All that the replay of one document works on."""

from .cluster import Cluster
from .documents import Json
from .drain import DrainRules
from .groups import find_groups, is_awaited, is_ready
from .karpenter import offer_in, offer_of
from .nodes import Node
from .policy import Policy
from .pool_budgets import Allowances
from .pool_growth import Growth
from .pool_removal import disruption_reason
from .pools import Pools
from .preemptions import Preemptions
from .sizes import Sizes
from .state import State
from .steps import Newcomer, Steps
from .templates import template_of, with_device_readiness
from .verdict import Verdict


class Scene:
    def __init__(self, document: Json, state: State, policy: Policy, verdict: Verdict) -> None:
        state = with_device_readiness(state, policy)
        self.document, self.state, self.policy = document, state, policy
        self.verdict = verdict
        self.groups = find_groups(state, policy)
        self.group_of = {node.name: group for group in self.groups.values() for node in group.members}
        templates = {name: template_of(group, state, policy) for name, group in self.groups.items()}
        self.templates = {name: template for name, template in templates.items() if template}
        self.pools = Pools(state, policy)
        self.growth = Growth(document, state, policy, self.pools, verdict)
        self.allowances = Allowances(self.pools, policy.now)
        starting_pods = [pod for each in self.templates.values() for pod in each.pods] + self.growth.templates.daemons
        self.cluster = Cluster(state, policy, policy.now, starting_pods)
        self.cluster.closed |= self.pools.starting_nodes()
        self.by_scheduler = document.get("placement") == "scheduler"
        for name, node in state.nodes.items():
            if node.is_being_deleted(policy.now) or (name in self.group_of and is_awaited(node, state, policy)):
                self.cluster.closed.add(name)
            if not self.by_scheduler:
                self.cluster.spared[name] = [pod for pod in state.pods_on[name] if policy.is_expendable(pod)]
        if document.get("preemptions") and not self.by_scheduler:
            self.verdict.fault("preemptions", "no pod preempts under exact placement")
        self.preemptions = Preemptions(document.get("preemptions") or [], state, policy, self.verdict)
        self.steps = Steps(self.cluster, DrainRules(state, policy), self.preemptions, self.by_scheduler, self.verdict)
        self.sizes = Sizes(document, state, policy, self.groups, self.templates)

    def announce_new_nodes(self) -> None:
        self.sizes.check(self.verdict)
        self.growth.check_sizes(self.document.get("scaleUp") or [])
        for index, entry in enumerate(self.document.get("newNodes") or []):
            step, name, group = f"newNodes[{index}]", entry["name"], entry["group"]
            if name in self.state.nodes or name in self.steps.announced:
                self.verdict.fault(step, f"the name {name} is taken")
            elif group not in self.templates and group not in self.pools.by_name:
                self.verdict.fault(step, f"{group} is not a group with a template")
            elif template := self.templates.get(group) or self.growth.announce(step, entry):
                self.steps.announced[name] = Newcomer(template, entry.get("stage") or 1)
                if not entry["upcoming"]:
                    self.verdict.added += 1
                    self.verdict.added_cost += self.price_of_new(entry) or 0

    def price_of_new(self, entry: Json) -> float | None:
        group = self.groups.get(entry["group"])
        return group.price if group else self.pools.price(offer_in(entry))

    def price_of(self, node: Node) -> float | None:
        if group := self.group_of.get(node.name):
            return group.price
        return self.pools.price(offer_of(node)) if self.pools.pool_of(node) else None

    def pays_for_moves(self, node: Node, moves: int) -> bool | None:
        """Whether a day of the node costs as much as so many restarts. None if that depends on an unknown price."""
        due = self.policy.move_cost * moves if is_ready(node, self.policy) else 0
        price = self.price_of(node)
        if due and price is None:
            return None
        return due <= 24 * (price or 0) + 1e-6

    def remove(self, step: str, entry: Json) -> None:
        """Replays one scaleDown entry, whose node is in the cluster."""
        name = entry["node"]
        node = self.cluster.nodes[name]
        group = self.group_of.get(name) or self.pools.pool_of(node)
        if entry["group"] != (group and group.name):
            complain = self.verdict.refute if entry["group"] is None else self.verdict.fault
            complain(step, f"{name} belongs to {group and group.name}, not {entry['group']}")
        daemons = {pod.name for pod in self.steps.rules.judge(node, self.cluster.pods_on[name]).vanishing if pod.daemon}
        on_node = {pod.name for pod in self.cluster.pods_on[name]}
        evicted = {pod.name for pod in self.state.pods_on[name] if pod.daemon} - on_node  # listed or not
        if set(entry.get("daemonPods", daemons)) - evicted != daemons:
            self.verdict.refute(step, f"its daemon pods are {sorted(daemons)}, not {entry['daemonPods']}")
        self._spend_allowance(step, node, entry["wave"])
        for move in (move for move in entry["moves"] if move["to"] in self.growth.upcoming):
            self.verdict.fault(step, f"{move['pod']} moves to {move['to']}, which is in flight")
        self.steps.remove(step, entry)
        self.verdict.removed += 1
        self.verdict.removed_cost += self.price_of(node) or 0

    def _spend_allowance(self, step: str, node: Node, wave: int) -> None:
        """A node that is named in a drain may go although its pool allows none, in a wave of its own."""
        pool, reason = self.pools.pool_of(node), disruption_reason(self.cluster.pods_on[node.name])
        if pool is None or self.policy.each or not self.steps.rules.are_karpenters(node):
            return
        if not self.allowances.spend(pool, node, reason, wave, least=int(self.document["kind"] == "Drain")):
            self.verdict.fault(step, f"wave {wave} overspends the disruption budgets of {pool.name}")

    def require_each_node_once(self, names: set[str]) -> None:
        listed = (entry["node"] for entry in self.document["scaleDown"] + self.document["unremovable"])
        self.verdict.require_each_once("scaleDown and unremovable", names, listed)

    def needs_for_moves(self, name: str) -> bool:
        """Whether moved pods are a cause for this new node. Under the scheduler, another run's may land on it."""
        if self.by_scheduler:
            return bool(self.document["scaleDown"])
        return any(move["to"] == name for move in self.moves())

    def moves(self) -> list[Json]:
        return [move for entry in self.document["scaleDown"] for move in entry["moves"]]
