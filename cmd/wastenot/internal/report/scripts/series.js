// ECharts series. Two settings are ours: tip(k) gives the lines of a tooltip for the
// datum with index k, and pick(k) is called when it is clicked.

import { INK, MUTED, SYMBOLS } from "style";

// Beyond this many points a series is drawn as one path, which keeps the page quick.
const MANY_POINTS = 400;

export function points(data, { colour, symbol = "circle" }, size, settings = {}) {
  return {
    type: "scatter",
    data,
    z: 4,
    symbol,
    symbolSize: size * SYMBOLS[symbol].scale,
    large: true,
    largeThreshold: MANY_POINTS,
    progressive: 0,
    itemStyle: { color: colour, opacity: size < 6 ? 0.6 : 0.85 },
    ...settings,
  };
}

// tiles are rectangles of one size in pixels, drawn as one path.
export const tiles = (data, colour, size, settings = {}) =>
  points(data, { colour, symbol: "rect" }, 1, { symbolSize: size, largeThreshold: 1, itemStyle: { color: colour, opacity: 1 }, ...settings });

// rings mark what the reader has chosen.
export const rings = (data, size) =>
  points(data, {}, size, { z: 8, silent: true, large: false, itemStyle: { color: "transparent", borderColor: INK, borderWidth: 1.6, opacity: 1 } });

// strokes draws several separate polylines.
export function strokes(polylines, colour, style = {}, z = 2) {
  return {
    type: "line",
    data: polylines.flatMap((line) => [...line, [null, null]]),
    z,
    showSymbol: false,
    silent: true,
    lineStyle: { color: colour, width: 1.3, ...style },
  };
}

export const guide = (from, to) => strokes([[from, to]], MUTED, { type: "dashed", width: 1 });

// bars are one layer of a stack.
export const bars = (data, colour, thickness, settings = {}) =>
  ({ type: "bar", data, stack: "all", barWidth: thickness, progressive: 0, itemStyle: { color: colour }, ...settings });
