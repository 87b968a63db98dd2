// The features that differ: volcano plot, forest plot, table, and the chosen feature's samples.

const ROWS_ON_SCREEN = 10;
const ROWS_IN_PRINT = 25;
const FOREST_ROWS = 20;
const VOLCANO_LABELS = 8;
const NEUTRAL_HIT = "#332288";

const STATUS_WORDS = {
  ok: "",
  too_rare: "too rare to test",
  absent_in_group: "absent from one group",
  outlier: "one sample dominates",
  not_converged: "fit did not converge",
};

const remark = (row) => STATUS_WORDS[row.status] ?? row.status.replaceAll("_", " ");

const minusLog10 = (p) => -Math.log10(Math.max(p, 1e-300));
const interval = (row) => (row.low === null || row.high === null ? "–" : `${fixed(row.low)} to ${fixed(row.high)}`);
const foldAxisName = (comparison) => `log₂ fold change, ${shorten(comparison.label, 50)}`;

// A hit takes the colour of the group in which it is higher.
function hitGroup(comparison, row) {
  if (row.fold === null || comparison.high < 0) return null;
  return row.fold > 0 ? comparison.high : comparison.low;
}

function rowColour(comparison, row) {
  if (!row.hit) return GREY;
  const g = hitGroup(comparison, row);
  return g === null ? NEUTRAL_HIT : groupColour(g);
}

// kinds splits rows into the entries of a legend.
function kinds(page, comparison, rows) {
  const name = (row) => {
    if (!row.hit) return "Not a hit";
    const g = hitGroup(comparison, row);
    return g === null ? "Hit" : `Higher in ${page.groups[g].name}`;
  };
  const found = new Map();
  for (const row of rows) {
    if (!found.has(name(row))) found.set(name(row), { name: name(row), colour: rowColour(comparison, row), rows: [] });
    found.get(name(row)).rows.push(row);
  }
  const order = ({ rows: [row] }) => (!row.hit ? 0 : row.fold > 0 ? 2 : 1);
  return [...found.values()].sort((a, b) => order(a) - order(b));
}

function rowTip(page, row) {
  const fold = row.fold === null ? [] : [`log₂ fold change ${fixed(row.fold)} (${interval(row)})`];
  return [page.hits.features[row.feature].label, ...fold, `p = ${probability(row.p)}, q = ${probability(row.q)}`];
}

// selectable makes a click on a point choose its feature.
function selectable(chart, series, choose) {
  chart.off("click");
  chart.on("click", (item) => {
    const row = series[item.seriesIndex]?.rows?.[item.dataIndex];
    if (row) choose(row);
  });
}

// labelPoints names as many of the rows as there is room for, the first ones first.
// A label goes on whichever side of its point covers no other label and the fewest points.
function labelPoints(chart, rows, place, name) {
  const pixels = rows.map((row) => chart.convertToPixel("grid", place(row)));
  const [axisX] = chart.convertToPixel("grid", [chart.getOption().xAxis[0].min, 0]);
  const taken = [];
  const labels = [];
  for (const [k, [x, y]] of pixels.slice(0, 2 * VOLCANO_LABELS).entries()) {
    const text = name(rows[k]);
    const width = echarts.format.getTextRect(text, `11px ${FONT}`).width;
    const covered = (box) => pixels.filter(([px, py]) => px > box.left - 3 && px < box.right + 3 && Math.abs(py - y) < 9).length;
    const [best] = [{ position: "left", left: x - 9 - width, right: x - 9, y }, { position: "right", left: x + 9, right: x + 9 + width, y }]
      .filter((box) => box.left > axisX + 2 && box.right < chart.getWidth() - 2 && (k === 0 || covered(box) === 0))
      .filter((box) => taken.every((other) => Math.abs(other.y - y) > 12 || other.right + 6 < box.left || box.right + 6 < other.left))
      .sort((a, b) => covered(a) - covered(b));
    if (!best || labels.length === VOLCANO_LABELS) continue;
    taken.push(best);
    labels.push({ value: place(rows[k]), label: { show: true, position: best.position, color: INK, fontSize: 11, formatter: () => text } });
  }
  chart.setOption({ series: [{ id: "labels", data: labels }] });
}

// symmetricAxis reaches equally far, in round steps, on both sides of zero.
function symmetricAxis(name, values) {
  const reach = 1.04 * maximum(values.map(Math.abs)) || 1;
  const decade = 10 ** Math.floor(Math.log10(reach / 5));
  const interval = decade * [1, 2, 5, 10].find((m) => 5 * m * decade >= reach);
  const end = Math.ceil(reach / interval) * interval;
  return axis(name, { min: -end, max: end, interval });
}

