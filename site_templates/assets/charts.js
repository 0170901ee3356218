// Draws the figure that each .chart holds as JSON, in the page's own type and text colour.
for (const chart of document.querySelectorAll(".chart")) {
  const { data, layout } = JSON.parse(chart.querySelector("script").textContent);
  const { color, fontFamily } = getComputedStyle(chart);
  layout.font = { color, family: fontFamily, size: 13 };
  chart.classList.add("drawn");
  Plotly.newPlot(chart, data, layout, {
    responsive: true,
    displayModeBar: false,
    showSendToCloud: false,
  });
}
