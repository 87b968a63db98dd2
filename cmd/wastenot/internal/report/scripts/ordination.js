// The ordination, by any of the distances, on any two of its axes, coloured by any column.

import { $, showOnly } from "dom";
import { having, onChoice, samplePoints } from "choice";
import { known, maximum, minimum } from "numbers";
import { figure } from "figure";
import { frame } from "frame";
import { markOf } from "style";
import { page } from "page";
import { roundTicks } from "axes";

// A longer legend would dwarf the figure; the tooltips still name every level.
const MAX_LEGEND = 48;
const HEIGHT = 380;

// squareFrame gives both axes the same scale, so that distances in the figure are true.
function squareFrame(width, axes, entries, title) {
  const height = Math.min(HEIGHT, 0.85 * width);
  const ends = axes.map(({ values }) => known(values)).map((values) => [minimum(values), maximum(values)]);
  const within = (room) => {
    const perPixel = 1.1 * maximum(ends.map(([from, to], a) => (to - from) / room[a])) || 1;
    const [x, y] = ends.map(([from, to], a) => {
      const [min, max] = [-1, 1].map((side) => (from + to + side * perPixel * room[a]) / 2);
      return { title: axes[a].title, min, max, ticks: roundTicks(min, max) };
    });
    return frame(width, { x, y, height, entries, title });
  };
  return within([within([width, height]).area.width, height]); // the first finds the room that the text leaves
}

// render draws the two axes that pick chooses of the distance that is shown.
function render(width, pick, name) {
  const ordination = page.ordinations[$("distance").selectedIndex];
  const axes = pick(ordination);
  if (!axes || axes.includes(undefined)) return null;
  const colouring = page.colourings[$("colouring").selectedIndex];
  const samples = having(axes[0].values);
  const levels = [...new Set(samples.map((j) => colouring.index[j]))].sort((a, b) => (a < 0) - (b < 0) || a - b);
  const entries = levels.length > MAX_LEGEND
    ? [{ name: `${colouring.name}: ${levels.length} values, too many to list` }]
    : [{ name: colouring.name }, ...levels.map((level) => markOf(colouring, level))];
  const { x } = page.layout;
  const along = (colouring.ranges && colouring.values) || x.values || x.index;
  return {
    ...squareFrame(width, axes, entries, `${ordination.name} distance`),
    name: [name[0], ordination.name, ...name.slice(1), `by ${colouring.name}`],
    series: samplePoints(samples, {
      at: (j) => axes.map((axis) => axis.values[j]),
      colouring,
      describe: (j) => colouring.name !== page.layout.groups.name && `${colouring.name}: ${colouring.values?.[j] ?? markOf(colouring, colouring.index[j]).name}`,
      order: $("join")?.checked && ((a, b) => along[a] - along[b]),
    }),
  };
}

export function showOrdination() {
  const chosenAxes = (ordination) => $("axes").value.split(",").map((a) => ordination.axes[a]);
  const figures = [
    figure("ordination", (width) => render(width, chosenAxes, ["ordination", `axes ${$("axes").selectedOptions[0].text}`])),
    ...($("constrained") ? [figure("constrained", (width) => render(width, (ordination) => ordination.explained, ["dbRDA"]))] : []),
  ];
  function draw() {
    showOnly("distance", $("distance").selectedIndex);
    for (const one of figures) one();
  }
  $("ordination-controls").onchange = draw;
  onChoice(draw);
  draw();
}
