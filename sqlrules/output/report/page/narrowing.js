// Which rules a state asks for, in which order, and how to say so.

const NAMES_IN_A_STATEMENT = 3;

// Each order gives a rule's figures. Higher ones come first, and later ones break ties.
const ORDERS = [
  { key: "", title: "Short and clear first", figures: [(rule) => -rule.length, (rule) => rule.evidence] },
  hasScore && { key: "score", title: "Best to recommend", figures: [(rule) => rule.figure("score")] },
  { key: "baskets", title: "Most baskets", figures: [(rule) => rule.count] },
  { key: "confidence", title: "Highest confidence", figures: [(rule) => rule.confidence] },
  { key: "lift", title: "Highest lift", figures: [(rule) => rule.lift] },
  hasChance && { key: "chance", title: "Furthest above chance", figures: [(rule) => rule.adjustedLift] },
  hasRevenue && { key: "revenue", title: "Most revenue", figures: [(rule) => rule.revenue ?? -Infinity] },
].filter(Boolean);
// Both directions of a rule share most figures, and then the surer one comes first.
const TIE_BREAKERS = [(rule) => -rule.length, (rule) => rule.count, (rule) => rule.confidence];
const DIRECTIONS = { "": "with", consequent: "that lead to", antecedent: "that follow from" };

const chosenOrder = (state) => withKey(ORDERS, state.order) ?? ORDERS[0];
const chosenSide = (state) => (["antecedent", "consequent"].includes(state.side) ? state.side : "");
const namesOf = (some) => some.map((product) => product.name);
const isWithin = (rule, some) => rule.products.every((product) => some.includes(product));

function sorted(some, order) {
  // The figures are rounded to 32 bits, so that those which differ only by floating-point noise are ties.
  const keys = [...order.figures, ...TIE_BREAKERS].map((figure) => new Float32Array(some.map(figure)));
  const places = some.map((_, place) => place);
  places.sort((one, other) => {
    for (const key of keys) if (key[one] !== key[other]) return key[other] - key[one];
    return 0;
  });
  return places.map((place) => some[place]);
}

// Keep the rules that share no product with an earlier kept one. `about` gives a rule's products.
function withoutRepeats(some, about, most) {
  const [kept, told] = [[], new Set()];
  for (const rule of some) {
    if (kept.length === most) break;
    if (about(rule).some((product) => told.has(product))) continue;
    kept.push(rule);
    for (const product of rule.products) told.add(product);
  }
  return kept;
}

// A condition has `keeps`, a test of a rule, and its `words`. Some also know their `total` in the whole result.

function withAnyOf(some, words, state) {
  const [wanted, side] = [new Set(some), chosenSide(state)];
  const holds = (items) => items.some((product) => wanted.has(product));
  return {
    keeps: side ? (rule) => holds(rule[side]) : (rule) => holds(rule.antecedent) || holds(rule.consequent),
    words: `${DIRECTIONS[side]} ${words}`,
    total: some.length === 1 ? () => totalsByProduct(chosenSegment(state), side).get(some[0]) ?? 0 : undefined,
  };
}

function termInWords(term, found) {
  const names = found.length ? abridged(namesOf(found), NAMES_IN_A_STATEMENT) : "no product here has such a name";
  return found.length === 1 ? names : `“${term.replace(QUOTED, "$1")}” (${names})`;
}

function* productConditions(state) {
  if (state.product) {
    const product = withKey(products, state.product);
    yield withAnyOf(product ? [product] : [], product?.name ?? "a product that is not on this page", state);
  }
  if (state.theme) {
    const members = withKey(themes, state.theme)?.products ?? [];
    yield {
      keeps: (rule) => isWithin(rule, members),
      words: `within the theme of ${abridged(namesOf(members), 2)}`,
    };
  }
  for (const term of termsToFind(state.search)) {
    const found = productsFound(term);
    const isRuleId = !found.length && columns.id.includes(term);
    if (isRuleId) yield { keeps: (rule) => rule.id === term, words: `with the id ${term}` };
    else yield withAnyOf(found, termInWords(term, found), state);
  }
  for (const term of termsOf(state.without)) {
    const found = productsLeftOut(term);
    const { keeps } = withAnyOf(found, "", {});
    yield { keeps: (rule) => !keeps(rule), words: `without ${termInWords(term, found)}` };
  }
}

function* figureConditions(state) {
  const [confidence, lift, baskets] = [state.confidence, state.lift, state.baskets].map(Number);
  if (confidence > 0) {
    yield {
      keeps: (rule) => 100 * rule.count >= confidence * rule.antecedentCount,
      words: `with a confidence of at least ${confidence}%`,
      total: Number.isInteger(confidence) ? () => totalWithConfidence(chosenSegment(state), confidence) : undefined,
    };
  }
  if (lift > 0) yield { keeps: (rule) => rule.lift >= lift, words: `with a lift of at least ${lift}` };
  if (baskets > 0) yield { keeps: (rule) => rule.count >= baskets, words: `in at least ${counted(baskets, "basket")}` };
}

// Count the whole result's rules that meet some conditions, if the page can know that.
function totalOf(conditions, segment) {
  if (!conditions.length) return totalWithConfidence(segment, 0);
  return conditions.length === 1 ? conditions[0].total?.() : undefined;
}

function statementOf(which, shown, total) {
  if (total === shown) return `${counted(shown, "rule")}${which}.`;
  if (total === undefined) return `Rules${which}: ${whole(shown)} shown, and the whole result may have more.`;
  return `Rules${which}: ${whole(shown)} of ${whole(total)} shown.`;
}

function segmentInWords(segment) {
  return segment ? ` where ${report.segmentColumn} is ${segment.name}` : "";
}

// Return a state's rules in order, and a sentence that states both their number and every condition.
function narrowed(state) {
  const segment = chosenSegment(state);
  const conditions = [...productConditions(state), ...figureConditions(state)];
  const kept = rules.filter(
    (rule) => (!segment || rule.segment === segment) && conditions.every(({ keeps }) => keeps(rule)),
  );
  const total = holdsEveryRule ? kept.length : totalOf(conditions, segment);
  const which = conditions.map(({ words }) => ` ${words}`).join(",") + segmentInWords(segment);
  return { rules: sorted(kept, chosenOrder(state)), statement: statementOf(which, kept.length, total) };
}
