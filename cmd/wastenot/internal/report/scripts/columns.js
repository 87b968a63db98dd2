// What the figures with a column for each sample share: the samples' order, and a strip that shows their groups.

import { markOf, marksOf } from "style";
import { groupBy } from "numbers";
import { namedAxis } from "axes";
import { page } from "page";
import { sampleTip } from "choice";
import { tiles } from "series";

const { ids, subjects } = page.samples;
const by = (values) => (a, b) => (values ? values[a] - values[b] : 0);

export function columnsOf({ x, groups }) {
  const order = [...ids.keys()].filter((j) => groups.index[j] >= 0)
    .sort((a, b) => by(groups.index)(a, b) || by(x.values)(a, b) || by(subjects?.index)(a, b));
  const sampleAxis = { ...namedAxis(`Samples, by ${groups.name}`, order.map((j) => ids[j])), upright: true, bare: true };
  const groupEntries = [{ name: groups.name }, ...marksOf(groups).map(({ name, colour }) => ({ name, colour }))];

  // columnWidth overlaps a little, or seams would show between columns.
  const columnWidth = (area) => area.width / order.length + 0.4;

  function groupStrip(area, y) {
    return groupBy(order.keys(), (column) => groups.index[order[column]]).map((columns) =>
      tiles(columns.map((column) => [column, y]), markOf(groups, groups.index[order[columns[0]]]).colour, [columnWidth(area), 9], {
        tip: (k) => sampleTip(order[columns[k]]),
      }));
  }
  return { order, sampleAxis, groupEntries, columnWidth, groupStrip };
}
