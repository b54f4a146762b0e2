// Support against confidence, coloured by lift.

function drawScatter(matching, onChoose) {
  const rules = [...matching].sort((one, other) => one.lift - other.lift); // the strongest on top
  const supports = rules.map((rule) => rule.support);
  const spread = Math.max(...supports) / Math.min(...supports);
  const ticks = [0, 0.25, 0.5, 0.75, 1];
  const dots = {
    type: "scatter",
    mode: "markers",
    x: supports,
    y: rules.map((rule) => rule.confidence),
    text: rules.map(ruleTooltip),
    hoverinfo: "text",
    marker: {
      size: rules.length > 1000 ? 6 : rules.length > 200 ? 8 : 11,
      opacity: 0.85,
      line: { width: 0.5, color: "white" },
      color: rules.map((rule) => liftScale.position(rule.lift)),
      colorscale: liftScale.stops,
      cmin: 0,
      cmax: 1,
      colorbar: {
        title: { text: "Lift" },
        thickness: 10,
        len: 0.95,
        y: 0,
        yanchor: "bottom",
        outlinewidth: 0,
        tickvals: ticks,
        ticktext: ticks.map(liftScale.liftAt).map(numberFormat({ maximumSignificantDigits: 2 })),
      },
    },
  };
  const axis = (text) => ({ title: { text }, tickformat: ".4~p", gridcolor: "#edf0f4", zeroline: false, automargin: true });
  const logarithmic = { ...axis("Support (logarithmic)"), type: "log", dtick: "D2" };
  const layout = {
    height: byId("scatter").clientHeight,
    margin: { l: 60, r: 10, t: 10, b: 40 },
    xaxis: spread > 10 ? logarithmic : axis("Support"),
    yaxis: axis("Confidence"),
  };
  drawChart("scatter", [dots], layout, (point) => onChoose(rules[point.pointIndex]));
}
