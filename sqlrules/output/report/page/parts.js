// The parts that several views share: a rule's sides, bars, tables and long lists.

// A side's names are joined by real text, so that they stay apart when they are selected and copied.
const sideInWords = (side) => namesOf(side).join(" + ");
const sideNames = (side) =>
  between(
    () => element("span.plus", " + "),
    namesOf(side).map((name) => element("bdi.name", name)),
  );

const productLink = (product) =>
  link("a.name", { view: "products", product: product.key }, element("bdi", product.name));
const ruleLink = (rule, ...children) =>
  link("a.row-link", { view: "rule", rule: rule.id, of: hasSegments && rule.segment.key }, children);

const segmentTag = (segment, state) => hasSegments && !chosenSegment(state) && [" ", element("span.tag", segment.name)];
const doubtTag = (rule) => rule.doubt && [" ", element("span.tag.doubt", rule.doubt)];

// Draw a share as a bar. The grey part is what chance alone would fill.
function bar(share, byChance = 0) {
  const part = (kind, width) => Object.assign(element(kind), { style: `width: ${100 * width}%` });
  return element("span.bar", part("span.filled", share), part("span.by-chance", Math.min(share, byChance)));
}

const confidenceBar = (rule) => bar(rule.confidence, hasChance ? rule.chanceConfidence : 0);

// Revenue that comes from other baskets than the mined ones is marked as such wherever it is shown.
const otherBaskets = report.revenue?.otherBaskets;
const REVENUE_TITLE = otherBaskets ? "Revenue in other baskets" : "Revenue";
const otherBasketsInWords = otherBaskets && `Revenue comes from other baskets than all other figures: ${otherBaskets}.`;

function revenueNotes() {
  if (!hasRevenue) return [];
  const meaning =
    "Revenue is what a rule's products sold for in the baskets that hold them all. " +
    "Rules share sales, so it does not add up across rules.";
  return [meaning, otherBasketsInWords].filter(Boolean);
}

function partialNotes() {
  const held = `This page holds ${whole(rules.length)} of the result's ${whole(report.total)} rules`;
  return holdsEveryRule ? [] : [`${held}: the best of each product, the most confident, and the shortest.`];
}

// A column has a title, a kind, and a function that gives its cell.
const figureColumn = (title, cell) => ({ title, kind: "figure", cell });
const FIGURE_COLUMNS = [
  figureColumn("Confidence", (rule) => [percent(rule.confidence), confidenceBar(rule)]),
  figureColumn("Baskets", (rule) => whole(rule.count)),
  figureColumn("Lift", (rule) => twoPlaces(rule.lift)),
  hasChance && { title: "Lift by chance", kind: "figure.muted", cell: (rule) => twoPlaces(rule.chanceLift) },
  hasScore && figureColumn("Score", (rule) => threePlaces(rule.figure("score"))),
  hasRevenue && figureColumn(REVENUE_TITLE, (rule) => money(rule.revenue)),
].filter(Boolean);

// Draw a table. On a phone it has no header, and each figure shows its own title.
function table(tableColumns, rows) {
  const titles = tableColumns.map(({ title, kind }) => element(`th.${kind}`, title));
  const line = (row) =>
    tableColumns.map(({ title, kind, cell }) => {
      const made = element(`td.${kind}`, cell(row));
      made.dataset.title = title;
      return made;
    });
  return element(
    "table",
    element("thead", element("tr", titles)),
    element(
      "tbody",
      rows.map((row) => element("tr", line(row))),
    ),
  );
}

function ruleTable(some, state) {
  const sides = [
    { title: "Baskets with", kind: "side", cell: (rule) => ruleLink(rule, sideNames(rule.antecedent)) },
    {
      title: "Also hold",
      kind: "side.consequent",
      cell: (rule) => [sideNames(rule.consequent), segmentTag(rule.segment, state), doubtTag(rule)],
    },
  ];
  return table([...sides, ...FIGURE_COLUMNS], some);
}

// A long list is shown a step at a time. Paper has no "Show more", and gets all that a browser can lay out.
const MOST_ON_PAPER = 2000;

function firstOf(all, step, state) {
  const most = state.onPaper ? MOST_ON_PAPER : Number(state.shown) || step;
  const shown = all.slice(0, most);
  if (shown.length === all.length) return { shown, more: null };
  const toMore = link("a.button.in-place", { ...state, shown: most + 2 * step }, "Show more");
  const rest = state.onPaper ? "The download has them all." : toMore;
  return { shown, more: element("p.more", `These are the first ${whole(most)} of ${whole(all.length)}. `, rest) };
}

const NO_RULES = "There are no rules. Lower min_support or min_confidence, or loosen the filter.";
const NO_CHANCE = "What chance gives is not known for this page. Where baskets differ in size, lift overstates a rule.";

function originInWords() {
  const counts = [counted(report.baskets, "basket"), counted(report.total, "rule")];
  if (hasSegments) counts.push(counted(segments.length, "segment"));
  return [`Source: ${report.source}`, ...counts, `mined ${report.minedAt}`].join(" · ");
}

function settingsInWords() {
  const settings = [
    ["result", report.name],
    ...report.settings,
    ...(hasRevenue ? [["amount", report.revenue.amount]] : []),
  ];
  return `Settings: ${settings.map((setting) => setting.join(" ")).join(" · ")}`;
}
