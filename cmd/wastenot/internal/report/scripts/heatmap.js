// The clearest hits in every sample.

import { mean, minimum } from "numbers";
import { DIVERGING_COLOURS } from "style";
import { columnsOf } from "columns";
import { frame } from "frame";
import { namedAxis } from "axes";
import { sampleTip } from "choice";
import { tiles } from "series";

export const HEAT_ROWS = 30;
// The colours are this many standard deviations apart.
const STEP = 0.5;
const MIDDLE = (DIVERGING_COLOURS.length - 1) / 2;
const SCALE = ["−1.5 or less", "−1", "−0.5", "0", "0.5", "1", "1.5 or more"].map((name, k) => ({ name, colour: DIVERGING_COLOURS[k] }));

// shades gives each sample's colour, by the standard score of its logarithm. A zero counts as half the least value.
function shades(values) {
  const floor = minimum(values.filter((x) => x > 0)) / 2;
  const logs = values.map((x) => Math.log(x || floor));
  const centre = mean(logs);
  const spread = Math.sqrt(mean(logs.map((x) => (x - centre) ** 2))) || 1;
  return logs.map((x) => MIDDLE + Math.max(-MIDDLE, Math.min(MIDDLE, Math.round((x - centre) / spread / STEP))));
}

// heatmap takes top, the hits as {row, values}, where unit says what the values are.
export function heatmap(width, { comparison }, top, unit) {
  if (top.length === 0) return null;
  const { order, sampleAxis, groupEntries, columnWidth, groupStrip } = columnsOf(comparison.answer.layout);
  const lines = top.toSorted((a, b) => b.row.fold - a.row.fold);
  const y = { ...namedAxis("", lines.map(({ row }) => row.feature.label)), min: -1.5, bare: true };
  const layout = frame(width, { x: sampleAxis, y, entries: [...groupEntries, { name: "Standard deviations from the row’s mean" }, ...SCALE] });
  const cells = DIVERGING_COLOURS.map(() => []);
  lines.forEach(({ values }, line) => {
    const shade = shades(order.map((j) => values[j]));
    shade.forEach((step, column) => cells[step]?.push([column, line]));
  });
  const size = [columnWidth(layout.area), layout.area.height / (y.max - y.min) - 1];
  const series = cells.map((own, shade) => tiles(own, DIVERGING_COLOURS[shade], size, {
    tip: (k) => {
      const [j, { row, values }] = [order[own[k][0]], lines[own[k][1]]];
      return [row.feature.label, ...sampleTip(j, unit.write(values[j]))];
    },
  }));
  return { ...layout, name: ["heat map", comparison.label], series: [...series, ...groupStrip(layout.area, -1)] };
}
