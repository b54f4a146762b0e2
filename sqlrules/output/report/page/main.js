// The controls, and the state that the charts and the table share.

const TYPING_PAUSE = 150; // milliseconds
const INPUTS = ["search", "least-confidence", "least-lift", "segment"].map(byId);
const view = { matching: [], order: { column: LIFT_COLUMN, descending: true }, page: 0, chosen: undefined };

const searchable = (text) => text.toLowerCase().replace(/\s+/g, " ").trim();
const namesOf = new Map(
  report.rules.map((rule) => [rule, SIDES.flatMap((side) => [...rule[side], ...labelsOf(rule, side)]).map(searchable)]),
);

// Each word must occur in one of the rule's items or labels. Text "in quotes" must be a whole one.
function searchTest() {
  const query = searchable(byId("search").value);
  const exact = query.match(/^"(.*)"$/)?.[1];
  const words = query.split(" ");
  return (rule) => {
    const names = namesOf.get(rule);
    return rule.id === query || names.includes(exact) || words.every((word) => names.some((name) => name.includes(word)));
  };
}

function matchingRules() {
  const isFound = searchTest();
  const segment = report.segments[byId("segment").selectedIndex - 1];
  const [confidence, lift] = [byId("least-confidence").value / 100, Number(byId("least-lift").value)];
  return report.rules.filter(
    (rule) => (!segment || rule.segment === segment.name) && rule.confidence >= confidence && rule.lift >= lift && isFound(rule),
  );
}

function refresh() {
  view.matching = sorted(matchingRules(), view.order);
  view.page = 0;
  byId("matching").textContent = `${whole(view.matching.length)} of ${counted(report.rules.length, "rule")}`;
  choose(view.matching[0]);
  drawCharts();
}

function drawCharts() {
  drawScatter(view.matching, chooseAndShow);
  drawGraph(view.matching, chooseAndShow, searchFor);
}

function choose(rule) {
  view.chosen = rule;
  showDetail(rule);
  drawTable(view, chooseAndShow);
}

function chooseAndShow(rule) {
  choose(rule);
  byId("detail").scrollIntoView({ block: "nearest", behavior: "smooth" });
}

function searchFor(label) {
  byId("search").value = `"${searchable(label)}"`;
  refresh();
}

function sortBy(column) {
  view.order = { column, descending: column === view.order.column ? !view.order.descending : column.className === "number" };
  // The graph above changes its height, and the table should stay under the pointer.
  const before = byId("table").getBoundingClientRect().top;
  refresh();
  scrollBy(0, byId("table").getBoundingClientRect().top - before);
}

function turnPage(step) {
  view.page += step;
  drawTable(view, chooseAndShow);
}

function afterPause(work) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, TYPING_PAUSE);
  };
}

function start() {
  byId("segment").hidden = !report.segmentColumn;
  byId("segment").append(element("option", { value: "" }, `Every ${report.segmentColumn}`));
  for (const { name, baskets } of report.segments) {
    byId("segment").append(element("option", {}, `${segmentName(name)} (${counted(baskets, "basket")})`));
  }
  const refreshSoon = afterPause(refresh);
  for (const input of INPUTS) input[input.tagName === "SELECT" ? "onchange" : "oninput"] = refreshSoon;
  byId("reset").onclick = () => {
    for (const input of INPUTS) input.value = "";
    refresh();
  };
  byId("previous").onclick = () => turnPage(-1);
  byId("next").onclick = () => turnPage(1);
  buildHeader(sortBy);
  refresh();
  // Also when a scroll bar takes some of the width.
  new ResizeObserver(afterPause(() => byId("scatter").layout.width !== byId("scatter").clientWidth && drawCharts())).observe(byId("scatter"));
}

showOverview();
if (report.rules.length) start();
