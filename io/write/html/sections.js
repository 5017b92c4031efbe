
// The sections of the text, with none of their rows cut.

function nodesOfWave(names) {
  const details = make("details", "", make("summary", "", `List the ${counted(names.length, "node")}`));
  details.fill = () => details.children.length === 1 && names.forEach((name) => details.append(nodeLink(name)));
  details.addEventListener("toggle", details.fill);
  return details;
}

function drawRow(section, columns, row) {
  const cells = columns.map((column) => {
    const [text, tone] = row.cells[column] ?? ["", "plain"];
    const cell = make("td", section.numeric[column] ? `${tone} number` : tone, ...(text ? prose(text) : []));
    if (column && section.titles[column]?.[0]) cell.dataset.title = section.titles[column][0];
    return cell;
  });
  const details = row.details.map(([text, tone]) => make("td", tone, ...prose(text)));
  const title = row.cells.slice(0, 2).map(([text]) => text).join(": ");
  const show = () => visit({ title, nodes: row.nodes });

  if (row.nodes.length && section.name === "removals") details.push(make("td", "", nodesOfWave(row.nodes)));
  else if (row.nodes.length)
    cells.findLast((cell) => cell.firstChild).append(" ", button("action word", row.nodes.length > 1 ? "Show nodes" : "Show node", show));
  for (const detail of details) detail.colSpan = columns.length;
  return make("tbody", "", make("tr", "", ...cells), ...details.map((detail) => make("tr", "detail", detail)));
}

// A column with nothing in it is left out, as in the text.
function drawRows(section) {
  const columns = [...section.numeric.keys()].filter((column) => section.rows.some((row) => row.cells[column]?.[0]));
  const titles = columns.map((column) => make("th", section.numeric[column] ? "number" : "", section.titles[column]?.[0] ?? ""));
  const table = make("table", "", section.titles.length ? make("thead", "", make("tr", "", ...titles)) : "");
  return list(section.rows, (row) => drawRow(section, columns, row), table);
}

function drawVerdict(section) {
  const heading = make("h1", section.tone, ...prose(section.heading));
  const lines = section.preamble.map(([text, tone]) => make("p", tone, ...prose(text)));
  heading.id = "title";
  document.title = `${section.preamble.some(([, tone]) => tone === "wary") ? "What if: " : ""}${section.heading}`;
  byId("verdict").append(heading, ...lines, drawRows(section));
}

function drawSection(section) {
  const element = make("section", "", make("h2", section.tone, ...prose(section.heading)), drawRows(section));
  if (section.name) element.id = section.name;
  return element;
}

function unfoldForPrinting() {
  for (const rest of document.querySelectorAll("main .rest")) rest.click();
  for (const details of document.querySelectorAll("main details")) {
    details.fill();
    details.open = true;
  }
}
