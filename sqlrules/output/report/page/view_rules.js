// All rules, narrowed by the controls.

const RULES_AT_ONCE = 50;

function rulesView(state) {
  const found = narrowed(state);
  const { shown, more } = firstOf(found.rules, RULES_AT_ONCE, state);
  const isNarrowed = Object.keys(state).some((name) => !["view", "segment", "order", "shown", "onPaper"].includes(name));
  const partial =
    `This page holds ${whole(rules.length)} of the result's ${whole(report.total)} rules: ` +
    "the best of each product, the most confident, and the shortest.";
  return {
    title: "Rules",
    statement: found.statement,
    notes: [...(holdsEveryRule ? [] : [partial]), ...revenueNotes()],
    content: [
      isNarrowed && link("a.onward.in-place", { view: "rules" }, "Clear the filters"),
      shown.length ? ruleTable(shown, state) : notice(rules.length ? "No rule on this page meets all of that." : NO_RULES),
      more,
    ],
    sheet: () => ruleSheet(found.rules),
  };
}
