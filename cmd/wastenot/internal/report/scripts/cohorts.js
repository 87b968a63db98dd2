// One feature in each cohort, and whether it replicates. cohorts.go describes the data.

import { ACCENT, INK, MUTED } from "style";
import { effectName, interval } from "wording";
import { guide, points, strokes } from "series";
import { linearAxis, namedAxis } from "axes";
import { logarithm, percent, probability } from "numbers";
import { frame } from "frame";

const UNTESTED = { not_seen: "not seen", too_rare: "too rare", undefined: "lacks a group" };

// standing says in a few words whether a hit replicates.
export function standing({ hit, cohorts }) {
  if (!hit || !cohorts) return "";
  return cohorts.replicates ? "replicates" : `rests on ${cohorts.all[cohorts.strongest].name}`;
}

// cohortFacts are the entries that the chosen feature's facts gain.
export function cohortFacts(row) {
  const { cohorts } = row;
  if (!cohorts?.tested) return {};
  const agree = row.fold === null ? `tested in ${cohorts.tested}` : `${cohorts.agreeing} of ${cohorts.tested} agree in direction`;
  return {
    Cohorts: [agree, cohorts.q !== null && `q = ${probability(cohorts.q)} without ${cohorts.all[cohorts.strongest].name}`].filter(Boolean).join("; "),
    "Their sizes": cohorts.i2 !== null &&
      `${cohorts.heterogeneity < 0.05 ? "differ" : "do not clearly differ"} beyond chance (I² = ${percent(cohorts.i2)}, p = ${probability(cohorts.heterogeneity)})`,
  };
}

export function cohortForest(width, { comparison, row }) {
  if (row.fold === null) return null;
  const own = row.cohorts.own.map(([fold = null, low = null, high = null, p = null, status], k) => {
    const { name, samples } = row.cohorts.all[k];
    const note = fold === null ? UNTESTED[status] ?? "not tested" : `n\u00a0=\u00a0${samples}`;
    return { name: `${name} (${note})`, fold, low, high, p, status, colour: MUTED, symbol: "circle" };
  });
  const lines = [...own, { ...row, name: "Pooled", colour: row.hit ? ACCENT : INK, symbol: "diamond" }];
  const x = linearAxis(effectName(comparison), [0, ...lines.flatMap(({ low, fold, high }) => [low, fold, high])]);
  const y = namedAxis("", lines.map(({ name }) => name));
  const series = lines.flatMap((line, k) => (line.fold === null ? [] : [
    strokes([[[line.low, k], [line.high, k]]], line.colour, { width: 1.8 }),
    points([[line.fold, k]], line, 10, {
      itemStyle: { color: line.status === "absent_in_group" ? "#ffffff" : line.colour, borderColor: line.colour, borderWidth: 1.8, opacity: 1 },
      tip: () => [line.name, `${logarithm(line.fold)} (${interval(line)})`, `p = ${probability(line.p)}`],
    }),
  ]));
  return {
    ...frame(width, { x, y, rowHeight: 26, title: [row.feature.label, standing(row)].filter(Boolean).join(": ") }),
    name: [row.feature.label, "by cohort", comparison.label],
    series: [...series, guide([0, y.min], [0, y.max])],
  };
}
