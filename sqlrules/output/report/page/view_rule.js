// One rule in words, and side by side in every segment that has it.

const NAMED_SEGMENTS = 10;

function ruleView(state) {
  const everywhere = rules
    .filter(({ id }) => id === state.rule)
    .sort((one, other) => other.segment.baskets - one.segment.baskets);
  if (!everywhere.length) {
    return { title: "Rule", statement: "This rule is not on this page.", content: [], sheet: () => ruleSheet([]) };
  }
  const segment = chosenSegment(state) ?? withKey(segments, state.of) ?? everywhere[0].segment;
  const rule = everywhere.find((each) => each.segment === segment);
  const { antecedent, consequent, id } = everywhere[0];
  return {
    title: `${sideInWords(antecedent)} → ${sideInWords(consequent)}`,
    statement: hasSegments ? `A rule in ${whole(everywhere.length)} of ${counted(segments.length, "segment")}.` : "",
    notes: state.onPaper ? revenueNotes() : [],
    content: [
      rule
        ? element("div.cards", ruleInWords(rule), hasRevenue && moneyInWords(rule))
        : notice(`It is not among this page's rules${segmentInWords(segment)}.`),
      hasSegments && acrossSegments(everywhere, state),
      hint(`rule_id ${id}`),
    ],
    sheet: () => ruleSheet(everywhere),
  };
}

function ruleInWords(rule) {
  const linked = (side) => between(() => " + ", side.map(productLink));
  const [first, others] = [rule.antecedent, rule.consequent].map(linked);
  const buyers = "customers" in columns && `, bought by ${counted(rule.figure("customers"), "customer")}`;
  const counts = prose`Of the ${counted(rule.antecedentCount, "basket")} with ${first}, ${bold(whole(rule.count))}
    also held ${others}. That is ${percent(rule.support)} of all ${counted(rule.segment.baskets, "basket")}${buyers}.`;
  const againstChance = prose`Chance alone gives ${twoPlaces(rule.chanceLift)}, so these products meet
    ${bold(`${twoPlaces(rule.adjustedLift)} times`)} as often as by chance.`;
  const rate = (title, share, byChance) => [
    element("p.partner", title, " ", bold(percent(share))),
    bar(share, byChance),
  ];
  return element(
    "section.card",
    element("h3", `How often${segmentInWords(hasSegments && rule.segment)}`, doubtTag(rule)),
    element("p", counts),
    hint(`How many hold ${sideInWords(rule.consequent)}?`),
    rate(`Of the ${counted(rule.antecedentCount, "basket")}`, rule.confidence, 0),
    hasChance && rate("Of these, by chance alone", rule.chanceConfidence, 1),
    rate("Of all baskets", rule.confidence / rule.lift, 1),
    element("p", prose`The lift is ${bold(twoPlaces(rule.lift))}. ${hasChance && againstChance}`),
  );
}

// Put a rule's revenue into words. The counts are those of the baskets that the amounts come from.
function moneyInWords(rule) {
  const [first, others] = [rule.antecedent, rule.consequent].map(sideInWords);
  const count = rule.figure("priced_count");
  const lacking = rule.figure("priced_antecedent_count") - count;
  const spent = prose`In the ${counted(count, "basket")} with all of these products, customers spent
    ${bold(money(rule.revenue))} on them:`;
  const spentOn = (side) => prose`${bold(money(rule.figure(`${side}_amount`)))} on ${sideInWords(rule[side])}, out of
    ${money(rule.figure(`${side}_total`))} in all baskets with ${rule[side].length > 1 ? "these" : "it"}`;
  const missed = prose`Another ${counted(lacking, "basket")} held ${first} without ${others}. Had each added that, and
    spent as much on it as the others did, it would have brought ${bold(money(rule.figure("missed_amount")))}.
    This is no forecast.`;
  return element(
    "section.card",
    element("h3", REVENUE_TITLE),
    otherBaskets && notice(`These figures come from other baskets: ${otherBaskets}.`),
    element("p", spent),
    element("ul.spent", element("li", spentOn("antecedent")), element("li", spentOn("consequent"))),
    count > 0 && lacking > 0 && element("p", missed),
  );
}

function acrossSegments(everywhere, state) {
  const toSegment = ({ segment }) => link("a.row-link", { ...state, segment: segment.key }, segment.name);
  const first = { title: report.segmentColumn, kind: "side", cell: (rule) => [toSegment(rule), doubtTag(rule)] };
  const having = new Set(everywhere.map((rule) => rule.segment));
  const lacking = segments.filter((segment) => !having.has(segment));
  return [
    element("h3", `By ${report.segmentColumn}`),
    table([first, ...FIGURE_COLUMNS], everywhere),
    lacking.length > 0 && hint(`It is not among this page's rules for ${abridged(namesOf(lacking), NAMED_SEGMENTS)}.`),
  ];
}
