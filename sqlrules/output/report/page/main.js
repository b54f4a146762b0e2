// Drawing the view that the address names, and keeping the address and the controls in step.

const TYPING_PAUSE = 150; // milliseconds
const VIEWS = new Map(Object.entries({ themes: themesView, products: productsView, rules: rulesView, rule: ruleView }));
const TABS = ["themes", "products", "rules"];
const controls = document.querySelectorAll("input[name], select[name]");

function viewOf(state) {
  const view = (VIEWS.get(state.view) ?? themesView)(state);
  return { ...view, notes: [...(view.notes ?? []), ...(hasChance || !rules.length ? [] : [NO_CHANCE])] };
}

function draw(state) {
  const view = viewOf(state);
  byId("title").textContent = view.title;
  byId("statement").textContent = view.statement;
  byId("view").replaceChildren(element("div", view.notes.map((note) => hint(note)), view.content));
  for (const group of document.querySelectorAll(".controls")) group.hidden = group.dataset.view !== state.view;
  for (const tab of TABS) {
    byId(`to-${tab}`).href = addressInSegment({ view: tab });
    byId(`to-${tab}`).ariaCurrent = tab === state.view ? "page" : null;
  }
}

// After a link, Back or a reload. Coming back, the reader finds the place and the link that she left by.
function followAddress() {
  const state = currentState();
  for (const control of controls) control.value = state[control.name] ?? "";
  draw(state);
  const { top = 0, leftBy } = history.state ?? {};
  const followed = [...byId("view").querySelectorAll("a")].find((each) => each.hash === leftBy);
  (followed ?? byId("title")).focus({ preventScroll: true });
  scrollTo(0, top);
}

// Typing is no step for Back to undo, unless it leaves a product's view for the list.
function followControls() {
  const before = currentState();
  const state = { ...before, shown: "", ...Object.fromEntries([...controls].map(({ name, value }) => [name, value])) };
  if (state.find && state.product) history.pushState(null, "", addressOf({ ...state, product: "" }));
  else history.replaceState(null, "", addressOf(state));
  draw(currentState());
}

function onClick(event) {
  const followed = event.target.closest("a[href^='#']");
  if (!followed || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (!followed.classList.contains("in-place")) return history.replaceState({ top: scrollY, leftBy: followed.hash }, "");
  event.preventDefault();
  history.replaceState({ top: scrollY }, "", followed.hash);
  const lastShown = byId("view").querySelectorAll("tr, .card, .products li").length - 1;
  followAddress();
  byId("view").querySelectorAll("tr, .card, .products li")[lastShown]?.querySelector("a")?.focus({ preventScroll: true });
}

function afterPause(work) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, TYPING_PAUSE);
  };
}

function fillOptions(select, options) {
  for (const [value, text] of options) select.append(Object.assign(element("option", text), { value }));
}

function start() {
  byId("origin").textContent = originInWords();
  byId("settings").textContent = settingsInWords();
  byId("segment").hidden = !hasSegments;
  const eachSegment = segments.map(({ key, name, baskets }) => [key, `${name} (${counted(baskets, "basket")})`]);
  fillOptions(byId("segment"), [["", `Every ${report.segmentColumn}`], ...eachSegment]);
  fillOptions(byId("order"), ORDERS.map(({ key, title }) => [key, title]));

  const followTyping = afterPause(followControls);
  for (const control of controls) {
    if (control.tagName === "SELECT") control.onchange = followControls;
    else control.oninput = followTyping;
  }
  byId("download").onclick = () => download(viewOf(currentState()));
  byId("copy").onclick = () => copy(viewOf(currentState()));
  byId("link").onclick = copyLink;
  byId("print").onclick = () => print();
  addEventListener("beforeprint", () => draw({ ...currentState(), onPaper: true }));
  addEventListener("afterprint", () => draw(currentState()));
  addEventListener("click", onClick);
  addEventListener("hashchange", followAddress);
  history.scrollRestoration = "manual";
  followAddress();
}

start();
