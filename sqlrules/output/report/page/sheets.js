// What each view passes on: rows for a spreadsheet, the header first.

// A column is a title, and a function that gives its cell.
function sheet(sheetColumns, rows) {
  const present = sheetColumns.filter(Boolean);
  return [present.map(([title]) => title), ...rows.map((row) => present.map(([, cell]) => cell(row)))];
}

const hasCodes = products.some(({ item, name }) => item !== name);
const codesOf = (some) => some.map((product) => product.item).join(" + ");
const rounded = (value, digits) => (value === null ? null : Number(value.toFixed(digits)));
const SEGMENT_IN_A_SHEET = hasSegments && [report.segmentColumn, (row) => row.segment.name];

function ruleSheet(some) {
  const ofFigure = (title, column) => column in columns && [title, (rule) => rule.figure(column)];
  return sheet(
    [
      SEGMENT_IN_A_SHEET,
      ["Baskets with", (rule) => sideInWords(rule.antecedent)],
      ["Also hold", (rule) => sideInWords(rule.consequent)],
      ["Baskets", (rule) => rule.count],
      ["Baskets with the first", (rule) => rule.antecedentCount],
      ["Support", (rule) => rounded(rule.support, 6)],
      ["Confidence", (rule) => rounded(rule.confidence, 4)],
      ["Lift", (rule) => rounded(rule.lift, 3)],
      hasChance && ["Lift by chance", (rule) => rounded(rule.chanceLift, 3)],
      ofFigure("Customers", "customers"),
      ofFigure("Score", "score"),
      hasRevenue && [REVENUE_TITLE, (rule) => rounded(rule.revenue, 2)],
      ofFigure("Of which the first", "antecedent_amount"),
      ofFigure("Of which the others", "consequent_amount"),
      ofFigure("If all added the others", "missed_amount"),
      ["Caution", (rule) => rule.doubt],
      hasCodes && ["Codes, first", (rule) => codesOf(rule.antecedent)],
      hasCodes && ["Codes, others", (rule) => codesOf(rule.consequent)],
      ["rule_id", (rule) => rule.id],
    ],
    some,
  );
}

function themeSheet(some) {
  return sheet(
    [
      SEGMENT_IN_A_SHEET,
      ["Products", (theme) => sideInWords(theme.products)],
      ["Baskets with two or more", (theme) => theme.baskets],
      ["Times chance, for the first two", (theme) => rounded(theme.adjustedLift, 3)],
      hasRevenue && [REVENUE_TITLE, (theme) => theme.revenue],
      hasCodes && ["Codes", (theme) => codesOf(theme.products)],
    ],
    some,
  );
}

function productSheet(some, totals) {
  const code = hasCodes && ["Code", (product) => product.item];
  return sheet([["Product", (product) => product.name], code, ["Rules", (product) => totals.get(product)]], some);
}
