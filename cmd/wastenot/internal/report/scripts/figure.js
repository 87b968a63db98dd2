// Draws a chart in a <figure>, anew whenever its width changes, and saves it.

import { $, button, download, element } from "dom";
import { toPNG } from "png";

// A window that is narrower than this, if only for a moment, leaves no room between the axes.
const MIN_WIDTH = 220;
// On paper a chart is laid out for one of these widths, and scaled to fit through its viewBox.
const PRINT_WIDTH = { half: 430, whole: 880 };

// Half the width of a fingertip.
const REACH = 20;

const redraws = [];
let printing = false;
for (const event of ["beforeprint", "afterprint"]) {
  addEventListener(event, () => {
    printing = event === "beforeprint";
    for (const redraw of redraws) redraw();
  });
}

// nearest returns the series and the index of the point that a click beside it meant, if any.
function nearest(chart, series, x, y) {
  let [found, least] = [[], REACH];
  series.forEach((one, seriesIndex) => {
    if (one.type !== "scatter" || !one.tip) return;
    one.data.forEach((point, k) => {
      const [left, top] = chart.convertToPixel({ seriesIndex }, point.value ?? point);
      const distance = Math.hypot(left - x, top - y);
      if (distance < least) [found, least] = [[one, k], distance];
    });
  });
  return found;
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
  // A finger cannot hover, so what a tooltip would say of a tapped point stays below the chart.
  const tapped = element("p", { className: "tapped", role: "status" });
  holder.after(tapped);
  function tap(series, k) {
    tapped.textContent = series?.tip?.(k).join(" · ") ?? "";
    series?.pick?.(k);
  }
  chart.on("click", (item) => tap(shown.series[item.seriesIndex], item.dataIndex));
  chart.getZr().on("click", ({ target, offsetX, offsetY }) => target || tap(...nearest(chart, shown.series, offsetX, offsetY)));
  const tooltip = {
    confine: true,
    transitionDuration: 0,
    className: "tip",
    formatter: (item) => element("div", {}, ...shown.series[item.seriesIndex].tip(item.dataIndex).map((line) => element("div", {}, line))),
  };

  function draw() {
    node.hidden = false;
    const width = printing ? PRINT_WIDTH[node.classList.contains("whole") ? "whole" : "half"] : Math.max(holder.clientWidth, MIN_WIDTH);
    const before = String(shown?.name);
    shown = render(width);
    if (String(shown?.name) !== before) tapped.textContent = "";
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
