// The opening view: the different stories in the baskets.
// Every view gives a title, a statement of what it shows, its content, any notes, and a function that makes its sheet.

const THEMES_AT_ONCE = 24;
const PRODUCTS_ON_A_CARD = 6;
const STORIES = 12;

function themesView(state) {
  const segment = chosenSegment(state);
  const found = segment ? themes.filter((theme) => theme.segment === segment) : segmentsInTurn(themes);
  if (!found.length) return storiesView(state);
  const { shown, more } = firstOf(found, THEMES_AT_ONCE, state);
  const largest = Math.max(...shown.map(weightOf));
  const revenueMeaning = "Revenue is what a theme's products sold for in the baskets that hold two or more of them. It adds up across themes.";
  return {
    title: "Themes",
    statement: `${counted(found.length, "group")} of products that sell together beyond chance${segmentInWords(segment)}, the strongest first.`,
    notes: hasRevenue ? [revenueMeaning, otherBasketsInWords].filter(Boolean) : [],
    content: [element("ol.cards", shown.map((theme) => themeCard(theme, largest, state))), more],
    sheet: () => themeSheet(found),
  };
}

// Each segment's best theme, then each one's second best, and so on.
function segmentsInTurn(all) {
  const firstPlaces = new Map(all.map((theme, place) => [theme.segment, place]).reverse());
  const turns = new Map(all.map((theme, place) => [theme, place - firstPlaces.get(theme.segment)]));
  return all.toSorted((one, other) => turns.get(one) - turns.get(other) || other.segment.baskets - one.segment.baskets);
}

const weightOf = (theme) => Math.max(0, hasRevenue ? theme.revenue : theme.baskets);

function themeCard(theme, largest, state) {
  const list = (some) => element("ul", some.map((product) => element("li", productLink(product))));
  const isLong = theme.products.length > PRODUCTS_ON_A_CARD + 1 && !state.onPaper;
  const rest = isLong ? theme.products.slice(PRODUCTS_ON_A_CARD) : [];
  const baskets = `${counted(theme.baskets, "basket")} with ${theme.products.length > 2 ? "two or more" : "both"}`;
  const pair = theme.products.length > 2 ? "The first two" : "They";
  const itsRules = { view: "rules", theme: theme.key, segment: hasSegments && theme.segment.key };
  return element(
    "li.card",
    element(
      "p.headline",
      hasRevenue ? [bold(money(theme.revenue)), ` ${REVENUE_TITLE.toLowerCase()}`] : [bold(whole(theme.baskets)), baskets.replace(/^\S+/, "")],
      segmentTag(theme.segment, state),
    ),
    bar(weightOf(theme) / largest),
    list(theme.products.slice(0, theme.products.length - rest.length)),
    isLong && element("details", element("summary", `and ${rest.length} more`), list(rest)),
    hint(hasRevenue && `${baskets}. `, `${pair} meet `, bold(`${onePlace(theme.adjustedLift)} times`), " as often as by chance."),
    themesWithRules.has(theme) && link("a.onward", itsRules, "See its rules"),
  );
}

// A theme takes no threshold, so it may have no rule that met the run's.
const themesWithRules = (() => {
  const themeOf = new Map(segments.map((segment) => [segment, new Map()]));
  for (const theme of themes) for (const product of theme.products) themeOf.get(theme.segment).set(product, theme);
  const found = new Set();
  for (const rule of rules) {
    const inSegment = themeOf.get(rule.segment);
    const theme = inSegment.get(rule.consequent[0]);
    if (theme && !found.has(theme) && rule.products.every((product) => inSegment.get(product) === theme)) found.add(theme);
  }
  return found;
})();

// Where there are no themes, rules stand in for them: the clearest, each about other products.
function storiesView(state) {
  const all = narrowed({ segment: state.segment }).rules;
  const sole = all.every((rule) => rule.consequent.length === 1 && rule.consequent[0] === all[0].consequent[0]);
  const [stories, told] = [[], new Set()];
  for (const rule of all) {
    const about = sole ? rule.antecedent : rule.products;
    if (about.some((product) => told.has(product))) continue;
    about.forEach((product) => told.add(product));
    if (stories.push(rule) === STORIES) break;
  }
  const why = report.themes
    ? `No group of products sells together clearly beyond chance${report.isFiltered ? " within the rules that were kept" : ""}, so there are no themes.`
    : "There are no themes, as the baskets that were mined could not be read again when this page was made.";
  return {
    title: "The clearest rules",
    statement: `${counted(stories.length, "rule")}${segmentInWords(chosenSegment(state))}, each about other products.`,
    notes: stories.length ? revenueNotes() : [],
    content: [notice(why), stories.length ? ruleTable(stories, state) : notice(NO_RULES)],
    sheet: () => ruleSheet(stories),
  };
}
