// All text in a chart is measured and placed here, so that none is cut or overprinted at any width.
// The functions return ECharts' graphic elements.

import { FONT, INK, SYMBOLS } from "style";
import { maximum } from "numbers";

export const LINE = 15;
const SIZE = 12;
// A saved figure may be opened where the font is a little wider.
const SLACK = 1.03;

const ruler = document.createElement("canvas").getContext("2d");

export function widthOf(text, { size = SIZE, weight = "normal" } = {}) {
  ruler.font = `${weight} ${size}px ${FONT}`;
  return SLACK * maximum(text.split("\n").map((line) => ruler.measureText(line).width));
}

export const heightOf = (text) => (text ? LINE * text.split("\n").length : 0);
export const wordsOf = (text) => text.split(/(?<=[ _;:/|-])/);

// wrap breaks text into lines that fit the width: between words where it can, and otherwise within them.
export function wrap(text, width, font) {
  return text.split("\n").flatMap((paragraph) => {
    const lines = [""];
    for (const piece of wordsOf(paragraph).flatMap((word) => (widthOf(word.trimEnd(), font) > width ? [...word] : word))) {
      if (lines.at(-1) && widthOf((lines.at(-1) + piece).trimEnd(), font) > width) lines.push("");
      lines[lines.length - 1] += piece;
    }
    return lines.map((line) => line.trim());
  }).join("\n");
}

// label places text. If it is upright it reads from bottom to top.
export function label(text, x, y, { align = "center", from = "middle", upright = false, size = SIZE, weight = "normal", fill = INK } = {}) {
  return {
    type: "text",
    x,
    y,
    z: 10,
    silent: true,
    rotation: upright ? Math.PI / 2 : 0,
    style: { text, align, verticalAlign: from, fill, fontSize: size, fontWeight: weight, fontFamily: FONT, lineHeight: LINE },
  };
}

function key({ colour, symbol = "rect", dashed }, x, y) {
  if (symbol === "line") {
    return { type: "line", silent: true, shape: { x1: x - 7, x2: x + 7, y1: y, y2: y }, style: { stroke: colour, lineWidth: 2, lineDash: dashed && [4, 2] } };
  }
  const { scale, corners } = SYMBOLS[symbol];
  const r = 5 * scale;
  const shape = corners ? { points: corners.map(([dx, dy]) => [x + r * dx, y + r * dy]) } : { cx: x, cy: y, r };
  return { type: corners ? "polygon" : "circle", silent: true, shape, style: { fill: colour, stroke: "#00000030", lineWidth: 0.5 } };
}

// legend flows entries into lines from the given top. One without a colour is a heading, and starts a line.
export function legend(entries, width, top) {
  const [MARGIN, KEY, GAP] = [4, 18, 14];
  const elements = [];
  let [x, y, lineHeight] = [MARGIN, top, 0];
  for (const entry of entries) {
    const indent = entry.colour ? KEY : 0;
    const font = { weight: entry.colour ? "normal" : "bold" };
    const text = wrap(entry.name, width - 2 * MARGIN - indent, font);
    const length = indent + widthOf(text, font);
    if (x > MARGIN && (!entry.colour || x + length > width - MARGIN)) [x, y, lineHeight] = [MARGIN, y + lineHeight, 0];
    if (entry.colour) elements.push(key(entry, x + 7, y + LINE / 2));
    elements.push(label(text, x + indent, y, { align: "left", from: "top", ...font }));
    x += length + GAP;
    lineHeight = Math.max(lineHeight, heightOf(text) + 4);
  }
  return { elements, bottom: y + lineHeight };
}
