// Draws a chart in a <figure>, anew whenever its width changes, and saves it.

import { $, button, download, element } from "dom";
import { toPNG } from "png";

// A window that is narrower than this, if only for a moment, leaves no room between the axes.
const MIN_WIDTH = 220;
// On paper a chart is laid out for one of these widths, and scaled to fit through its viewBox.
const PRINT_WIDTH = { half: 430, whole: 880 };

const redraws = [];
let printing = false;
for (const event of ["beforeprint", "afterprint"]) {
  addEventListener(event, () => {
    printing = event === "beforeprint";
    for (const redraw of redraws) redraw();
  });
}

function addSaving(node, chart, name) {
  const svg = () => chart.renderToSVGString({ useViewBox: true });
  const what = node.querySelector("figcaption b").textContent;
  const save = (format, make) => button(`Save ${format}`, async () => download(await make(), name(), format.toLowerCase()), { ariaLabel: `Save ${format}: ${what}` });
  node.querySelector("figcaption").append(" ", element("span", { className: "saving" },
    save("SVG", () => new Blob([svg()], { type: "image/svg+xml" })), " ",
    save("PNG", () => toPNG(svg(), chart.getWidth(), chart.getHeight()))));
}

// figure returns the function that draws, and redraws, the figure with the given id. render(width)
// returns null to hide it, or a frame with its series and the words that name a saved file.
export function figure(id, render) {
  const node = $(id);
  const holder = node.querySelector(".chart");
  const chart = echarts.init(holder, null, { renderer: "svg", width: MIN_WIDTH, height: MIN_WIDTH });
  let shown = null;
  holder.role = "img";
  addSaving(node, chart, () => shown.name);
  chart.on("click", (item) => shown.series[item.seriesIndex]?.pick?.(item.dataIndex));
  const tooltip = {
    confine: true,
    transitionDuration: 0,
    className: "tip",
    formatter: (item) => element("div", {}, ...shown.series[item.seriesIndex].tip(item.dataIndex).map((line) => element("div", {}, line))),
  };

  function draw() {
    node.hidden = false;
    const width = printing ? PRINT_WIDTH[node.classList.contains("whole") ? "whole" : "half"] : Math.max(holder.clientWidth, MIN_WIDTH);
    shown = render(width);
    node.hidden = !shown;
    if (!shown) return;
    holder.ariaLabel = shown.name.join(", ");
    const series = shown.series.map((one) => ({ silent: !one.tip, ...one }));
    chart.setOption({ animation: false, backgroundColor: "#ffffff", tooltip, ...shown.option, series }, { notMerge: true, lazyUpdate: true });
    chart.resize({ width, height: shown.height });
    chart.getZr().flush();
    holder.querySelector("svg").setAttribute("viewBox", `0 0 ${width} ${shown.height}`);
  }

  redraws.push(draw);
  new ResizeObserver(() => requestAnimationFrame(() => {
    if (shown && !printing && holder.clientWidth >= MIN_WIDTH && holder.clientWidth !== chart.getWidth()) draw();
  })).observe(holder);
  return draw;
}
