// The data, and the makings of elements. Names reach the page only as text nodes, never as markup.
"use strict";

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const cluster = report.cluster ?? { nodes: [] };
const nodesByName = new Map(cluster.nodes.map((node) => [node.name, node]));

const counted = (count, noun) => `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function button(className, label, action) {
  const element = make("button", className, label);
  element.addEventListener("click", action);
  return element;
}

function nodeLink(name) {
  return nodesByName.has(name) ? button("word", name, () => visit({ node: name })) : make("span", "word", name);
}

// Running text, in which names stay whole and those of nodes are links. A plain word is never taken for a node.
function prose(text) {
  return text.split(/( )/).flatMap((word) => {
    const [, name, rest] = word.match(/^(.*?)([,;:.?]?)$/s);
    if (nodesByName.has(name) && /[a-z].*[-.\d]/.test(name)) return [nodeLink(name), rest];
    return /.[-/]./.test(word) ? make("span", "word", word) : word;
  });
}

// Draws the first items, and the rest on request or for printing, so that no list slows the page.
function list(items, draw, container = make("ul", "")) {
  const atFirst = 60;
  const rest = button("action rest", `Show all ${items.length.toLocaleString("en-US")}`, () => {
    for (const item of items.slice(atFirst)) container.append(draw(item));
    rest.remove();
  });
  container.append(...items.slice(0, atFirst).map((item) => draw(item)));
  return make("div", "", container, items.length > atFirst ? rest : "");
}
