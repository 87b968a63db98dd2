// What the samples consist of: a bar for each group, or for each sample.

import { chooseSample, having, sampleTip } from "choice";
import { linearAxis, namedAxis } from "axes";
import { mean, percent } from "numbers";
import { $ } from "dom";
import { TAXON_COLOURS } from "style";
import { bars } from "series";
import { columnsOf } from "columns";
import { figure } from "figure";
import { frame } from "frame";
import { page } from "page";

const { columnWidth, groupEntries, groupStrip, order, sampleAxis } = columnsOf(page.layout);
const OTHER_COLOUR = "#dddddd";
const shareAxis = (title) => linearAxis(title, [], { min: 0, max: 100 });

function byGroup(width, taxa, entries) {
  const { groups } = page.layout;
  const members = groups.levels.map((_, g) => having(groups.index).filter((j) => groups.index[j] === g));
  const y = namedAxis("", groups.levels.map((name, g) => `${name} (n\u00a0=\u00a0${members[g].length})`));
  const layout = frame(width, { x: shareAxis("Mean share of a sample (%)"), y, rowHeight: members.length > 5 ? 28 : 44, entries });
  // ECharts lays bars flat only along an axis of categories.
  layout.option.yAxis = { ...layout.option.yAxis, type: "category", min: null, max: null, data: [...members.keys()], axisTick: { show: false } };
  return {
    ...layout,
    series: taxa.map(({ name, colour, shares }) => {
      const means = members.map((own) => mean(own.map((j) => shares[j])));
      return bars(means.map((share) => 100 * share), colour, "72%", { tip: (g) => [name, `${percent(means[g])} in ${groups.levels[g]}`] });
    }),
  };
}

function bySample(width, taxa, entries) {
  const layout = frame(width, { x: sampleAxis, y: { ...shareAxis("Share of the sample (%)"), max: 106 }, height: 280, entries: [...entries, ...groupEntries] });
  const thickness = order.length > 150 ? columnWidth(layout.area) : 0.88 * columnWidth(layout.area);
  const { xAxis } = layout.option;
  // The bars stack along an axis of categories, which lies under the one that the strip uses.
  layout.option.xAxis = [xAxis, { type: "category", show: false, data: [...order.keys()] }];
  return {
    ...layout,
    series: [
      ...taxa.map(({ name, colour, shares }) => bars(order.map((j) => 100 * shares[j]), colour, thickness, {
        xAxisIndex: 1,
        tip: (k) => sampleTip(order[k], `${percent(shares[order[k]])} ${name}`),
        pick: (k) => chooseSample(order[k]),
      })),
      ...groupStrip(layout.area, 103.5),
    ],
  };
}

export function showComposition() {
  const draw = figure("composition", (width) => {
    const rank = page.composition[$("rank").selectedIndex];
    const taxa = rank.taxa.map((taxon, t) => ({ ...taxon, colour: taxon.other ? OTHER_COLOUR : TAXON_COLOURS[t] }));
    const each = $("bars").value;
    return { ...(each === "group" ? byGroup : bySample)(width, taxa, [{ name: rank.name }, ...taxa]), name: ["composition", rank.name, `by ${each}`] };
  });
  $("composition-controls").onchange = draw;
  draw();
}
