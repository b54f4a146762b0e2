// Choosing a product, and then what leads to it and what follows from it.

const PRODUCTS_AT_ONCE = 60;
const RULES_ON_EACH_SIDE = 8;

function productsView(state) {
  const product = withKey(products, state.product);
  return product && !state.find ? productView(product, state) : productListView(state);
}

function productListView(state) {
  const [segment, term] = [chosenSegment(state), state.find?.trim() ?? ""];
  const totals = totalsByProduct(segment);
  const close = new Set(withWholeWords(term));
  const found = productsFound(term)
    .filter((product) => totals.has(product))
    .sort((one, other) => close.has(other) - close.has(one) || totals.get(other) - totals.get(one));
  const { shown, more } = firstOf(found, PRODUCTS_AT_ONCE, state);
  const entry = (product) => element("li", productLink(product), " ", element("span.muted", totals.get(product) ? counted(totals.get(product), "rule") : "no rule"));
  const absent = `It may be spelt otherwise, sell too rarely to have a rule${report.isFiltered ? ", or have been filtered out" : ""}.`;
  return {
    title: "Products",
    statement: `${counted(found.length, "product")}${term && ` named like “${term}”`}${segmentInWords(segment)}.`,
    content: [
      state.product && !term ? notice("The product that this link names is not on this page.") : null,
      found.length ? [hint("Choose one to see what leads to it and what follows from it."), element("ul.products", shown.map(entry))] : notice(absent),
      more,
    ],
    sheet: () => productSheet(found, totals),
  };
}

function productView(product, state) {
  const about = { segment: state.segment, product: product.key };
  const all = narrowed(about);
  const leading = sideOfProduct({ ...about, side: "consequent" }, state);
  const following = sideOfProduct({ ...about, side: "antecedent", order: hasScore && "score" }, state);
  const key = hint("A bar is the rule's confidence.", hasChance && " Its grey part is what chance alone gives.");
  return {
    title: product.name,
    statement: all.statement,
    notes: state.onPaper ? revenueNotes() : [],
    content: [
      commonestPartner(product, all.rules, state),
      state.onPaper
        ? [leading, following]
        : [element("div.flow", leading, element("div.centre", element("bdi.name", product.name)), following), all.rules.length > 0 && key],
      themesOfProduct(product, state),
    ],
    sheet: () => ruleSheet(all.rules),
  };
}

function sideOfProduct(wanted, state) {
  const found = narrowed(wanted);
  const leads = wanted.side === "consequent";
  const title = element("h3", leads ? "What leads to it" : "What follows from it");
  if (!found.rules.length) return element("section.empty", title, hint("No rule on this page."));
  if (state.onPaper) {
    const { shown, more } = firstOf(found.rules, RULES_ON_EACH_SIDE, state);
    return element("section", title, ruleTable(shown, state), more);
  }
  const entries = found.rules.slice(0, RULES_ON_EACH_SIDE).map((rule) => partnerEntry(rule, wanted, state));
  return element(
    leads ? "section.leading" : "section.following",
    title,
    hint(leads ? "Of the baskets with these, how many also hold it?" : "Of the baskets with it, how many also hold these?"),
    element("ol", entries),
    link("a.onward", { view: "rules", ...wanted }, `See the table: ${found.count}`),
  );
}

function partnerEntry(rule, { side, product }, state) {
  const partners = side === "consequent" ? rule.antecedent : rule.consequent;
  const beside = rule[side].filter(({ key }) => key !== product);
  const chance = hasChance ? `, by chance ${twoPlaces(rule.chanceLift)}` : "";
  return element(
    "li",
    element("p.partner", ruleLink(rule, sideNames(partners)), " ", bold(percent(rule.confidence))),
    confidenceBar(rule),
    hint(
      beside.length > 0 && [side === "consequent" ? "It comes along with " : "Given also ", sideNames(beside), " · "],
      `${whole(rule.count)} of ${counted(rule.antecedentCount, "basket")} · lift ${twoPlaces(rule.lift)}${chance}`,
      segmentTag(rule.segment, state),
      doubtTag(rule),
    ),
  );
}

// The clearest partners come first, and a best seller is seldom among them.
function commonestPartner(product, itsRules, state) {
  const [rule] = sorted(itsRules.filter((each) => each.length === 2), withKey(ORDERS, "baskets"));
  if (!rule) return null;
  const partner = rule.products.find((each) => each !== product);
  return element("p", "Its commonest partner in these rules is ", productLink(partner), `, in ${counted(rule.count, "basket")}.`, segmentTag(rule.segment, state));
}

function themesOfProduct(product, state) {
  const segment = chosenSegment(state);
  const own = themes.filter((theme) => theme.products.includes(product) && (!segment || theme.segment === segment));
  const largest = Math.max(...own.map(weightOf));
  return own.length > 0 && [element("h3", "Its theme"), element("ol.cards", own.map((theme) => themeCard(theme, largest, state)))];
}
