// The table of results, and that of the hits which methods share.

import { $, element } from "dom";
import { inWords, interval, kindOf, remark } from "wording";
import { logarithm, measure, probability } from "numbers";
import { partFields, partsInWords } from "parts";
import { page } from "page";
import { pagedTable } from "table";
import { standing } from "cohorts";

const FILTERS = {
  all: () => true,
  hits: (row) => row.hit,
  up: (row) => row.hit && row.fold > 0,
  down: (row) => row.hit && row.fold < 0,
};

const small = (text) => (text ? element("small", {}, text) : "");
const qValue = (q, hit) => element(hit ? "b" : "span", {}, probability(q));

// common is what both tables have alike. view is the state that hits.js keeps.
function common(view) {
  const cell = (row) => {
    const swatch = element("span", { className: "swatch" });
    swatch.style.background = row.hit ? kindOf(view.comparison, row).colour : "transparent";
    return [swatch, element("span", {}, row.feature.label)];
  };
  return {
    first: { title: page.noun, text: true, key: (row) => row.feature.label.toLowerCase(), cell },
    identity: { feature: (row) => row.feature.id, name: (row) => row.feature.name, comparison: () => view.comparison.label },
    textOf: ({ feature }) => `${feature.id} ${feature.label} ${feature.name} ${feature.lineage ?? ""}`,
    choose: view.choose,
    shownIn: "feature",
    isChosen: (row) => row === view.row,
  };
}

export function resultsTable(view) {
  const { first, identity, ...rest } = common(view);
  const effect = `log2_${page.effect.replace(" ", "_")}`;
  const table = pagedTable("results", {
    ...rest,
    keep: (row) => FILTERS[$("direction").value](row),
    name: () => ["results", view.comparison.label, $("direction").selectedOptions[0].text],
    columns: () => [
      first,
      { title: "Result", text: true, key: (row) => (row.hit ? -Math.abs(row.fold) : null), cell: (row) => [inWords(view.comparison, row), small(standing(row)), small(remark(row) || partsInWords(row))] },
      !view.comparison.overall && { title: `log₂ ${page.effect}`, spare: true, key: (row) => row.fold, cell: (row) => [logarithm(row.fold), small(interval(row))] },
      { title: "q", key: (row) => row.q, cell: (row) => qValue(row.q, row.hit) },
      { title: page.meanName, spare: true, key: (row) => row.feature.mean, cell: (row) => measure(row.feature.mean) },
    ].filter(Boolean),
    fields: () => ({
      ...identity,
      result: (row) => inWords(view.comparison, row),
      [effect]: (row) => row.fold,
      ci_low: (row) => row.low,
      ci_high: (row) => row.high,
      [`shrunken_${effect}`]: (row) => row.shrunken,
      p_value: (row) => row.p,
      q_value: (row) => row.q,
      ...($("by-cohort") && { q_replicated: (row) => row.cohorts.q }),
      status: (row) => row.status || "ok",
      mean_abundance: (row) => row.feature.mean,
      taxonomy: (row) => row.feature.lineage,
      ...partFields,
    }),
  });
  function show(rows) {
    const menu = $("direction");
    for (const way of ["up", "down"]) {
      Object.assign(menu.querySelector(`[value=${way}]`), { text: view.comparison[way].name, hidden: view.comparison.overall, disabled: view.comparison.overall });
    }
    if (menu.selectedOptions[0].disabled) menu.value = "hits";
    table.show(rows);
  }
  return { ...table, show };
}

export function sharedTable(view) {
  const { first, identity, ...rest } = common(view);
  const isHit = (q) => q !== null && q < page.level;
  const finders = (row) => row.others.filter(isHit).length;
  const filters = {
    any: () => true,
    every: (row) => finders(row) === page.methods.length,
    some: (row) => finders(row) < page.methods.length,
    by: (row, m) => isHit(row.others[m]),
    only: (row, m) => isHit(row.others[m]) && finders(row) === 1,
  };
  const table = pagedTable("shared", {
    ...rest,
    keep(row) {
      const [filter, method] = $("found-by").value.split(" ");
      return filters[filter](row, method);
    },
    name: () => ["hits", $("found-by").selectedOptions[0].text, view.comparison.label],
    columns: () => [
      first,
      { title: "Methods that find it", key: (row) => -finders(row), cell: (row) => String(finders(row)) },
      ...page.methods.map((name, m) => ({ title: `q, ${name}`, key: (row) => row.others[m], cell: (row) => qValue(row.others[m], isHit(row.others[m])) })),
    ],
    fields: () => ({ ...identity, ...Object.fromEntries(page.methods.map((name, m) => [`q_${name}`, (row) => row.others[m]])) }),
  });
  return { ...table, show: (rows) => table.show(rows.filter((row) => row.others)) };
}
