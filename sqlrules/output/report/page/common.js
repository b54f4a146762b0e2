"use strict";
// The data, and the formatting that all parts share. The scripts of this folder run as one.
// Users' text enters the page only through element(), and a chart only through chartText().

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const SIDES = ["antecedent", "consequent"];

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Plotly reads its text as HTML.
const chartText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

const numberFormat = (options) => new Intl.NumberFormat("en", options).format;
const whole = numberFormat({ maximumFractionDigits: 0 });
const twoPlaces = numberFormat({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
const percent = numberFormat({ style: "percent", minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
const money = (amount) => (amount === null ? "–" : twoPlaces(amount));
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
const segmentName = (segment) => segment ?? "(none)";
const labelsOf = (rule, side) => rule[`${side}_labels`] ?? rule[side];

function itemChips(rule, side) {
  return labelsOf(rule, side).map((label, place) =>
    element("span", { className: "item", title: rule[side][place] }, label),
  );
}

// Text as lines of a limited width, with "…" where it had to be cut.
function wrap(text, width, mostLines) {
  const lines = [...text.matchAll(new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S{1,${width}}`, "gu"))].map(([line]) => line.trim());
  return lines.length > mostLines ? [...lines.slice(0, mostLines - 1), `${lines[mostLines - 1]}…`] : lines;
}

function ruleTooltip(rule) {
  const side = (name) => wrap(labelsOf(rule, name).join(" + "), 50, 4).map(chartText).join("<br>");
  return [
    ...(report.segmentColumn ? [`<i>${chartText(segmentName(rule.segment))}</i>`] : []),
    side("antecedent"),
    `→ <b>${side("consequent")}</b>`,
    `${counted(rule.count, "basket")} · confidence ${percent(rule.confidence)} · lift ${twoPlaces(rule.lift)}`,
  ].join("<br>");
}

// One scale for the whole page. It is logarithmic, since a few rare rules have lifts far above the rest.
const liftScale = (() => {
  const stops = [[240, 190, 80], [96, 178, 140], [31, 128, 160], [48, 52, 128]];
  const lifts = report.rules.map((rule) => Math.log(rule.lift));
  const low = Math.min(...lifts);
  const span = Math.max(Math.max(...lifts) - low, 0.1);
  const position = (lift) => (Math.log(lift) - low) / span;
  return {
    position,
    liftAt: (place) => Math.exp(low + place * span),
    stops: stops.map((stop, place) => [place / (stops.length - 1), `rgb(${stop})`]),
    colour(lift) {
      const at = position(lift) * (stops.length - 1);
      const below = Math.min(Math.floor(at), stops.length - 2);
      return `rgb(${stops[below].map((from, part) => Math.round(from + (stops[below + 1][part] - from) * (at - below)))})`;
    },
  };
})();

const CHART_LAYOUT = {
  font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: "#5b6b80" },
  hoverlabel: { bgcolor: "white", bordercolor: "#c6cfdb", font: { color: "#17263c" }, align: "left" },
  hovermode: "closest",
  showlegend: false,
};
const CHART_CONFIG = { displaylogo: false, modeBarButtons: [["resetScale2d", "toImage"]] };

function drawChart(id, traces, layout, onClick) {
  const chart = byId(id);
  Plotly.react(chart, traces, { ...structuredClone(CHART_LAYOUT), width: chart.clientWidth, ...layout }, CHART_CONFIG);
  chart.removeAllListeners("plotly_click");
  chart.on("plotly_click", ({ points }) => onClick(points[0]));
}
