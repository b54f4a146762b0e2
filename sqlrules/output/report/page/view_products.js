// Choosing a product, and then what leads to it and what follows from it.

const PRODUCTS_AT_ONCE = 60;
const RULES_ON_EACH_SIDE = 10;

// Each side that the chosen product can stand on has its own wording. A confidence is about a whole side. So where the
// product shares its side, the question says so, and each entry names the others above its figure.
const SIDES = {
  consequent: {
    kind: "leading",
    title: "What leads to it",
    question: "Of the baskets with these, how many also hold it?",
    sharedQuestion: "Of the baskets with these, how many also hold both it and the products named with it?",
    partners: (rule) => rule.antecedent,
    wholeSide: (names) => prose`Leading to ${names}:`,
  },
  antecedent: {
    kind: "following",
    title: "What follows from it",
    question: "Of the baskets with it, how many also hold these?",
    sharedQuestion: "Of the baskets with both it and the products named with it, how many also hold these?",
    partners: (rule) => rule.consequent,
    wholeSide: (names) => prose`Of the baskets with ${names}:`,
    order: hasScore && "score",
  },
};

function productsView(state) {
  const product = withKey(products, state.product);
  return product ? productView(product, state) : productListView(state);
}

function productListView(state) {
  const [segment, term] = [chosenSegment(state), state.find?.trim() ?? ""];
  const totals = totalsByProduct(segment);
  const closest = new Set(term ? withWholeWords(term) : []);
  const found = productsFound(term)
    .filter((product) => totals.has(product))
    .sort((one, other) => closest.has(other) - closest.has(one) || totals.get(other) - totals.get(one));
  const { shown, more } = firstOf(found, PRODUCTS_AT_ONCE, state);
  const entries = shown.map((product) => {
    const itsRules = totals.get(product) ? counted(totals.get(product), "rule") : "no rule";
    return element("li", productLink(product), " ", element("span.muted", itsRules));
  });
  const filteredOut = report.isFiltered ? ", have been filtered out," : "";
  return {
    title: "Products",
    statement: `${counted(found.length, "product")}${term && ` named like “${term}”`}${segmentInWords(segment)}.`,
    content: [
      state.product && notice("The product that this link names is not on this page."),
      found.length
        ? [hint("Choose one to see what leads to it and what follows from it."), element("ul.products", entries)]
        : notice(`It may sell too rarely to have a rule${filteredOut} or be spelt otherwise.`),
      more,
    ],
    sheet: () => productSheet(found, totals),
  };
}

function productView(product, state) {
  const about = { segment: state.segment, product: product.key };
  const all = narrowed(about);
  const [leading, following] = Object.entries(SIDES).map(([side, { order }]) => {
    const wanted = { ...about, side, order };
    return state.onPaper ? sideAsTable(wanted, state) : sideAsBars(wanted, state);
  });
  const centre = element("div.centre", element("bdi.name", product.name));
  const picture = [
    hint("A bar is a rule's confidence.", hasChance && " Its grey part is what chance alone gives."),
    element("div.flow", leading, centre, following),
  ];
  const noRule = notice(
    "It is in no rule on this page: none of its partners met the settings at the foot of the page.",
  );
  return {
    title: product.name,
    statement: all.statement,
    notes: [...partialNotes(), ...(state.onPaper ? revenueNotes() : [])],
    content: [
      commonestPartner(product, all.rules, state),
      all.rules.length ? (state.onPaper ? [leading, following] : picture) : noRule,
      themesOfProduct(product, state),
    ],
    sheet: () => ruleSheet(all.rules),
  };
}

function sideAsTable(wanted, state) {
  const { shown, more } = firstOf(narrowed(wanted).rules, RULES_ON_EACH_SIDE, state);
  return shown.length > 0 && [element("h3", SIDES[wanted.side].title), ruleTable(shown, state), more];
}

// A longer rule mostly owes its strength to a shorter one within it. So no partner is shown twice, and the product
// shares its side with others only if it never stands there alone.
function sideAsBars(wanted, state) {
  const { kind, title, question, sharedQuestion, partners } = SIDES[wanted.side];
  const found = narrowed(wanted);
  if (!found.rules.length) return element("section", element("h3", title), hint("No rule on this page."));
  const alone = found.rules.filter((rule) => rule[wanted.side].length === 1);
  const shown = withoutRepeats(alone.length ? alone : found.rules, partners, RULES_ON_EACH_SIDE);
  const entries = shown.map((rule) => partnerEntry(rule, wanted, state));
  const toTable = link(
    "a.onward",
    { view: "rules", ...wanted },
    `See ${counted(found.rules.length, "rule")} in a table`,
  );
  return element(
    `section.${kind}`,
    element("h3", title),
    hint(alone.length ? question : sharedQuestion, wanted.order ? " Best offers first." : " Short and clear first."),
    element("div", element("ol", entries), toTable),
  );
}

function partnerEntry(rule, { side }, state) {
  const { partners, wholeSide } = SIDES[side];
  const chance = hasChance ? `, by chance ${twoPlaces(rule.chanceLift)}` : "";
  const figures = `${whole(rule.count)} of ${counted(rule.antecedentCount, "basket")} · lift ${twoPlaces(rule.lift)}`;
  return element(
    "li",
    rule[side].length > 1 && element("p.whole-side", wholeSide(sideNames(rule[side]))),
    element("p.partner", ruleLink(rule, sideNames(partners(rule))), " ", bold(percent(rule.confidence))),
    confidenceBar(rule),
    hint(figures, chance, segmentTag(rule.segment, state), doubtTag(rule)),
  );
}

// Name the partner that is bought most often with a product. The clearest partners seldom include a best seller.
function commonestPartner(product, itsRules, state) {
  const pairs = itsRules.filter((rule) => rule.length === 2);
  const [rule] = sorted(pairs, withKey(ORDERS, "baskets"));
  if (!rule) return null;
  const partner = productLink(rule.products.find((each) => each !== product));
  const sentence = prose`Its commonest partner on this page is ${partner}, in ${counted(rule.count, "basket")}.`;
  return element("p", sentence, segmentTag(rule.segment, state));
}

function themesOfProduct(product, state) {
  const segment = chosenSegment(state);
  const own = themes.filter((theme) => theme.products.includes(product) && (!segment || theme.segment === segment));
  const shown = inOrder(own).slice(0, THEMES_AT_ONCE);
  return shown.length > 0 && [element("h3", shown.length > 1 ? "Its themes" : "Its theme"), themeCards(shown, state)];
}
