// One value per sample, drawn against what was tested: over a number, or in groups.

import { groupBy, maximum, mean, quantile } from "numbers";
import { having, samplePoints } from "choice";
import { INK, markOf, marksOf } from "style";
import { linearAxis, namedAxis } from "axes";
import { widthOf, wordsOf } from "lettering";
import { frame } from "frame";
import { page } from "page";
import { strokes } from "series";

// The quartiles of fewer values than this mean little, so only their median is drawn.
const MIN_FOR_BOX = 5;
// Up to this many values, each shared by samples, are taken for planned visits and never pooled.
const MAX_VISITS = 8;
// A pooled median is of at least this many samples.
const MIN_PER_STEP = 3;

const { subjects } = page.samples;
const legendOf = ({ colour, crossed }) => (crossed ? [{ name: colour.name }, ...marksOf(colour)] : []);

// box returns the lines of a box plot: median, quartiles, and whiskers to the
// last values within 1.5 times the box's height.
function box(middle, reach, positions) {
  const sorted = positions.toSorted((a, b) => a - b);
  const [low, median, high] = [0.25, 0.5, 0.75].map((p) => quantile(sorted, p));
  const [left, right, fence] = [middle - reach, middle + reach, 1.5 * (high - low)];
  return {
    median: [[left, median], [right, median]],
    outline: sorted.length < MIN_FOR_BOX ? [] : [
      [[left, low], [right, low], [right, high], [left, high], [left, low]],
      [[middle, low], [middle, Math.min(low, sorted.find((y) => y >= low - fence))]],
      [[middle, high], [middle, Math.max(high, sorted.findLast((y) => y <= high + fence))]],
    ],
  };
}

// steps cuts samples into runs along the number. Values are pooled only where samples are few, and a
// larger study can afford both more runs and larger ones.
function steps(samples, x) {
  const equal = groupBy(samples.toSorted((a, b) => x.values[a] - x.values[b]), (j) => x.values[j]);
  const least = Math.max(MIN_PER_STEP, Math.sqrt(samples.length / 2));
  if (equal.length <= MAX_VISITS && 2 * equal.length <= samples.length) return equal;
  const runs = [[]];
  for (const alike of equal) {
    if (runs.at(-1).length >= least) runs.push([]);
    runs.at(-1).push(...alike);
  }
  if (runs.length > 1 && runs.at(-1).length < MIN_PER_STEP) runs.at(-2).push(...runs.pop());
  return runs;
}

const medianOf = (values) => quantile(values.toSorted((a, b) => a - b), 0.5);

function overNumber(width, values, y, { layout, title, describe }) {
  const { x, colour } = layout;
  const samples = having(values);
  const medians = groupBy(samples, (j) => colour.index[j]).flatMap((own) => {
    const runs = steps(own, x).map((run) => ({ along: run.map((j) => x.values[j]), height: medianOf(run.map((j) => y.place(values[j]))) }));
    const line = runs.map(({ along, height }) => [mean(along), height]);
    const bars = runs.filter(({ along }) => along[0] < along.at(-1)).map(({ along, height }) => [[along[0], height], [along.at(-1), height]]);
    const ink = markOf(colour, colour.index[own[0]]).colour;
    return [strokes([line], "#ffffff", { width: 5 }, 5), strokes([line], ink, { width: 2.8 }, 6), strokes(bars, ink, { width: 1.6 }, 6)];
  });
  const at = (j) => [x.values[j], y.place(values[j])];
  return {
    ...frame(width, { x: linearAxis(x.name, x.values), y, title, entries: legendOf(layout) }),
    series: [...samplePoints(samples, { at, colouring: colour, describe, order: (a, b) => x.values[a] - x.values[b] }), ...medians],
  };
}

function groupName(x, level, samples) {
  const own = samples.filter((j) => x.index[j] === level);
  const sources = subjects ? new Set(own.map((j) => subjects.index[j])).size : own.length;
  return `${x.levels[level]}\nn\u00a0=\u00a0${own.length}${sources < own.length ? ` from ${sources}\u00a0subjects` : ""}`;
}

function inGroups(width, values, y, { layout, title, describe }) {
  const { x, colour, crossed } = layout;
  const samples = having(values);
  const names = namedAxis(x.name, x.levels.map((_, level) => groupName(x, level, samples)));
  // Where names would have to be broken within a word, the groups go one under another.
  const upright = maximum(names.ticks.flatMap(({ text }) => wordsOf(text).map((word) => widthOf(word)))) + 8 < (width - 90) / x.levels.length;
  const turn = (point) => (upright ? point : point.toReversed());
  const lanes = crossed ? colour.levels.length : 1;
  const middle = (j) => x.index[j] + (crossed ? (0.84 * (colour.index[j] + 0.5)) / lanes - 0.42 : 0);
  const reach = (crossed ? 0.35 : 0.3) / lanes;

  // Each subject has its own place across a box, so that its samples stand in a line.
  const cells = groupBy(samples, middle);
  const unit = (j) => subjects?.index[j] ?? j;
  const offsets = [];
  for (const cell of cells) {
    const units = [...new Set(cell.map(unit))].sort((a, b) => a - b);
    for (const j of cell) offsets[j] = 1.7 * reach * ((units.indexOf(unit(j)) + 0.5) / units.length - 0.5);
  }
  const at = (j) => turn([middle(j) + offsets[j], y.place(values[j])]);
  const boxes = cells.map((cell) => box(middle(cell[0]), reach, cell.map((j) => y.place(values[j]))));
  const lines = (polylines, thickness) => strokes(polylines.map((line) => line.map(turn)), INK, { width: thickness }, 5);
  return {
    ...frame(width, { ...(upright ? { x: names, y } : { x: y, y: names }), title, entries: legendOf(layout), rowHeight: 14 + 20 * lanes }),
    series: [
      ...samplePoints(samples, { at, colouring: colour, describe, order: (a, b) => middle(a) - middle(b) || values[a] - values[b] }),
      lines(boxes.flatMap((b) => b.outline), 1),
      lines(boxes.map((b) => b.median), 2.5),
    ],
  };
}

// byDesign returns a frame with its series. describe(j) words a sample's value.
export function byDesign(width, values, axis, { layout = page.layout, title, describe }) {
  return (layout.x.values ? overNumber : inGroups)(width, values, axis, { layout, title, describe });
}
