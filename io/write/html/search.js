
// Finding pods, workloads, nodes and groups by a part of their names.

let index;

// Each entry has the keys that it is found by, its pods and its nodes. It is made at the first search.
function makeIndex() {
  const podEntry = (pod, node) => ({ kind: "pod", name: pod[0], pods: [{ pod, node }], nodes: [node ?? nodesByName.get(pod[3])] });
  const pods = [...cluster.pending.map((pod) => podEntry(pod)), ...cluster.nodes.flatMap((node) => node.pods.map((pod) => podEntry(pod, node)))];
  const workloads = cluster.workloads.map(([name]) => ({ kind: "workload", name, pods: [], nodes: [] }));
  const groups = cluster.groups.map((name) => ({ kind: "group", name, pods: [], nodes: [] }));
  const nodes = cluster.nodes.map((node) => ({ kind: "node", name: node.name, pods: [], nodes: [node] }));

  for (const entry of pods) {
    const workload = workloads[entry.pods[0].pod[2]];
    workload.pods.push(entry.pods[0]);
    workload.nodes.push(entry.nodes[0]);
  }
  for (const node of cluster.nodes) groups[node.group]?.nodes.push(node);

  const entries = [...workloads.filter(({ name }) => !name.startsWith("Pod ")), ...groups, ...nodes, ...pods];
  for (const entry of entries) entry.key = asKey(entry.kind === "workload" ? entry.name : `${entry.kind} ${entry.name}`);
  return entries;
}

// "Deployment shop/web" and "deployment/shop/web" are one.
const asKey = (text) => text.trim().toLowerCase().replace(/\s+/g, "/");

// A whole name, with or without its kind and namespace, hides the names that only contain it.
function find(typed) {
  const query = asKey(typed);
  const partial = (index ??= makeIndex()).filter((entry) => entry.key.includes(query));
  const whole = partial.filter((entry) => entry.key === query || entry.key.endsWith(`/${query}`));
  return { entries: whole.length ? whole : partial, others: whole.length ? partial.length - whole.length : 0, partial };
}
