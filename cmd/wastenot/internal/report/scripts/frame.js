// Lays out a chart: its title, legend and axes, and the area that is left for the data.

import { LINE, heightOf, label, legend, widthOf, wordsOf, wrap } from "lettering";
import { INK } from "style";
import { maximum } from "numbers";

const TITLE = { size: 13, weight: "bold" };
const [EDGE, TICK, GAP] = [4, 8, 6];
// The share of a chart's width that names beside it may take, and the most that they take to keep a word whole.
const [NAMES_SHARE, WHOLE_WORD_SHARE] = [0.42, 0.68];

// uncrowded drops each tick whose text would touch that of the one before.
function uncrowded(ticks, position, extent) {
  const apart = (a, b) => Math.abs(position(a.at) - position(b.at)) >= (extent(a.text) + extent(b.text)) / 2;
  for (let every = 1; ; every++) {
    const zero = Math.max(ticks.findIndex((tick) => tick.text === "0"), 0);
    const kept = ticks.filter((_, k) => (k - zero) % every === 0);
    if (kept.every((tick, k) => k === 0 || apart(tick, kept[k - 1]))) return kept;
  }
}

function echartsAxis({ min, max, ticks, bare }, inverse) {
  const lineStyle = { color: INK };
  return {
    type: "value",
    min,
    max,
    inverse,
    z: 3,
    axisLine: { show: !bare, onZero: false, lineStyle },
    axisTick: { show: !bare && ticks.length > 0, customValues: ticks.map((tick) => tick.at), lineStyle },
    axisLabel: { show: false },
    splitLine: { show: false },
  };
}

// frame lays out a chart of the given width. The data's area gets the given height or, if y is named,
// a row for each name of at least rowHeight. It returns that area, the means to find a position in
// pixels, and ECharts' option for all but the series.
export function frame(width, { x, y, height = 250, rowHeight = 18, title = "", entries = [] }) {
  const heading = wrap(title, width - 2 * EDGE, TITLE);
  const key = legend(entries, width, EDGE + (title ? heightOf(heading) + GAP : 0));
  const words = y.named ? y.ticks.flatMap(({ text }) => wordsOf(text).map((word) => widthOf(word.trim()))) : [];
  const room = maximum([NAMES_SHARE * width, ...words.filter((length) => length <= WHOLE_WORD_SHARE * width)]);
  const yTicks = y.ticks.map((tick) => ({ ...tick, text: y.named ? wrap(tick.text, room) : tick.text }));
  if (y.named) height = (y.max - y.min) * Math.max(rowHeight, maximum(yTicks.map((tick) => heightOf(tick.text) + 3)));
  const yTitle = y.named ? "" : wrap(y.title, height + 2 * GAP);

  const overhang = x.named ? 0 : maximum([0, ...x.ticks.map((tick) => widthOf(tick.text) / 2)]);
  const left = EDGE + Math.max(overhang, (yTitle ? heightOf(yTitle) + GAP : 0) + maximum([0, ...yTicks.map((tick) => widthOf(tick.text))]) + TICK);
  const area = { left, top: key.bottom + LINE / 2 + EDGE, width: width - left - EDGE - Math.max(overhang, GAP), height };
  const bottom = area.top + height;
  const across = (at) => left + (area.width * (at - x.min)) / (x.max - x.min);
  const down = (at) => area.top + (height * (y.named ? at - y.min : y.max - at)) / (y.max - y.min);

  const slot = area.width / (x.max - x.min);
  let xTicks = uncrowded(x.ticks, across, (text) => widthOf(text) + TICK);
  if (x.named && !x.upright) xTicks = x.ticks.map((tick) => ({ ...tick, text: wrap(tick.text, slot - GAP) }));
  if (x.upright) xTicks = slot >= LINE - 1 ? x.ticks : [];
  const below = TICK + maximum([0, ...xTicks.map((tick) => (x.upright ? widthOf(tick.text) : heightOf(tick.text)))]) + GAP;
  const xTitle = wrap(x.title, width - 2 * EDGE);
  const shownY = y.named ? yTicks : uncrowded(yTicks, down, () => LINE);

  const elements = [
    label(heading, EDGE, EDGE, { align: "left", from: "top", ...TITLE }),
    ...key.elements,
    ...shownY.map((tick) => label(tick.text, left - TICK, down(tick.at), { align: "right" })),
    ...xTicks.map((tick) => label(tick.text, across(tick.at), bottom + TICK, x.upright ? { upright: true, align: "right" } : { from: "top" })),
    label(yTitle, EDGE, area.top + height / 2, { upright: true, from: "top" }),
    label(xTitle, Math.min(left + area.width / 2, width - EDGE - widthOf(xTitle) / 2), bottom + below, { from: "top" }),
  ];
  return {
    area,
    across,
    down,
    height: Math.ceil(bottom + below + heightOf(xTitle) + EDGE),
    option: {
      grid: { ...area, outerBoundsMode: "none" },
      xAxis: echartsAxis({ ...x, ticks: xTicks }, false),
      yAxis: echartsAxis({ ...y, ticks: shownY }, Boolean(y.named)),
      graphic: elements.filter((e) => e.style.text !== ""),
    },
  };
}
