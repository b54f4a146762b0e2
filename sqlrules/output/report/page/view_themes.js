// The opening view: the different stories in the baskets.
// Every view gives a title, a statement of what it shows, its content, any notes, and a function that makes its sheet.

const THEMES_AT_ONCE = 24;
const PRODUCTS_ON_A_CARD = 6;
const STORIES = 12;
const LARGE_SHARE = 0.25; // A product with this share of a theme's revenue is pointed out.

function themesView(state) {
  const segment = chosenSegment(state);
  const found = inOrder(themes.filter((theme) => !segment || theme.segment === segment));
  if (!found.length) return storiesView(state);
  const { shown, more } = firstOf(found, THEMES_AT_ONCE, state);
  const groups = `${counted(found.length, "group")} of products that sell together beyond chance`;
  const order = hasRevenue ? "by revenue" : "the clearest first";
  const revenueMeaning =
    "Revenue is what a theme's products sold for in the baskets that hold two or more of them. " +
    "It adds up across themes. These are the clearest groups, and a weaker one may have sold for more.";
  return {
    title: "Themes",
    statement: `${groups}${segmentInWords(segment)}, ${order}.`,
    notes: hasRevenue ? [revenueMeaning, otherBasketsInWords].filter(Boolean) : [],
    content: [themeCards(shown, state), more],
    sheet: () => themeSheet(found),
  };
}

const weightOf = (theme) => Math.max(0, hasRevenue ? theme.revenue : theme.baskets);

// Sort the themes by revenue, if it is known. Otherwise segments take turns, so that the largest does not fill the
// page.
function inOrder(some) {
  if (hasRevenue) return some.toSorted((one, other) => weightOf(other) - weightOf(one));
  const firstPlaces = new Map(some.map((theme, place) => [theme.segment, place]).reverse());
  const turns = new Map(some.map((theme, place) => [theme, place - firstPlaces.get(theme.segment)]));
  return some.toSorted(
    (one, other) => turns.get(one) - turns.get(other) || other.segment.baskets - one.segment.baskets,
  );
}

function themeCards(some, state) {
  const largest = Math.max(...some.map(weightOf));
  const cards = some.map((theme) => themeCard(theme, largest, state));
  return element("ol.cards", cards);
}

function themeCard(theme, largest, state) {
  const [holding, pair] = theme.products.length > 2 ? ["two or more", "The first two"] : ["both", "They"];
  const baskets = `${counted(theme.baskets, "basket")} with ${holding}`;
  const times = bold(`${onePlace(theme.adjustedLift)} times`);
  const headline = hasRevenue
    ? prose`${bold(money(theme.revenue))} ${REVENUE_TITLE.toLowerCase()}`
    : prose`${bold(whole(theme.baskets))} baskets with ${holding}`;
  const itsRules = { view: "rules", theme: theme.key, segment: hasSegments && theme.segment.key };
  return element(
    "li.card",
    element("p.headline", headline, segmentTag(theme.segment, state)),
    bar(weightOf(theme) / largest),
    foldedProducts(theme.products, state),
    hint(hasRevenue && `${baskets}. `, prose`${pair} meet ${times} as often as by chance.`),
    hasRevenue && largeShareHint(theme),
    themesWithRules.has(theme) && link("a.onward", itsRules, "See its rules"),
  );
}

// Point out a product that makes much of a theme's revenue, such as postage, which may stand far down its list.
function largeShareHint({ products: members, revenue, revenues }) {
  const largest = Math.max(...revenues);
  const share = largest / revenue;
  if (!(share >= Math.max(LARGE_SHARE, 2 / members.length) && share <= 1)) return null;
  return hint(prose`${productLink(members[revenues.indexOf(largest)])} alone brings ${percent(share)} of the revenue.`);
}

function foldedProducts(some, state) {
  const entries = some.map((product) => element("li", productLink(product)));
  if (state.onPaper || entries.length <= PRODUCTS_ON_A_CARD + 1) return element("ul", entries);
  const rest = entries.splice(PRODUCTS_ON_A_CARD);
  return [
    element("ul", entries),
    element("details", element("summary", `and ${rest.length} more`), element("ul", rest)),
  ];
}

// Find the themes that have a rule. A theme takes no threshold, so it may have no rule that met the run's thresholds.
function findThemesWithRules() {
  const themeOf = new Map(segments.map((segment) => [segment, new Map()]));
  for (const theme of themes) {
    for (const product of theme.products) themeOf.get(theme.segment).set(product, theme);
  }
  const found = new Set();
  for (const rule of rules) {
    const inSegment = themeOf.get(rule.segment);
    const theme = inSegment.get(rule.consequent[0]);
    if (theme && !found.has(theme) && isWithin(rule, theme.products)) found.add(theme);
  }
  return found;
}

const themesWithRules = findThemesWithRules();

// Where there are no themes, rules stand in for them. A consequent that all rules share may repeat.
function storiesView(state) {
  const all = narrowed({ segment: state.segment }).rules;
  const haveOneConsequent = all.every(({ consequent }) => consequent.every((each) => each === all[0].consequent[0]));
  const about = (rule) => (haveOneConsequent ? rule.antecedent : rule.products);
  const sound = all.filter((rule) => !rule.doubt);
  const stories = withoutRepeats(sound.length ? sound : all, about, STORIES);
  const why = report.themes
    ? `no products sell together clearly beyond chance${report.isFiltered ? " in the rules that were kept" : ""}`
    : "the baskets that were mined were not at hand when this page was made";
  return {
    title: "The clearest rules",
    statement: `${counted(stories.length, "rule")}${segmentInWords(chosenSegment(state))}, without repeats.`,
    notes: [`There are no themes, as ${why}.`, ...revenueNotes()],
    content: stories.length ? ruleTable(stories, state) : notice(NO_RULES),
    sheet: () => ruleSheet(stories),
  };
}
