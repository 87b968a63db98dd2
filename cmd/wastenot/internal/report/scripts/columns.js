// What the figures with a column for each sample share: the samples' order, and a strip that shows their groups.

import { markOf, marksOf } from "style";
import { groupBy } from "numbers";
import { namedAxis } from "axes";
import { page } from "page";
import { sampleTip } from "choice";
import { tiles } from "series";

const { x, groups } = page.layout;
const { ids, subjects } = page.samples;
const by = (values) => (a, b) => (values ? values[a] - values[b] : 0);

export const order = ids.map((_, j) => j).sort((a, b) => by(groups.index)(a, b) || by(x.values)(a, b) || by(subjects?.index)(a, b));
export const sampleAxis = { ...namedAxis(`Samples, by ${groups.name}`, order.map((j) => ids[j])), upright: true, bare: true };
export const groupEntries = [{ name: groups.name }, ...marksOf(groups).map(({ name, colour }) => ({ name, colour }))];

// columnWidth overlaps a little, or seams would show between columns.
export const columnWidth = (area) => area.width / order.length + 0.4;

export function groupStrip(area, y) {
  return groupBy(order.keys(), (column) => groups.index[order[column]]).map((columns) =>
    tiles(columns.map((column) => [column, y]), markOf(groups, groups.index[order[columns[0]]]).colour, [columnWidth(area), 9], {
      tip: (k) => sampleTip(order[columns[k]]),
    }));
}
