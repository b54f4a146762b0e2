// Drawing the view that the address names, and keeping the address and the controls in step.

const TYPING_PAUSE = 150; // The page waits this many milliseconds after the last keystroke.
const VIEWS = new Map(Object.entries({ themes: themesView, products: productsView, rules: rulesView, rule: ruleView }));
const TABS = ["themes", "products", "rules"];
const controls = document.querySelectorAll("input[name], select[name]");
const linksInView = () => [...byId("view").querySelectorAll("a")];

function viewOf(state) {
  const view = (VIEWS.get(state.view) ?? themesView)(state);
  return { ...view, notes: [...(view.notes ?? []), ...(hasChance || !rules.length ? [] : [NO_CHANCE])] };
}

// Return the state for a view that is passed on, which has every row and figure, and nothing to click.
const forPassingOn = () => ({ ...currentState(), onPaper: true });

function draw(state) {
  const view = viewOf(state);
  byId("title").textContent = view.title;
  byId("statement").textContent = view.statement;
  const notes = view.notes.map((note) => hint(note));
  byId("view").replaceChildren(element("div", notes, view.content));
  byId("controls").hidden = state.view !== "rules";
  for (const tab of TABS) {
    byId(`to-${tab}`).href = addressInSegment({ view: tab });
    byId(`to-${tab}`).ariaCurrent = tab === state.view ? "page" : null;
  }
}

function setControls(state) {
  for (const control of controls) control.value = state[control.name] ?? "";
}

// Draw the view after a link, Back or a reload. Coming back restores the reader's place and the link that was followed.
function followAddress() {
  const state = currentState();
  setControls(state);
  draw(state);
  const { top = 0, leftBy } = history.state ?? {};
  const followed = linksInView().find((each) => each.hash === leftBy);
  (followed ?? byId("title")).focus({ preventScroll: true });
  scrollTo(0, top);
}

// Put the controls' values into the address. That is no step for Back, unless a product search leaves another view.
function followControls() {
  const before = currentState();
  const chosen = Object.fromEntries([...controls].map(({ name, value }) => [name, value]));
  const leavesView = chosen.find && (before.view !== "products" || before.product);
  if (leavesView) {
    history.pushState(null, "", addressOf({ segment: chosen.segment, view: "products", find: chosen.find }));
    setControls(currentState());
    scrollTo(0, 0);
  } else {
    history.replaceState(null, "", addressOf({ ...before, ...chosen, shown: "" }));
  }
  draw(currentState());
}

function onClick(event) {
  const followed = event.target.closest("a[href^='#']");
  if (!followed || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (followed.classList.contains("in-place")) {
    event.preventDefault();
    changeInPlace(followed);
  } else {
    history.replaceState({ top: scrollY, leftBy: followed.hash }, "");
  }
}

// Follow a link that changes the view in place, such as "Show more". The link that takes its place gets the focus.
function changeInPlace(followed) {
  const place = linksInView().indexOf(followed);
  history.replaceState({ top: scrollY }, "", followed.hash);
  followAddress();
  linksInView()[place]?.focus({ preventScroll: true });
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
  byId("score").hidden = !hasScore;
  byId("segment").hidden = !hasSegments;
  const eachSegment = segments.map(({ key, name, baskets }) => [key, `${name} (${counted(baskets, "basket")})`]);
  fillOptions(byId("segment"), [["", `Every ${report.segmentColumn}`], ...eachSegment]);
  fillOptions(
    byId("order"),
    ORDERS.map(({ key, title }) => [key, title]),
  );

  const followTyping = afterPause(followControls);
  for (const control of controls) {
    if (control.tagName === "SELECT") control.onchange = followControls;
    else control.oninput = followTyping;
  }
  byId("download").onclick = () => download(viewOf(forPassingOn()));
  byId("copy").onclick = () => copy(viewOf(forPassingOn()));
  byId("link").onclick = copyLink;
  byId("print").onclick = () => print();
  addEventListener("beforeprint", () => draw(forPassingOn()));
  addEventListener("afterprint", () => draw(currentState()));
  addEventListener("click", onClick);
  addEventListener("hashchange", followAddress);
  history.scrollRestoration = "manual";
  followAddress();
}

start();
