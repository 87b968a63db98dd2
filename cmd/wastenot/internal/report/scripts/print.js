// Readies the page for paper, which cannot unfold a list or scroll a table.

import { all } from "dom";

// The text of a page of A4, and one of its two columns, is this many times as wide as the print's font is high.
const REMS = { whole: 58, half: 28 };

// fit shrinks a table that would run off the paper and lose its last digits.
function fit(table) {
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const room = rem * REMS[table.closest(".row > :not(#sample-table)") ? "half" : "whole"];
  table.style.cssText = "width: min-content";
  table.style.cssText = `--fit: ${Math.min(1, room / table.offsetWidth)}`;
}

// This is called last, once each table has the rows that it prints.
export function prepareForPrint() {
  addEventListener("beforeprint", () => {
    for (const list of all("main > :not(footer) details")) list.open = true;
    all("table").forEach(fit);
  });
}
