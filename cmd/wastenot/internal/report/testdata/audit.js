// Lists text that is cut off or overprinted in a chart, and anything that widens the page.
(() => {
  const faults = [];
  for (const svg of document.querySelectorAll(".chart svg")) {
    if (!svg.checkVisibility()) continue;
    const [figure, frame] = [svg.closest("figure").id, svg.parentNode.parentNode.getBoundingClientRect()];
    const texts = [...svg.querySelectorAll("text")].filter((t) => t.textContent).map((t) => [t.textContent, t.getBoundingClientRect()]);
    texts.forEach(([text, box], k) => {
      if (box.left < frame.left || box.right > frame.right || box.top < frame.top || box.bottom > frame.bottom) faults.push(`${figure} cuts off ${text}`);
      for (const [other, b] of texts.slice(0, k)) {
        const [across, down] = [Math.min(box.right, b.right) - Math.max(box.left, b.left), Math.min(box.bottom, b.bottom) - Math.max(box.top, b.top)];
        if (across > 1 && down > 1) faults.push(`${figure} prints ${text} over ${other}`);
      }
    });
    if (/NaN|undefined/.test(svg.outerHTML)) faults.push(`${figure} draws what is no value`);
  }
  if (document.documentElement.scrollWidth > document.documentElement.clientWidth) faults.push("the page is wider than the window");
  return faults;
})()
