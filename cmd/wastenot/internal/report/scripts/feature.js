// The chosen feature: its value in each sample, and what is known of it.

import { $, element } from "dom";
import { decimal, logarithm, percent, whole } from "numbers";
import { evidence, inWords, interval, remark } from "wording";
import { byDesign } from "bydesign";
import { cohortFacts } from "cohorts";
import { logAxis } from "axes";
import { page } from "page";
import { partSizes } from "parts";

const { reads, totals } = page.samples;

export const UNITS = {
  share: { title: "Share of the sample (%)", of: (x, j) => (100 * x) / totals[j], write: (x) => percent(x / 100) },
  normalised: { title: page.normalisedName, of: (x, j, { sizeFactors }) => (sizeFactors[j] > 0 ? x / sizeFactors[j] : null), write: decimal },
};

// inUnit converts a feature's counts. The samples that a result lacks have no value.
export const inUnit = (counts, unit, answer) => counts.map((x, j) => (answer.layout.groups.index[j] < 0 ? null : unit.of(x, j, answer)));

export function featureChart(width, { comparison: { answer }, row, counts }, unit) {
  if (!counts) return null;
  const values = inUnit(counts, unit, answer);
  const count = (j) => (page.counted ? ` (${page.values.step ? "about " : ""}${whole(counts[j])} of ${whole(reads[j])})` : "");
  return {
    ...byDesign(width, values, logAxis(unit.title, values), { layout: answer.layout, title: row.feature.label, describe: (j) => unit.write(values[j]) + count(j) }),
    name: [row.feature.label, `by ${answer.term}`],
  };
}

function foundIn(counts, { levels, index }) {
  return levels.map((name, g) => {
    const own = counts.filter((_, j) => index[j] === g);
    return `${name}: ${own.filter(Boolean).length} of ${own.length} samples`;
  }).join("\n");
}

export function describeFeature({ comparison, row, counts }) {
  const size = row.fold === null ? "" : logarithm(row.fold) + (interval(row) && ` (95% interval ${interval(row)})`);
  const facts = {
    Result: [inWords(comparison, row), remark(row)].filter(Boolean).join("; "),
    [`log₂ ${page.effect}`]: size,
    "Its parts": row.hit && partSizes(row).join("\n"),
    Test: row.p !== null && evidence(row),
    ...cohortFacts(row),
    "Found in": counts && foundIn(counts, comparison.answer.layout.groups),
    ID: row.feature.id !== row.feature.lineage && row.feature.id,
    Lineage: row.feature.lineage,
  };
  $("facts").replaceChildren(...Object.entries(facts).flatMap(([term, text]) => (text ? [element("dt", {}, term), element("dd", {}, text)] : [])));
  $("no-values").hidden = Boolean(counts);
}
