
// Draws the report. What is wrong comes before the map, and the rest after it.

const [verdict, ...sections] = report.sections;
const troubles = sections.findIndex((section) => section.tone !== "bad");
const drawn = sections.map(drawSection);

drawVerdict(verdict);
byId("nodes").before(...drawn.splice(0, troubles < 0 ? drawn.length : troubles));
byId("nodes").after(...drawn);
window.addEventListener("beforeprint", unfoldForPrinting);
if (report.cluster) {
  byId("nodes").hidden = false;
  drawMap();
  startPanel();
}
