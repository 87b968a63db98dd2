// Every tested feature as a point.

import { LINE, label, widthOf } from "lettering";
import { effectName, kindOf, rowTip } from "wording";
import { groupBy, maximum, whole } from "numbers";
import { linearAxis, logAxis } from "axes";
import { points, rings } from "series";
import { frame } from "frame";
import { page } from "page";

const MAX_LABELS = 10;
const FONT = { size: 11 };
// In a larger table, points that would hide each other are drawn once.
const MANY_ROWS = 3000;

// names labels as many of the first hits as there is room for: beside or below its point, where it covers no other.
function names(hits, pixelOf, area) {
  const pixels = hits.map(pixelOf);
  const taken = [];
  for (const [k, [x, y]] of pixels.slice(0, 3 * MAX_LABELS).entries()) {
    const text = hits[k].feature.name;
    const width = widthOf(text, FONT);
    const centred = Math.min(Math.max(x - width / 2, area.left + 3), area.left + area.width - width - 1);
    const places = [[x + 10, y], [x - 10 - width, y], [centred, y + LINE]].map(([left, middle]) => ({ text, left, right: left + width, y: middle }));
    const free = places.find((box) =>
      box.left > area.left + 2 && box.right < area.left + area.width && box.y < area.top + area.height - LINE / 2
      && pixels.every(([px, py], other) => other === k || px < box.left - 10 || px > box.right + 10 || Math.abs(py - box.y) > 9)
      && taken.every((other) => Math.abs(other.y - box.y) >= LINE || other.right + 6 < box.left || box.right + 6 < other.left));
    if (free && taken.length < MAX_LABELS) taken.push(free);
  }
  return taken.map(({ text, left, y }) => label(text, left, y, { align: "left", ...FONT }));
}

function horizontal(comparison, rows, shrunken) {
  if (comparison.overall) return { valueOf: (row) => row.feature.mean, x: logAxis(page.meanName, rows.map((row) => row.feature.mean)) };
  const valueOf = (row) => (shrunken ? row.shrunken ?? row.fold : row.fold);
  const reach = maximum(rows.map((row) => Math.abs(valueOf(row))));
  return { valueOf, x: linearAxis((shrunken ? "Shrunken " : "") + effectName(comparison), [-reach, reach]) };
}

export function volcano(width, { comparison, rows: all, row: chosen, choose }, shrunken) {
  const rows = all.filter((row) => row.p !== null && (comparison.overall || row.fold !== null));
  if (rows.length === 0) return null;
  const { valueOf, x } = horizontal(comparison, rows, shrunken);
  const at = (row) => [x.place(valueOf(row)), -Math.log10(Math.max(row.p, 1e-300))];
  const kinds = groupBy(rows, (row) => kindOf(comparison, row).rank).map((own) => ({ ...kindOf(comparison, own[0]), own })).sort((a, b) => a.rank - b.rank);
  const layout = frame(width, {
    x,
    y: linearAxis("−log₁₀ p-value", [1, ...rows.map((row) => at(row)[1])], { min: 0 }),
    height: 270,
    entries: kinds.map((kind) => ({ ...kind, name: `${kind.name} (${whole(kind.own.length)})` })),
  });
  const pixelOf = (row) => [layout.across(at(row)[0]), layout.down(at(row)[1])];
  const visible = (own) => (rows.length > MANY_ROWS ? groupBy(own, (row) => pixelOf(row).map(Math.round).join()).map(([first]) => first) : own);
  const hits = rows.filter((row) => row.hit);
  layout.option.graphic.push(...names(hits, pixelOf, layout.area));
  const series = kinds.map((kind) => {
    const own = visible(kind.own);
    return points(own.map(at), kind, kind.rank > 0 && hits.length < 300 ? 8 : 5, { tip: (k) => rowTip(comparison, own[k]), pick: (k) => choose(own[k]) });
  });
  return { ...layout, name: ["volcano", comparison.label], series: [...series, rings(rows.includes(chosen) ? [at(chosen)] : [], 15)] };
}
