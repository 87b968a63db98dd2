// A change in its two parts: how many samples have the feature, and how much they have of it.

import { guide, points, strokes } from "series";
import { linearAxis, namedAxis } from "axes";
import { effectName } from "wording";
import { frame } from "frame";
import { logarithm } from "numbers";

const MAX_ROWS = 20;
const PARTS = [
  { name: "How many samples have it", colour: "#332288", of: (row) => row.fromPrevalence, offset: -0.19 },
  { name: "Amount where present", colour: "#88ccee", of: (row) => row.wherePresent, offset: 0.19 },
];

// partsInWords says which part makes a hit's change.
export function partsInWords(row) {
  const words = { prevalence: "mostly in how many samples have it", abundance: "mostly in the amount where present", both: "both in how many samples have it and in the amount", unclear: "too few reads to tell rarer from less" };
  return (row.hit && words[row.changeIn]) || "";
}

export const partSizes = (row) => PARTS.filter((part) => part.of(row) !== null).map((part) => `${part.name}: ${logarithm(part.of(row))}`);

export const partFields = {
  log2_from_prevalence: (row) => row.fromPrevalence,
  log2_where_present: (row) => row.wherePresent,
  change_in: (row) => row.changeIn || null,
};

export function parts(width, { comparison, rows: all, choose }) {
  const rows = all.filter((row) => row.hit && row.fromPrevalence !== null).slice(0, MAX_ROWS).sort((a, b) => b.fold - a.fold);
  if (rows.length === 0) return null;
  const x = linearAxis(effectName(comparison), [0, ...rows.flatMap((row) => PARTS.map((part) => part.of(row)))]);
  const y = namedAxis("", rows.map((row) => row.feature.label + (row.changeIn === "unclear" ? " *" : "")));
  const series = PARTS.flatMap((part) => {
    const own = rows.filter((row) => part.of(row) !== null);
    const end = (row) => [part.of(row), rows.indexOf(row) + part.offset];
    return [
      strokes(own.map((row) => [[0, end(row)[1]], end(row)]), part.colour, { width: 7, cap: "butt" }),
      points(own.map(end), { colour: "transparent" }, 10, { tip: (k) => [own[k].feature.label, ...partSizes(own[k]), partsInWords(own[k])], pick: (k) => choose(own[k]) }),
    ];
  });
  const entries = [...PARTS.map(({ name, colour }) => ({ name, colour })), ...(rows.some((row) => row.changeIn === "unclear") ? [{ name: "* Too few reads to tell the two apart" }] : [])];
  return { ...frame(width, { x, y, entries, rowHeight: 22 }), name: ["parts", comparison.label], series: [...series, guide([0, y.min], [0, y.max])] };
}
