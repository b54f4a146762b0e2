// The graph of items. An arrow is a rule between two items; a rule with more of them passes through a dot.

const MOST_ITEMS = 40;
const MOST_LINKS = 60;
const MOST_LINKS_OF_AN_ITEM = 7;
const NARROWEST_GRAPH = 640;
const LABEL = { size: 11.5, lineHeight: 15, padding: 5 };
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `${LABEL.size}px ${CHART_LAYOUT.font.family}`;

function itemNode(item, label) {
  const lines = wrap(label, 18, 3);
  const width = Math.max(8, ...lines.map((line) => ruler.measureText(line).width)) + 2 * LABEL.padding + 6;
  const height = Math.max(1, lines.length) * LABEL.lineHeight + 2 * LABEL.padding;
  return { item, label, lines, width, height, neighbours: new Set() };
}

// As many rules as stay readable: the shortest first, and among those in the table's order.
function buildGraph(matching) {
  const size = (rule) => rule.antecedent.length + rule.consequent.length;
  const [items, dots, links] = [new Map(), [], []];
  const link = (from, to, rule) => {
    from.neighbours.add(to);
    to.neighbours.add(from);
    links.push({ from, to, rule });
  };
  for (const rule of [...matching].sort((one, other) => size(one) - size(other))) {
    const known = [...rule.antecedent, ...rule.consequent].map((item) => items.get(item)).filter(Boolean);
    const isPair = size(rule) === 2;
    const drawn = links.find(({ from, to }) => known.includes(from) && known.includes(to));
    if (isPair && drawn && drawn.to === known[0] && drawn.rule.segment === rule.segment) drawn.reverse = rule;
    // A rule that only adds items to one that is drawn would tie unrelated groups together.
    if (drawn || dots.some((dot) => [...dot.neighbours].every((node) => known.includes(node)))) continue;
    // A longer rule is worth its clutter only if it joins what is not joined yet.
    if (!isPair && known.length === size(rule) && known.every((node) => stepsFrom(known[0]).has(node))) continue;
    if (items.size + size(rule) - known.length > MOST_ITEMS) continue;
    if (links.length + (isPair ? 1 : size(rule)) > MOST_LINKS) continue;
    if (known.some((node) => node.neighbours.size >= MOST_LINKS_OF_AN_ITEM)) continue;
    const [from, to] = SIDES.map((side) =>
      rule[side].map((item, place) => {
        if (!items.has(item)) items.set(item, itemNode(item, labelsOf(rule, side)[place]));
        return items.get(item);
      }),
    );
    if (isPair) {
      link(from[0], to[0], rule);
    } else {
      const dot = { rule, width: 10, height: 10, neighbours: new Set() };
      dots.push(dot);
      for (const node of from) link(node, dot, rule);
      for (const node of to) link(dot, node, rule);
    }
  }
  return { items: [...items.values()], dots, links };
}

// Where the line from a node's centre towards another leaves its box.
function exitPoint(node, towards) {
  const [dx, dy] = [towards.x - node.x, towards.y - node.y];
  const share = Math.min((node.width / 2 + 2) / Math.abs(dx), (node.height / 2 + 2) / Math.abs(dy));
  return { x: node.x + share * dx, y: node.y + share * dy };
}

function arrow({ from, to, rule, reverse }) {
  const [tail, head] = [exitPoint(from, to), exitPoint(to, from)];
  return {
    ...head,
    ax: tail.x,
    ay: tail.y,
    axref: "x",
    ayref: "y",
    text: "",
    arrowside: to.rule ? "none" : reverse ? "end+start" : "end",
    arrowhead: 2,
    startarrowhead: 2,
    arrowwidth: 1.7,
    arrowcolor: liftScale.colour(rule.lift),
  };
}

function itemBox({ x, y, lines, width }) {
  return {
    x,
    y,
    width: width - 2 * LABEL.padding - 2,
    text: lines.map(chartText).join("<br>") || " ",
    showarrow: false,
    xanchor: "center",
    yanchor: "middle",
    font: { size: LABEL.size, color: "#17263c" },
    bgcolor: "#f4f6f9",
    bordercolor: "#c6cfdb",
    borderpad: LABEL.padding - 1,
    captureevents: true,
  };
}

function drawGraph(matching, onChoose, onSearch) {
  const { items, dots, links } = buildGraph(matching);
  const width = Math.max(byId("graph").clientWidth, NARROWEST_GRAPH);
  const height = Math.max(placeNodes([...items, ...dots], width), 40);
  const drawn = new Set(links.flatMap(({ rule, reverse }) => [rule, reverse ?? rule]));
  byId("graph-hint").textContent =
    `${whole(drawn.size)} of ${counted(matching.length, "rule")}, the shortest first and then in the table's order. ` +
    "Arrows are coloured by lift, and a dot joins the items of a longer rule. Click an item to search for it.";

  // Each rule has a spot to point at: its dot, or the unseen middle of its arrow.
  const middles = links
    .filter(({ from, to }) => !from.rule && !to.rule)
    .map(({ from, to, rule, reverse }) => ({ x: (from.x + to.x) / 2, y: (from.y + to.y) / 2, rule, reverse }));
  const spots = [...dots, ...middles];
  const trace = {
    type: "scatter",
    mode: "markers",
    x: spots.map((spot) => spot.x),
    y: spots.map((spot) => spot.y),
    text: spots.map(({ rule, reverse }) => [rule, reverse].filter(Boolean).map(ruleTooltip).join("<br><br>")),
    hoverinfo: "text",
    marker: {
      size: 11,
      color: spots.map((spot) => liftScale.colour(spot.rule.lift)),
      opacity: spots.map((_, place) => (place < dots.length ? 1 : 0)),
    },
  };
  const axis = (range) => ({ range, visible: false, fixedrange: true });
  const layout = {
    width,
    height,
    margin: { l: 0, r: 0, t: 0, b: 0 },
    xaxis: axis([0, width]),
    yaxis: axis([height, 0]),
    annotations: [...links.map(arrow), ...items.map(itemBox)],
  };
  drawChart("graph", [trace], layout, (point) => onChoose(spots[point.pointIndex].rule));
  byId("graph").removeAllListeners("plotly_clickannotation");
  byId("graph").on("plotly_clickannotation", ({ index }) => onSearch(items[index - links.length].label));
}
