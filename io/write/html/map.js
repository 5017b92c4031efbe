
// The map: a tile for each node, before the plan and after it. It is one stop for the Tab key.

const nodeOfTile = new Map();
const percent = (share) => `${Math.round(100 * share)}%`;

function utilizationOf(node) {
  const [before, after] = [node.before ?? node.after, node.after ?? node.before].map(percent);
  return before === after ? before : `${before} \u2192 ${after}`;
}

function drawTiles(nodes, when, blocked) {
  const tiles = make("div", "tiles");
  for (const node of nodes) {
    if (node.before === null && when === "before") continue;
    const tile = make("button", "tile");
    tile.tabIndex = nodeOfTile.size ? -1 : 0;
    tile.title = `${node.name}: ${utilizationOf(node)}. ${node.outcome}`;
    tile.style.setProperty("--share", Math.min(node[when] ?? 1, 1));
    tile.classList.toggle("removed", node.goes && when === "after");
    tile.classList.toggle("added", node.before === null);
    tile.classList.toggle("blocked", node.stalls || blocked.has(node.name));
    nodeOfTile.set(tile, node);
    tiles.append(tile);
  }
  return tiles;
}

// Left and Right go from tile to tile; Up and Down from group to group.
function tileToward(key, tile) {
  const tiles = [...nodeOfTile.keys()];
  const group = tile.closest(".group");
  return {
    ArrowLeft: tiles[tiles.indexOf(tile) - 1],
    ArrowRight: tiles[tiles.indexOf(tile) + 1],
    ArrowUp: group.previousElementSibling?.querySelector(".tile"),
    ArrowDown: group.nextElementSibling?.querySelector(".tile"),
    Home: tiles[0],
    End: tiles.at(-1),
  }[key];
}

function listenToMap(map) {
  map.addEventListener("click", ({ target }) => nodeOfTile.has(target) && visit({ node: nodeOfTile.get(target).name }));
  map.addEventListener("focusin", ({ target }) => {
    for (const stop of map.querySelectorAll('[tabindex="0"]')) stop.tabIndex = -1;
    target.tabIndex = 0;
  });
  map.addEventListener("keydown", (event) => {
    const next = event.altKey ? null : tileToward(event.key, event.target);
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
}

function drawMap() {
  const map = byId("map");
  const rows = [...cluster.groups, "In no group"].map((name) => ({ name, nodes: [] }));
  const blockers = report.sections.find((section) => section.name === "blockers");
  const blocked = new Set(blockers?.rows.flatMap((row) => row.nodes));
  const count = cluster.nodes.length;
  const stalls = (row) => row.nodes.some((node) => node.stalls);

  map.style.setProperty("--tile", count > 2000 ? "6px" : count > 300 ? "11px" : "22px");
  for (const node of cluster.nodes) rows[node.group ?? cluster.groups.length].nodes.push(node);
  rows.sort((one, other) => stalls(other) - stalls(one) || other.nodes.length - one.nodes.length);
  for (const { name, nodes } of rows.filter((row) => row.nodes.length)) {
    nodes.sort((one, other) => (other.before ?? -1) - (one.before ?? -1));
    map.append(make("div", "group", make("b", "word", name), ...["before", "after"].map((when) => drawTiles(nodes, when, blocked))));
  }
  if (cluster.isDrain) byId("mark").textContent = "cannot go";
  listenToMap(map);
}

// Dims all nodes but those found, unless that is null, and outlines the chosen one.
function markOnMap(found, chosen) {
  const lit = new Set(found);
  for (const [tile, node] of nodeOfTile) {
    tile.classList.toggle("found", lit.has(node));
    tile.classList.toggle("chosen", node === chosen);
  }
  byId("map").classList.toggle("filtered", found !== null);
}
