// Keeps the chosen comparison and feature, and redraws what shows them. No choice clears
// a search or lets go of the feature.

import { $, all, showOnly } from "dom";
import { HEAT_ROWS, heatmap } from "heatmap";
import { UNITS, describeFeature, featureChart, inUnit } from "feature";
import { pValues, power } from "diagnostics";
import { page, rowsOf, valuesOf } from "page";
import { resultsTable, sharedTable } from "results";
import { cohortForest } from "cohorts";
import { figure } from "figure";
import { forest } from "forest";
import { onChoice } from "choice";
import { parts } from "parts";
import { showTaxonomy } from "taxonomy";
import { powerCurves } from "outlook";
import { volcano } from "volcano";

export async function showHits() {
  const view = { comparison: null, rows: [], row: null, counts: null, top: [], choose };
  const unit = () => UNITS[$("unit").value];
  const tables = [resultsTable(view), ...($("shared") ? [sharedTable(view)] : [])];
  const drawVolcano = figure("volcano", (width) => volcano(width, view, $("shrunken").checked));
  const drawFeature = figure("feature", (width) => featureChart(width, view, unit()));
  const drawHeatmap = figure("heatmap", (width) => heatmap(width, view, view.top.map(({ row, counts }) => ({ row, values: inUnit(counts, unit(), view.comparison.answer) })), unit()));
  const drawCohorts = $("by-cohort") && figure("by-cohort", (width) => cohortForest(width, view));
  const ofComparison = [
    ...($("next-power") ? ["common", "power"] : []).map((key) => figure(`next-${key}`, (width) => powerCurves(width, view.comparison, key))),
    drawHeatmap,
    figure("forest", (width) => forest(width, view)),
    figure("parts", (width) => parts(width, view)),
    figure("p-values", (width) => pValues(width, view.comparison)),
    ...($("power") ? [figure("power", (width) => power(width, view.comparison))] : []),
  ];

  const drawTaxonomy = $("taxonomy") && showTaxonomy(view);

  // Choices take turns, since each may wait for data to be unpacked.
  let pending = Promise.resolve();
  const inTurn = (step) => (pending = pending.then(step));

  function showFeature(row, counts) {
    Object.assign(view, { row, counts });
    describeFeature(view);
    drawFeature();
    drawCohorts?.();
    drawVolcano();
  }

  let picked = null; // the feature that the reader chose, if any
  function choose(row) {
    picked = row.index;
    return inTurn(async () => {
      showFeature(row, await valuesOf(row.index));
      for (const table of tables) table.reveal();
    });
  }

  const menus = all("select.comparison");
  const compare = (k) => inTurn(async () => {
    const rows = await rowsOf(k);
    const row = rows.find(({ index }) => index === picked) ?? rows[0];
    const hits = rows.filter(({ hit }) => hit).slice(0, HEAT_ROWS);
    const top = await Promise.all(hits.map(async (hit) => ({ row: hit, counts: await valuesOf(hit.index) })));
    const counts = await valuesOf(row.index);
    Object.assign(view, { comparison: page.comparisons[k], rows, top: top.filter((line) => line.counts) });
    for (const menu of menus) menu.selectedIndex = k;
    showOnly("comparison", k);
    showFeature(row, counts);
    for (const draw of ofComparison) draw();
    for (const table of tables) table.show(rows);
    await drawTaxonomy?.(k);
  });

  for (const menu of menus) {
    menu.onchange = async () => {
      const before = menu.getBoundingClientRect().top;
      await compare(menu.selectedIndex);
      scrollBy(0, menu.getBoundingClientRect().top - before); // figures above may have changed their height
    };
  }
  $("shrunken").onchange = drawVolcano;
  $("unit").onchange = () => [drawFeature, drawHeatmap].forEach((draw) => draw());
  onChoice(drawFeature);
  await compare(menus[0].selectedIndex);
}
