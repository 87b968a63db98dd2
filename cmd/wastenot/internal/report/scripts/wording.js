// A result in words and in colour. A comparison's phrases come from wording.go.

import { ACCENT, GREY, markOf } from "style";
import { logarithm, probability, times } from "numbers";
import { page } from "page";

const [RISE, FALL, EITHER] = [ACCENT, "#117733", "#332288"];

export const remark = (row) => page.remarks[row.status] ?? "";
export const interval = (row) => (row.low === null && row.high === null ? "" : `${row.low === null ? "−∞" : logarithm(row.low)} to ${row.high === null ? "∞" : logarithm(row.high)}`);
export const effectName = (comparison) => `log₂ ${page.effect}, ${comparison.label}`;
const directionOf = (comparison, row) => (row.fold > 0 ? comparison.up : comparison.down);

// inWords says which group has more, and how many times.
export function inWords(comparison, row) {
  if (row.p === null) return "not tested";
  if (!row.hit) return "no clear difference";
  if (row.fold === null) return "differs";
  const { before, after } = directionOf(comparison, row);
  const size = (log2) => times(2 ** Math.abs(log2 * comparison.span));
  const near = row.fold > 0 ? row.low : row.high;
  // Where one group lacks the feature, depth sets the estimate, and only the near end of its interval is measured.
  return before + (row.status === "absent_in_group" && near * row.fold > 0 ? `at least ${size(near)}` : size(row.fold)) + after;
}

// kindOf is a row's entry in a legend. A hit takes the colour of the group in which it is higher.
export function kindOf(comparison, row) {
  if (!row.hit) return { rank: 0, name: "Not a hit", colour: GREY, symbol: "circle" };
  if (row.fold === null) return { rank: 1, name: "Hit", colour: EITHER, symbol: "circle" };
  const { name, group } = directionOf(comparison, row);
  const colour = group >= 0 ? markOf(comparison.answer.layout.colour, group).colour : row.fold > 0 ? RISE : FALL;
  return { rank: row.fold > 0 ? 3 : 2, name, colour, symbol: "circle" };
}

export const evidence = (row) => `p\u00a0=\u00a0${probability(row.p)}, q\u00a0=\u00a0${probability(row.q)}`;
export const rowTip = (comparison, row) => [row.feature.label, inWords(comparison, row), evidence(row)];
