// Figures on how far to trust the analysis: the p-values, the check, the model's fit and the transform.

import { ACCENT, GREY, INK, MUTED } from "style";
import { exact, percent } from "numbers";
import { guide, points, strokes } from "series";
import { linearAxis, logAxis } from "axes";
import { figure } from "figure";
import { frame } from "frame";
import { page } from "page";

export function pValues(width, { label, histogram }) {
  const step = 1 / histogram.length;
  const even = step * histogram.reduce((sum, n) => sum + n, 0);
  const outline = histogram.flatMap((n, b) => [[b * step, 0], [b * step, n], [(b + 1) * step, n], [(b + 1) * step, 0]]);
  const y = linearAxis("Number tested", [5, ...histogram], { min: 0 });
  return {
    ...frame(width, { x: linearAxis(`p-value, ${label}`, [], { min: 0, max: 1 }), y }),
    name: ["p-values", label],
    series: [{ ...strokes([outline], "#ffffff", { width: 1 }, 1), areaStyle: { color: GREY, opacity: 1 } }, guide([0, even], [1, even])],
  };
}

export function power(width, { planted, changes }) {
  if (!changes) return null;
  const ticks = changes.map(({ fold }) => ({ at: Math.log2(fold), text: exact(fold) }));
  const x = { title: `Planted fold change, ${planted}`, min: ticks[0].at - 0.25, max: ticks.at(-1).at + 0.25, ticks };
  const curves = [
    { name: `Common ${page.nouns}`, key: "common", colour: ACCENT, symbol: "circle", dodge: 0.02 },
    { name: `All changed ${page.nouns}`, key: "power", colour: MUTED, symbol: "rect", dodge: -0.02 },
  ];
  const series = curves.flatMap((curve) => {
    const known = changes.filter((change) => change[curve.key].value !== null);
    const at = (change, part) => [Math.log2(change.fold) + curve.dodge, 100 * change[curve.key][part]];
    const line = known.map((change) => at(change, "value"));
    return [
      strokes([line, ...known.map((change) => [at(change, "low"), at(change, "high")])], curve.colour),
      points(line, curve, 8, { tip: (k) => [curve.name, `${percent(known[k][curve.key].value)} of ${known[k].fold}-fold changes found`] }),
    ];
  });
  return {
    ...frame(width, { x, y: linearAxis("Changes found (%)", [0, 100]), entries: curves }),
    name: ["power", planted],
    series: [...series, guide([x.min, 80], [x.max, 80])],
  };
}

// showCloud draws one point per feature against its mean, and any curves.
function showCloud(id, name, cloud, y, curves = []) {
  const x = logAxis(page.meanName, cloud.x);
  const place = (line) => line.x.map((value, k) => [x.place(value), y.place(line.y[k])]);
  figure(id, (width) => ({
    ...frame(width, { x, y, entries: curves.map((curve) => ({ ...curve, symbol: "line" })) }),
    name: [name],
    series: [
      points(place(cloud), { colour: "#7d8790" }, cloud.x.length > 300 ? 3.5 : 5.5),
      ...curves.map(({ line, colour, dashed }) => strokes([place(line)], colour, dashed ? { type: "dashed" } : { width: 2.2 }, 5)),
    ],
  }))();
}

export function showModel({ variance, trend, poisson, before, after }) {
  showCloud("variance", "variance against mean", variance, logAxis("Variance within groups", variance.y), [
    { name: "Fitted gamma-Poisson trend", line: trend, colour: ACCENT },
    { name: "Poisson", line: poisson, colour: INK, dashed: true },
  ]);
  if (!after) return;
  // Both panels have the same axis, so that a flatter cloud is a real gain.
  const y = logAxis("Standard deviation", [...before.y, ...after.y]);
  showCloud("spread-before", "spread before the transform", before, y);
  showCloud("spread-after", "spread after the transform", after, y);
}
