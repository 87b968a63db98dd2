// The power of the next study against its size, with a curve for each fold change.

import { exact, percent } from "numbers";
import { guide, points, strokes } from "series";
import { frame } from "frame";
import { linearAxis } from "axes";
import { markOf } from "style";
import { page } from "page";

// powerCurves draws the power that key names: "common" or "power".
export function powerCurves(width, { label, outlook }, key) {
  if (!outlook) return null;
  const { axis, sizes } = outlook;
  const folds = { levels: sizes[0].changes.map(({ fold }) => `${exact(fold)}-fold`) };
  const ticks = sizes.map(({ samples }) => ({ at: Math.log2(samples), text: exact(samples) }));
  const x = { title: `${axis}, ${label}`, min: ticks[0].at - 0.2, max: ticks.at(-1).at + 0.2, ticks };
  const curves = folds.levels.map((_, f) => markOf(folds, f));
  const series = curves.flatMap((curve, f) => {
    const known = sizes.filter(({ changes }) => changes[f][key].value !== null);
    const dodge = 0.006 * (x.max - x.min) * (f - (curves.length - 1) / 2);
    const at = ({ samples, changes }, part) => [Math.log2(samples) + dodge, 100 * changes[f][key][part]];
    const line = known.map((size) => at(size, "value"));
    return [
      strokes([line, ...known.map((size) => [at(size, "low"), at(size, "high")])], curve.colour),
      points(line, curve, 8, { tip: (k) => [`${axis}: ${known[k].samples}`, `${percent(known[k].changes[f][key].value)} of ${curve.name} changes found`] }),
    ];
  });
  const among = `${key === "common" ? "common" : "all"} ${page.nouns}`;
  return {
    ...frame(width, { x, y: linearAxis(`Changes found, ${among} (%)`, [0, 100]), entries: curves }),
    name: ["next study", among, label],
    series: [...series, guide([x.min, 80], [x.max, 80])],
  };
}