function drawVolcano(page, comparison, choose) {
  const feature = (row) => page.hits.features[row.feature];
  const rows = comparison.rows.filter((row) => row.p !== null && (comparison.overall || row.fold !== null));
  $("volcano").hidden = rows.length === 0;
  if (rows.length === 0) return;
  const abundance = logScale("Mean normalised count", rows.map((row) => feature(row).mean));
  const place = (row) => [comparison.overall ? abundance.place(feature(row).mean) : row.fold, minusLog10(row.p)];
  const hits = rows.filter((row) => row.hit);
  const series = kinds(page, comparison, rows).map((kind) => points(kind.rows.map(place), kind.colour, {
    name: `${kind.name} (${whole(kind.rows.length)})`,
    symbolSize: kind.rows[0].hit && hits.length < 300 ? 8 : 5,
    rows: kind.rows,
    tip: (k) => rowTip(page, kind.rows[k]),
  }));
  const chart = draw("volcano", {
    legend: legend(series.map((s) => s.name), { itemWidth: 10 }),
    xAxis: comparison.overall ? abundance.axis : symmetricAxis(foldAxisName(comparison), rows.map((row) => row.fold)),
    yAxis: axis("−log₁₀ p-value", { min: 0 }),
    series: [...series, { id: "labels", type: "scatter", silent: true, symbolSize: 8, itemStyle: { color: "transparent", opacity: 1 } }],
  }, 470);
  labelPoints(chart, hits, place, (row) => shorten(feature(row).name, 32));
  selectable(chart, series, choose);
}

function drawForest(page, comparison, choose) {
  const estimated = comparison.rows.filter((row) => row.fold !== null && row.p !== null);
  const hits = estimated.filter((row) => row.hit);
  // A short list of hits is filled up with the next best, in grey, for scale.
  const rows = [...hits, ...estimated.filter((row) => !row.hit)].slice(0, Math.min(FOREST_ROWS, Math.max(hits.length, FOREST_ROWS / 2)));
  $("forest").hidden = rows.length === 0;
  if (rows.length === 0) return;
  rows.sort((a, b) => b.fold - a.fold);
  $("open-circles").hidden = !rows.some((row) => row.status === "absent_in_group");
  const entries = kinds(page, comparison, rows);
  const series = [
    ...entries.flatMap((kind) => [
      strokes(kind.rows.map((row) => [[row.low, rows.indexOf(row)], [row.high, rows.indexOf(row)]]), kind.colour, { width: 1.8 }),
      points(kind.rows.map((row) => ({
        value: [row.fold, rows.indexOf(row)],
        itemStyle: row.status === "absent_in_group" ? { color: "#ffffff", borderColor: kind.colour, borderWidth: 1.8 } : {},
      })), kind.colour, {
        name: kind.name,
        z: 4,
        symbolSize: 9,
        itemStyle: { color: kind.colour, opacity: 1 },
        rows: kind.rows,
        tip: (k) => rowTip(page, kind.rows[k]),
      }),
    ]),
    guide({ xAxis: 0 }),
  ];
  selectable(draw("forest", {
    legend: legend(entries.map((kind) => kind.name), { itemWidth: 10 }),
    xAxis: axis(foldAxisName(comparison), { scale: false, boundaryGap: ["4%", "4%"] }),
    yAxis: axis("", {
      type: "category",
      inverse: true,
      data: rows.map((_, k) => k),
      axisLabel: { interval: 0, fontSize: 11.5, formatter: (k) => shorten(page.hits.features[rows[k].feature].label, 46) },
    }),
    series,
  }, 470), series, choose);
}

function drawFeature(page, row) {
  const feature = page.hits.features[row.feature];
  $("chosen-name").textContent = feature.name;
  $("chosen-id").textContent = feature.id;
  $("chosen-lineage").textContent = feature.lineage ?? "not known";
  $("chosen-fold").textContent = row.fold === null ? "–" : `${fixed(row.fold)} (95% interval ${interval(row)})`;
  $("chosen-test").textContent = row.p === null ? "not tested" : `p = ${probability(row.p)}, q = ${probability(row.q)}`;
  $("chosen-remark").textContent = remark(row) || "none";
  $("chosen-present").textContent = feature.counts ? page.groups.map((group, g) =>
    `${members(page, g, feature.counts).filter((j) => feature.counts[j] > 0).length} of ${group.samples} ${group.name} samples`).join(", ") : "–";
  $("feature").hidden = !feature.counts;
  $("no-values").hidden = Boolean(feature.counts);
  if (!feature.counts) return;

  const shares = $("unit").value === "share";
  const values = feature.counts.map((count, j) => {
    const divisor = shares ? page.samples[j].depth / 100 : page.samples[j].sizeFactor;
    return divisor > 0 ? count / divisor : null;
  });
  const scale = logScale(shares ? "Share of the sample's reads (%)" : "Normalised count", values);
  draw("feature", {
    ...byGroup(page, values, scale, (j) => `${whole(feature.counts[j])} of ${whole(page.samples[j].depth)} reads`),
    title: { text: shorten(feature.label, 60), left: "center", top: 0, textStyle: { color: INK, fontSize: 14 } },
    grid: { top: 34 },
  });
}

