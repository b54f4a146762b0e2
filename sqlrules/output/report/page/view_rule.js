// One rule in words, and side by side in every segment that has it.

const NAMED_SEGMENTS = 10;

function ruleView(state) {
  const everywhere = rules.filter(({ id }) => id === state.rule).sort((one, other) => other.segment.baskets - one.segment.baskets);
  if (!everywhere.length) return { title: "Rule", statement: "This rule is not on this page.", content: [], sheet: () => ruleSheet([]) };
  const segment = chosenSegment(state) ?? withKey(segments, state.of) ?? everywhere[0].segment;
  const rule = everywhere.find((each) => each.segment === segment);
  const { antecedent, consequent, id } = everywhere[0];
  return {
    title: `${sideInWords(antecedent)} → ${sideInWords(consequent)}`,
    statement: `One rule${hasSegments ? `, in ${counted(everywhere.length, "segment")}` : ""}.`,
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
  const [first, others] = [rule.antecedent, rule.consequent].map((side) => between(" + ", side.map(productLink)));
  const share = (title, value, byChance) => [element("p.partner", title, " ", bold(percent(value))), bar(value, byChance)];
  const usual = rule.confidence / rule.lift;
  return element(
    "section.card",
    element("h3", `How often${segmentInWords(hasSegments && rule.segment)}`, doubtTag(rule)),
    element(
      "p",
      `Of the ${counted(rule.antecedentCount, "basket")} with `, first, ", ", bold(whole(rule.count)), " also held ", others, ". ",
      `That is ${percent(rule.support)} of all ${counted(rule.segment.baskets, "basket")}`,
      "customers" in columns ? `, bought by ${counted(rule.figure("customers"), "customer")}.` : ".",
    ),
    share("In those baskets", rule.confidence, 0),
    hasChance && share("In those baskets, by chance alone", rule.chanceConfidence, 1),
    share("In all baskets", usual, 1),
    element(
      "p",
      "Its lift is ", bold(twoPlaces(rule.lift)),
      hasChance
        ? [`, where chance alone gives ${twoPlaces(rule.chanceLift)}. So they meet `, bold(`${twoPlaces(rule.adjustedLift)} times`), " as often as by chance."]
        : ".",
    ),
  );
}

function moneyInWords(rule) {
  const [first, others] = [rule.antecedent, rule.consequent].map(sideInWords);
  const count = rule.figure("priced_count");
  const lacking = rule.figure("priced_antecedent_count") - count;
  const spent = (side, names) =>
    element("li", bold(money(rule.figure(`${side}_amount`))), ` on ${names}, out of ${money(rule.figure(`${side}_total`))} in all baskets with ${rule[side].length > 1 ? "these" : "it"}`);
  return element(
    "section.card",
    element("h3", REVENUE_TITLE),
    otherBaskets && notice(`These figures come from other baskets: ${otherBaskets}.`),
    element("p", `In the ${counted(count, "basket")} with all of these products, customers spent `, bold(money(rule.revenue)), " on them:"),
    element("ul.spent", spent("antecedent", first), spent("consequent", others)),
    count > 0 && lacking > 0 &&
      element(
        "p",
        `Another ${counted(lacking, "basket")} held ${first} without ${others}. Had each added it, and spent as much on it as the others did, that would have brought `,
        bold(money(rule.figure("missed_amount"))), ". This is no forecast.",
      ),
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
