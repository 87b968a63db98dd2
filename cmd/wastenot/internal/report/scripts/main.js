// Draws each part of the page that has data.

import { $, all, allowBreaks } from "dom";
import { page } from "page";
import { prepareForPrint } from "print";
import { showComposition } from "composition";
import { showHits } from "hits";
import { showModel } from "diagnostics";
import { showOrdination } from "ordination";
import { showSamples } from "samples";
import { showScreening } from "screening";

$("copy").onclick = () => {
  getSelection().selectAllChildren($("methods-text"));
  // Unlike navigator.clipboard, this keeps the italics and works in a page opened from a file.
  $("copy").textContent = document.execCommand("copy") ? "Copied" : "Selected: now copy it";
};
// After Back or a reload, a browser would restore the menus without the figures that they chose.
for (const control of all("select, input")) control.autocomplete = "off";
allowBreaks(all("td.text, th.text"));

await showHits();
await new Promise((resolve) => { setTimeout(resolve); }); // the first figures show while the rest are drawn
showSamples();
if (page.composition.length) showComposition();
if (page.ordinations.length) showOrdination();
if (page.screening) showScreening(page.screening);
if (page.model) showModel(page.model);
prepareForPrint();
document.body.dataset.ready = "true";
