// Readies the page for paper, which cannot unfold a list or scroll a table.

import { all } from "dom";

// The text of a page of A4 is this many times as wide as the print's font is high, less a little to spare.
const PAPER_REMS = 58;

// fit shrinks a table that would run off the paper and lose its last digits.
function fit(table) {
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  table.style.cssText = "width: min-content";
  table.style.cssText = `--fit: ${Math.min(1, (PAPER_REMS * rem) / table.offsetWidth)}`;
}

// This is called last, once each table has the rows that it prints.
export function prepareForPrint() {
  addEventListener("beforeprint", () => {
    for (const list of all("main > :not(footer) details")) list.open = true;
    all("table").forEach(fit);
  });
}
