
// Draws the report. What is wrong comes before the map, and the rest after it.

const [verdict, ...sections] = report.sections;
const isTrouble = (section) => section.tone === "bad" || section.name === "blockers";

drawVerdict(verdict);
byId("nodes").before(...sections.filter(isTrouble).map(drawSection));
byId("nodes").after(...sections.filter((section) => !isTrouble(section)).map(drawSection));
window.addEventListener("beforeprint", unfoldForPrinting);
if (report.cluster) {
  byId("nodes").hidden = false;
  drawMap();
  startPanel();
}
