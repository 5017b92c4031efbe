"""What becomes of ResourceClaims when a what-if takes pods off their nodes."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain

from .device_claims import consumer_name
from .devices import claims_in_use, claims_reserved_for_others
from .documents import namespace_of
from .objects import Objects
from .state import State


def users_by_claim(state: State) -> dict[str, set[tuple[str, str | None]]]:
    """Each pod, with its node."""
    users: dict[str, set[tuple[str, str | None]]] = {name: set() for name in state.inventory.claims}
    for pod in chain(*state.pods_on.values()):
        for claim in users.keys() & claims_in_use(pod):
            users[claim].add((pod.name, pod.node))
    return users


@contextmanager
def claims_let_go(objects: Objects) -> Iterator[None]:
    before = State(objects.values()) if objects.all_of("ResourceClaim") else None
    yield
    if before is None:
        return
    lasting, after = claims_reserved_for_others(before), users_by_claim(State(objects.values()))
    for name, users in users_by_claim(before).items():
        claim, left = objects["ResourceClaim", name], {pod for pod, _ in users - after[name]}
        status = claim.get("status") or {}
        if left and not users & after[name] and name not in lasting:
            claim["status"] = {}
        elif left and name not in lasting:
            consumers = status.get("reservedFor") or []
            status["reservedFor"] = [each for each in consumers if consumer_name(each, namespace_of(claim)) not in left]
