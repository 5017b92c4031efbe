"""A workload's objects once a plan has been carried out."""

from collections.abc import Iterator

from workloads.objects import CREATED, HOST, Object, meta


def pod_name(pod: Object) -> str:
    return f"{pod['metadata']['namespace']}/{pod['metadata']['name']}"


def new_nodes(plan: Object, objects: list[Object]) -> Iterator[Object]:
    """The plan's new nodes, and their daemon pods."""
    templates = {each["metadata"]["name"]: each["spec"]["template"] for each in objects if each["kind"] == "NodeGroup"}
    daemon_sets = [each for each in objects if each["kind"] == "DaemonSet"]
    for entry in plan["newNodes"]:
        name, template = entry["name"], templates[entry["group"]]
        metadata = meta(name, labels=template["metadata"]["labels"] | {HOST: name})
        spec = template["spec"] | {"providerID": f"example://{name}"}
        yield {"apiVersion": "v1", "kind": "Node", "metadata": metadata, "spec": spec, "status": template["status"]}
        for each in daemon_sets:
            metadata = {"name": f"{each['metadata']['name']}-{name}", "namespace": each["metadata"]["namespace"]}
            spec = each["spec"]["template"]["spec"] | {"nodeName": name}
            yield {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}


def moves_of(plan: Object) -> list[Object]:
    return [move for removal in plan["scaleDown"] for move in removal["moves"]]


def applied(plan: Object, objects: list[Object]) -> list[Object]:
    """For an exact plan, on a cluster with no daemon pods, claims or budgets. `objects` is left as it is."""
    removed = {removal["node"] for removal in plan["scaleDown"]}
    hosts = {each["pod"]: each["node"] for each in plan["placements"]}
    hosts |= {move["pod"]: move["to"] for move in moves_of(plan)}
    running = {"phase": "Running", "startTime": CREATED}
    after = []
    for each in (*objects, *new_nodes(plan, objects)):
        if each["kind"] == "Pod" and (host := hosts.get(pod_name(each))):
            after.append(each | {"spec": each["spec"] | {"nodeName": host}, "status": running})
        elif each["kind"] != "Node" or each["metadata"]["name"] not in removed:
            after.append(each)
    return after
