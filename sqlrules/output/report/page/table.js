// The table of rules, a page at a time.

const PAGE_ROWS = 20;
const compareText = new Intl.Collator(undefined, { numeric: true }).compare;

const sideColumn = (side, title) => ({
  title,
  className: side,
  value: (rule) => labelsOf(rule, side).join(" "),
  cell: (rule) => itemChips(rule, side),
});
const numberColumn = (name, title, format, help) => ({
  title,
  help,
  className: "number",
  value: (rule) => rule[name],
  cell: (rule) => [format(rule[name])],
});
const SEGMENT_COLUMN = {
  title: report.segmentColumn,
  className: "segment",
  value: (rule) => rule.segment,
  cell: (rule) => [segmentName(rule.segment)],
};
const LIFT_COLUMN = {
  ...numberColumn("lift", "Lift", twoPlaces, "How many times its usual rate the right side has here"),
  cell: ({ lift }) => [twoPlaces(lift), element("span", { className: "swatch", style: `background: ${liftScale.colour(lift)}` })],
};
const AMOUNT_COLUMNS = [
  numberColumn("antecedent_amount", "Amount, left side", money, "Its lines in baskets with the whole rule"),
  numberColumn("consequent_amount", "Amount, right side", money, "Its lines in baskets with the whole rule"),
  numberColumn("missed_amount", "If all added it", money, "If every basket that lacks the right side added it, at the mean spend of those with both"),
];
const COLUMNS = [
  ...(report.segmentColumn ? [SEGMENT_COLUMN] : []),
  sideColumn("antecedent", "Baskets with"),
  sideColumn("consequent", "Also hold"),
  numberColumn("count", "Baskets", whole, "Baskets that hold both sides"),
  numberColumn("support", "Support", percent, "Their share of all baskets"),
  numberColumn("confidence", "Confidence", percent, "Their share of the baskets with the left side"),
  LIFT_COLUMN,
  ...(report.hasAmounts ? AMOUNT_COLUMNS : []),
];

// Missing values come last in either direction.
function sorted(rules, { column, descending }) {
  const compare = column.className === "number" ? (one, other) => one - other : compareText;
  return rules
    .map((rule) => [column.value(rule), rule])
    .sort(([one], [other]) => (one === null) - (other === null) || compare(one, other) * (descending ? -1 : 1))
    .map(([, rule]) => rule);
}

function buildHeader(onSort) {
  const cells = COLUMNS.map((column) =>
    element(
      "th",
      { className: column.className, title: column.help ?? "", onclick: () => onSort(column) },
      element("button", {}, column.title),
    ),
  );
  byId("table").tHead.append(element("tr", {}, ...cells));
}

function drawTable({ matching, order, page, chosen }, onChoose) {
  COLUMNS.forEach((column, place) => {
    const direction = order.descending ? "descending" : "ascending";
    byId("table").tHead.rows[0].cells[place].ariaSort = column === order.column ? direction : null;
  });
  const first = page * PAGE_ROWS;
  const rows = matching.slice(first, first + PAGE_ROWS).map((rule) =>
    element(
      "tr",
      { className: rule === chosen ? "chosen" : "", onclick: () => onChoose(rule) },
      ...COLUMNS.map((column) => element("td", { className: column.className }, ...column.cell(rule))),
    ),
  );
  byId("table").tBodies[0].replaceChildren(...rows);
  const last = first + rows.length;
  byId("page").textContent = last ? `${whole(first + 1)}–${whole(last)} of ${whole(matching.length)}` : "No rule matches.";
  byId("previous").disabled = page === 0;
  byId("next").disabled = last >= matching.length;
}
