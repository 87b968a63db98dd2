// The clearest changes, each with its interval.

import { effectName, kindOf, rowTip } from "wording";
import { guide, points, strokes } from "series";
import { linearAxis, namedAxis } from "axes";
import { frame } from "frame";
import { groupBy } from "numbers";

const [MIN_ROWS, MAX_ROWS] = [10, 20];

export function forest(width, { comparison, rows: all, choose }) {
  const estimated = all.filter((row) => row.fold !== null && row.p !== null);
  // A short list of hits is filled up with the next best, in grey, for scale.
  const count = Math.min(MAX_ROWS, Math.max(estimated.filter((row) => row.hit).length, MIN_ROWS));
  const rows = estimated.slice(0, count).sort((a, b) => b.fold - a.fold);
  if (rows.length === 0) return null;
  const x = linearAxis(effectName(comparison), [0, ...rows.flatMap((row) => [row.low, row.fold, row.high])]);
  const y = namedAxis("", rows.map((row) => row.feature.label));
  const kinds = groupBy(rows, (row) => kindOf(comparison, row).rank).map((own) => ({ ...kindOf(comparison, own[0]), own }));
  const series = kinds.flatMap(({ own, ...kind }) => {
    const bounded = own.filter((row) => row.low !== null || row.high !== null);
    const open = { color: "#ffffff", borderColor: kind.colour, borderWidth: 1.8 };
    return [
      strokes(bounded.map((row) => [row.low ?? x.min, row.high ?? x.max].map((end) => [end, rows.indexOf(row)])), kind.colour, { width: 1.8 }),
      points(own.map((row) => ({ value: [row.fold, rows.indexOf(row)], itemStyle: row.status === "absent_in_group" ? open : {} })), kind, 9, {
        itemStyle: { color: kind.colour, opacity: 1 },
        tip: (k) => rowTip(comparison, own[k]),
        pick: (k) => choose(own[k]),
      }),
    ];
  });
  return { ...frame(width, { x, y, entries: kinds }), name: ["forest", comparison.label], series: [...series, guide([0, y.min], [0, y.max])] };
}
