
// The panel. Each of its views is an entry of the browser's history: {node}, {title, nodes}, {search}, or null.

let opener;

const note = (text) => make("small", "", ...prose(text));
const titled = (title, items, draw) => (items.length ? [make("h3", "", title), list(items, draw)] : []);
const nodeEntry = (node) => make("li", "", nodeLink(node.name), note(node.outcome));

function podEntry([name, fate, , to], node) {
  const [words, tone] = cluster.fates[fate];
  const remark = make("small", tone, ...prose(words), ...(to ? [" ", nodeLink(to)] : []));
  const stays = node && !node.goes && !to && tone !== "wary";
  return make("li", "", make("span", "word", name), node ? make("small", "", stays ? "stays on " : "on ", nodeLink(node.name)) : "", remark);
}

function nodeView(node) {
  const facts = [node.group === undefined ? "In no group" : `Group ${cluster.groups[node.group]}`, node.offering, node.price];
  const trouble = ([, fate]) => ["bad", "wary", "plain", "faint"].indexOf(cluster.fates[fate][1]);

  markOnMap(null, node);
  return [
    make("h2", "word", node.name),
    note([...facts.filter(Boolean), `utilization ${utilizationOf(node)}`].join(" \u00b7 ")),
    make("p", node.stalls ? "bad" : "", ...prose(node.outcome)),
    ...(node.cautions ?? []).map((caution) => make("p", "wary", ...prose(caution))),
    ...titled(counted(node.pods.length, "pod"), [...node.pods].sort((one, other) => trouble(one) - trouble(other)), (pod) => podEntry(pod)),
    ...titled(`${counted(node.arrivals.length, "pod")} arriving`, node.arrivals, (name) => make("li", "", make("span", "word", name))),
  ];
}

function nodesView(title, names) {
  const nodes = names.map((name) => nodesByName.get(name));
  markOnMap(nodes, null);
  return [make("h2", "", ...prose(title)), list(nodes, nodeEntry)];
}

// A workload or a group is unfolded if it is one of few results.
function resultEntry(entry, isUnfolded) {
  if (entry.kind === "pod") return podEntry(entry.pods[0].pod, entry.pods[0].node);
  if (entry.kind === "node") return nodeEntry(entry.nodes[0]);

  const isGroup = entry.kind === "group";
  const name = isGroup ? `Group ${entry.name}` : entry.name;
  const size = note(isGroup ? counted(entry.nodes.length, "node") : counted(entry.pods.length, "pod"));
  if (!isUnfolded) return make("li", "", button("word", name, () => visit({ search: name })), size);
  const members = isGroup ? list(entry.nodes, nodeEntry) : list(entry.pods, ({ pod, node }) => podEntry(pod, node));
  return make("li", "", make("b", "word", name), size, members);
}

function searchView({ search, isWide }) {
  const { entries: best, others, partial } = find(search);
  const entries = isWide ? partial : best;
  const widen = button("", `Show the ${counted(others, "other name")} with this in it`, () => visit({ search, isWide: true }));

  markOnMap(entries.flatMap((entry) => entry.nodes), null);
  return [
    make("h2", "", entries.length ? counted(entries.length, "result") : "Nothing has such a name"),
    list(entries, (entry) => resultEntry(entry, entries.length <= 3)),
    others && !isWide ? widen : "",
  ];
}

function contentOf(view) {
  if (view?.node) return nodeView(nodesByName.get(view.node));
  if (view?.nodes) return nodesView(view.title, view.nodes);
  if (view?.search) return searchView(view);
  markOnMap(null, null);
  return [note("Choose a node to see its pods, and why it stays or goes.")];
}

function render(view) {
  const aside = document.querySelector("aside");
  const hadFocus = aside.contains(document.activeElement);

  byId("panel").replaceChildren(...contentOf(view));
  aside.classList.toggle("open", Boolean(view));
  aside.scrollTop = 0;
  if (hadFocus) (view ? aside : opener)?.focus();
}

function restore(view) {
  byId("search").value = view?.search ?? "";
  render(view);
}

function visit(view) {
  const aside = document.querySelector("aside");

  if (!aside.contains(document.activeElement)) opener = document.activeElement;
  history.pushState(view, "");
  restore(view);
  if (view) aside.focus({ preventScroll: true });
}

// One search is one entry of the history, however many letters it takes.
function typeIntoSearch(search) {
  const view = search.trim() ? { search } : null;
  history[history.state?.search ? "replaceState" : "pushState"](view, "");
  opener = byId("search");
  render(view);
}

function startPanel() {
  document.querySelector("aside").hidden = byId("search").hidden = false;
  byId("search").addEventListener("input", ({ target }) => typeIntoSearch(target.value));
  byId("back").addEventListener("click", () => history.back());
  byId("close").addEventListener("click", () => visit(null));
  document.addEventListener("keydown", ({ key }) => key === "Escape" && history.state && visit(null));
  window.addEventListener("popstate", ({ state }) => restore(state));
  history.replaceState(null, "");
  render(null);
}