function drawPValues(comparison) {
  const bins = comparison.histogram;
  const width = 1 / bins.length;
  const tested = bins.reduce((sum, n) => sum + n, 0);
  draw("p-values", {
    xAxis: axis(`p-value, ${shorten(comparison.label, 50)}`, { min: 0, max: 1 }),
    yAxis: axis("Features", { scale: false, minInterval: 1 }),
    series: [
      {
        type: "line",
        z: 1,
        showSymbol: false,
        silent: true,
        data: bins.flatMap((n, b) => [[b * width, 0], [b * width, n], [(b + 1) * width, n], [(b + 1) * width, 0]]),
        lineStyle: { color: "#ffffff", width: 1 },
        areaStyle: { color: GREY, opacity: 1 },
      },
      guide({ yAxis: tested * width }),
    ],
  });
}

// resultsTable runs the table of all features. It returns the means to show a comparison and to mark a row.
function resultsTable(page, choose) {
  const feature = (row) => page.hits.features[row.feature];
  const keys = { name: (row) => feature(row).label.toLowerCase(), mean: (row) => feature(row).mean, remark };
  const headers = [...$("results").querySelectorAll("th[data-key]")];
  const state = { comparison: null, chosen: null, key: "q", descending: false, first: 0, size: ROWS_ON_SCREEN };
  let matching = [];

  function cells(row) {
    const swatch = element("span", { className: "swatch" });
    swatch.style.background = row.hit ? rowColour(state.comparison, row) : "transparent";
    return [
      element("td", { title: feature(row).lineage ?? "" }, swatch, feature(row).label),
      ...[fixed(row.fold), interval(row), probability(row.p)].map((text) => element("td", {}, text)),
      element("td", { className: "q" }, probability(row.q)),
      element("td", {}, feature(row).mean === null ? "–" : plain(feature(row).mean)),
      element("td", { className: "text muted" }, remark(row)),
    ];
  }

  function render() {
    const shown = matching.slice(state.first, state.first + state.size);
    $("results").tBodies[0].replaceChildren(...shown.map((row) => element("tr", {
      className: row.hit ? "hit" : "",
      tabIndex: 0,
      ariaCurrent: row === state.chosen ? "true" : null,
      onclick: () => choose(row),
      onkeydown: (event) => event.key === "Enter" && choose(row),
    }, ...cells(row))));
    $("shown").textContent = shown.length
      ? `${whole(state.first + 1)} to ${whole(state.first + shown.length)} of ${whole(matching.length)}`
      : "No feature matches";
    $("previous").disabled = state.first === 0;
    $("next").disabled = state.first + state.size >= matching.length;
  }

  function filterAndSort() {
    const words = $("search").value.toLowerCase().split(/\s+/).filter(Boolean);
    const text = (f) => (f.text ??= `${f.id} ${f.label} ${f.lineage ?? ""}`.toLowerCase());
    const key = keys[state.key] ?? ((row) => row[state.key]);
    const sign = state.descending ? -1 : 1;
    matching = state.comparison.rows
      .filter((row) => (row.hit || !$("hits-only").checked) && words.every((word) => text(feature(row)).includes(word)))
      .map((row) => [key(row), row])
      .sort(([a], [b]) => (a === null) - (b === null) || sign * ((a > b) - (a < b)))
      .map(([, row]) => row);
    for (const th of headers) th.ariaSort = th.dataset.key !== state.key ? null : state.descending ? "descending" : "ascending";
    state.first = 0;
    render();
  }

  const change = (changes, update) => {
    Object.assign(state, changes);
    update();
  };
  for (const th of headers) {
    const { key } = th.dataset;
    th.onclick = () => change({ key, descending: state.key === key && !state.descending }, filterAndSort);
  }
  $("search").oninput = $("hits-only").onchange = filterAndSort;
  $("previous").onclick = () => change({ first: Math.max(0, state.first - state.size) }, render);
  $("next").onclick = () => change({ first: state.first + state.size }, render);
  addEventListener("beforeprint", () => change({ size: ROWS_IN_PRINT }, render));
  addEventListener("afterprint", () => change({ size: ROWS_ON_SCREEN }, render));
  return {
    show: (comparison) => change({ comparison }, filterAndSort),
    mark(chosen) {
      state.chosen = chosen;
      [...$("results").tBodies[0].rows].forEach((tr, k) => { tr.ariaCurrent = matching[state.first + k] === chosen ? "true" : null; });
    },
  };
}

function showHits(page) {
  const table = resultsTable(page, chooseAndReveal);
  function choose(row) {
    table.mark(row);
    drawFeature(page, row);
    $("unit").onchange = () => drawFeature(page, row);
  }
  function chooseAndReveal(row) {
    choose(row);
    $("chosen").scrollIntoView({ block: "nearest" });
  }
  function showComparison() {
    const comparison = page.hits.comparisons[$("comparison").selectedIndex];
    for (const label of document.querySelectorAll(".comparison-name")) label.textContent = comparison.label;
    // The two share a row, so each one's width depends on whether the other is there.
    $("volcano").hidden = false;
    drawForest(page, comparison, chooseAndReveal);
    drawVolcano(page, comparison, chooseAndReveal);
    drawPValues(comparison);
    table.show(comparison);
    choose(comparison.rows[0]);
  }
  // An overall test has no fold changes to draw, so the page opens on the first contrast.
  $("comparison").selectedIndex = Math.max(0, page.hits.comparisons.findIndex((c) => !c.overall));
  $("comparison").onchange = showComparison;
  showComparison();
}
