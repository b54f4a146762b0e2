// All rules, narrowed by the controls.

const RULES_AT_ONCE = 50;
const FILTERS = ["product", "theme", "search", "without", "side", "confidence", "lift", "baskets"];

function rulesView(state) {
  const found = narrowed(state);
  const { shown, more } = firstOf(found.rules, RULES_AT_ONCE, state);
  const nothing = rules.length ? "No rule on this page meets all of that." : NO_RULES;
  const listing = shown.length ? ruleTable(shown, state) : notice(nothing);
  return {
    title: "Rules",
    statement: found.statement,
    notes: [...partialNotes(), ...revenueNotes()],
    content: state.onPaper ? [more, listing] : [undoButtons(state), listing, more],
    sheet: () => ruleSheet(found.rules),
  };
}

// Make the buttons that undo a chosen product or theme. Those come with a link, and have no other control.
function undoButtons(state) {
  const undo = (names, text) => {
    const cleared = Object.fromEntries(names.map((name) => [name, ""]));
    return names.some((name) => state[name]) && link("a.button.in-place", { ...state, ...cleared }, `× ${text}`);
  };
  return element(
    "p.undo",
    undo(["product"], withKey(products, state.product)?.name ?? "This product"),
    undo(["theme"], "This theme"),
    undo(FILTERS, "Clear the filters"),
  );
}
