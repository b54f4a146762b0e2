// What was mined, and one rule in words.

function showOverview() {
  byId("origin").textContent = `Result: ${report.name} · Source: ${report.source} · Mined ${report.minedAt}`;
  const figures = [["basket", report.baskets], ["rule", report.total], ["item", report.items]];
  if (report.segmentColumn) figures.push(["segment", report.segments.length]);
  for (const [noun, count] of figures) {
    const name = `${noun}${count === 1 ? "" : "s"}${noun === "item" ? " in rules" : ""}`;
    byId("figures").append(element("div", {}, element("dt", {}, name), element("dd", {}, whole(count))));
  }
  for (const [name, value] of report.settings) {
    byId("settings").append(element("li", {}, element("span", {}, `${name} `), value));
  }
  for (const note of report.notes) byId("notes").append(element("p", { className: "hint" }, note));

  const shown = report.rules.length;
  byId("selection").hidden = shown === report.total;
  byId("selection").textContent =
    `This page shows the best ${whole(shown)} of ${whole(report.total)} rules: half by lift, and half by leverage ` +
    `(support above chance)${report.segmentColumn ? ", with the segments taking turns" : ""}. ` +
    "Search covers only these. Filter the result to see others.";
  byId("empty").hidden = shown > 0;
  byId("rules").hidden = shown === 0;
  byId("amount-warning").hidden = !report.hasAmounts;
}

function showDetail(rule) {
  if (!rule) return byId("detail").replaceChildren(element("p", { className: "hint" }, "No rule matches."));
  const bold = (text) => element("b", {}, text);
  const bar = (name, share, kind) => [
    element("div", { className: "share" }, name, bold(percent(share))),
    element("div", { className: "track" }, element("div", { className: `bar ${kind}`, style: `width: ${100 * share}%` })),
  ];
  const [left, right] = SIDES.map((side) => element("span", { className: side }, ...itemChips(rule, side)));
  const where = report.segmentColumn ? `Where ${report.segmentColumn} is ${segmentName(rule.segment)}, of` : "Of";
  const amounts = !report.hasAmounts ? [] : [
    element(
      "p", {},
      "In baskets with both, the left side took ", bold(money(rule.antecedent_amount)),
      ` (of ${money(rule.antecedent_total)} in all) and the right `, bold(money(rule.consequent_amount)),
      ` (of ${money(rule.consequent_total)}). If every basket that lacks the right side added it, `,
      "at the mean spend of those with both, that would bring ", bold(money(rule.missed_amount)), ". This is no forecast.",
    ),
  ];
  byId("detail").replaceChildren(
    element(
      "p", { className: "rule" },
      `${where} the ${counted(rule.antecedent_count, "basket")} with `, left, bold(whole(rule.count)),
      " also held ", right, "which is ", bold(`${twoPlaces(rule.lift)} times`), " the usual rate.",
    ),
    ...bar("In those baskets", rule.confidence, ""),
    ...bar(report.segmentColumn ? "In all of the segment's baskets" : "In all baskets", rule.confidence / rule.lift, "usual"),
    ...amounts,
    element("p", { className: "hint" }, `rule_id ${rule.id}`),
  );
}
