"""How full a node's own pools of devices are."""

from collections import Counter

from .device_pools import DeviceId, DevicePool


def pool_utilization(pool: DevicePool, held: set[DeviceId]) -> float:
    """The mean over its counter sets, each by its fullest counter, and over the devices that consume none."""
    used: Counter[tuple[str, str]] = Counter()
    for device in pool.devices:
        used.update(device.consumes if device.id in held else {})
    fullest: dict[str, float] = {}
    for counter, total in pool.counters.items():
        fullest[counter[0]] = max(fullest.get(counter[0], 0), used[counter] / total if total else 0)
    plain = [device.id for device in pool.devices if not device.consumes]
    return (sum(fullest.values()) + len(held.intersection(plain))) / (len(fullest) + len(plain) or 1)
