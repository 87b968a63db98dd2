// The hits of every rank: drawn on the taxonomy, and as a table. taxonomy.go describes the data.

import { $, element, once, unpack } from "dom";
import { GREY, INK, MUTED } from "style";
import { effectName, inWords, interval, kindOf, rowTip } from "wording";
import { groupBy, logarithm, maximum, probability } from "numbers";
import { guide, points, strokes } from "series";
import { label, legend, widthOf } from "lettering";
import { linearAxis, namedAxis } from "axes";
import { partFields, partsInWords } from "parts";
import { figure } from "figure";
import { frame } from "frame";
import { pagedTable } from "table";

const MAX_ROWS = 60;
const [EDGE, INDENT, RADIUS, GAP] = [10, 14, 4.5, 10];
const TREE_SHARE = 0.62; // the most of the width that the names may take

const taxaOf = once(async (k) => {
  const taxa = await unpack(`taxa-${k}`).json();
  return taxa.map((taxon) => ({ ...taxon, feature: { label: taxon.label } }));
});

// outline takes the clearest findings and the clades above them, as many as fit, and lists each clade before its members.
function outline(taxa) {
  const shown = new Set();
  const lineOf = (taxon) => (taxon && !shown.has(taxon) ? [taxon, ...lineOf(taxa[taxon.parent])] : []);
  const findings = taxa.filter((taxon) => taxon.hit && !taxon.source);
  for (const line of findings) {
    const more = lineOf(line);
    if (shown.size + more.length <= MAX_ROWS) for (const taxon of more) shown.add(taxon);
  }
  const rows = [];
  const visit = (parent, depth, above) => {
    for (const taxon of [...shown].filter((t) => taxa[t.parent] === parent).sort((a, b) => a.label.localeCompare(b.label, "en"))) {
      visit(taxon, depth + 1, rows.push({ ...taxon, depth, above, at: rows.length }) - 1);
    }
  };
  visit(undefined, 0, null);
  return { rows, drawn: findings.filter((taxon) => shown.has(taxon)).length, findings: findings.length };
}

function shortened(text, width, font) {
  const letters = [...text];
  if (widthOf(text, font) <= width) return text;
  while (letters.length > 1 && widthOf(`${letters.join("")}…`, font) > width) letters.pop();
  return `${letters.join("")}…`;
}

function tree(width, comparison, taxa) {
  const { rows, drawn, findings } = outline(taxa);
  if (rows.length === 0) return null;
  const fontOf = (row) => ({ weight: row.hit && !row.source ? "bold" : "normal" });
  const nodeAt = (row) => EDGE + INDENT * row.depth;
  const treeWidth = Math.min(TREE_SHARE * width, maximum(rows.map((row) => nodeAt(row) + 2 * GAP + widthOf(row.label, fontOf(row)))));
  const kinds = groupBy(rows, (row) => kindOf(comparison, row).rank).map((own) => ({ ...kindOf(comparison, own[0]), own }));
  const heading = `${drawn < findings ? `The clearest ${drawn} of ${findings} findings. ` : ""}${rows.some((row) => row.source) ? "Open circles only repeat a finding below them." : ""}`;
  const key = legend([...kinds, ...(heading ? [{ name: heading.trim() }] : [])], width, 4);

  // An overall test has no sizes, so its evidence is drawn.
  const valueOf = (row) => (comparison.overall ? row.q && -Math.log10(row.q) : row.fold);
  const x = linearAxis(comparison.overall ? `−log₁₀ q, ${comparison.label}` : effectName(comparison), [0, ...rows.flatMap((row) => [row.low, valueOf(row), row.high])]);
  const y = { ...namedAxis("", rows.map(() => "")), bare: true };
  const plot = frame(width - treeWidth, { x, y });
  const down = (row) => key.bottom + plot.down(row.at);
  const fill = (row, colour) => (row.source ? "#ffffff" : colour);
  const branches = rows.flatMap((row) => {
    const { colour } = kindOf(comparison, row);
    const [left, top, above] = [nodeAt(row), down(row), rows[row.above]];
    const text = shortened(row.label, treeWidth - left - GAP, fontOf(row));
    const rule = { x1: left + 1.5 * GAP + widthOf(text, fontOf(row)), x2: treeWidth + plot.area.left + plot.area.width, y1: top, y2: top };
    return [
      ...(above ? [{ type: "polyline", silent: true, shape: { points: [[nodeAt(above), down(above)], [nodeAt(above), top], [left, top]] }, style: { stroke: GREY, fill: null } }] : []),
      { type: "line", silent: true, shape: rule, style: { stroke: "#eceef0" } },
      { type: "circle", silent: true, z: 5, shape: { cx: left, cy: top, r: RADIUS }, style: { fill: fill(row, colour), stroke: colour, lineWidth: 1.6 } },
      label(text, left + GAP, top, { align: "left", fill: row.hit ? INK : MUTED, ...fontOf(row) }),
    ];
  });
  const series = kinds.flatMap(({ own, ...kind }) => {
    const sized = own.filter((row) => valueOf(row) !== null);
    const itemStyle = (row) => ({ color: fill(row, kind.colour), borderColor: kind.colour, borderWidth: 1.6, opacity: 1 });
    return [
      strokes(sized.filter((row) => row.low !== null).map((row) => [[row.low, row.at], [row.high ?? x.max, row.at]]), kind.colour, { width: 1.8 }),
      points(sized.map((row) => ({ value: [valueOf(row), row.at], itemStyle: itemStyle(row) })), kind, 8, { tip: (k) => [...rowTip(comparison, sized[k]), echo(sized[k])].filter(Boolean) }),
    ];
  });
  const { grid, graphic } = plot.option;
  return {
    height: key.bottom + plot.height,
    option: {
      ...plot.option,
      grid: { ...grid, left: grid.left + treeWidth, top: grid.top + key.bottom },
      graphic: [...key.elements, ...branches, ...graphic.map((text) => ({ ...text, x: text.x + treeWidth, y: text.y + key.bottom }))],
    },
    name: ["taxonomy", comparison.label],
    series: [...series, guide([0, y.min], [0, y.max])],
  };
}

const echo = (row) => (row.source ? `repeats ${row.source}` : "");
const small = (text) => (text ? element("small", {}, text) : "");

// showTaxonomy returns the function that shows comparison k. view is the state that hits.js keeps.
export function showTaxonomy(view) {
  let taxa = [];
  const draw = figure("tree", (width) => tree(width, view.comparison, taxa));
  const table = pagedTable("clades", {
    keep: (row) => $("echoes").checked || !row.source,
    name: () => ["hits at every rank", view.comparison.label],
    textOf: (row) => `${row.id} ${row.label} ${row.rank} ${row.lineage}`,
    choose: () => {},
    isChosen: () => false,
    columns: () => [
      { title: "Taxon", text: true, key: (row) => row.label.toLowerCase(), cell: (row) => row.label },
      { title: "Result", text: true, key: (row) => -Math.abs(row.fold), cell: (row) => [inWords(view.comparison, row), small(echo(row) || partsInWords(row))] },
      { title: "log₂ change", spare: true, key: (row) => row.fold, cell: (row) => [logarithm(row.fold), small(interval(row))] },
      { title: "q", key: (row) => row.q, cell: (row) => probability(row.q) },
    ],
    fields: () => ({
      feature: (row) => row.id,
      rank: (row) => row.rank,
      comparison: () => view.comparison.label,
      result: (row) => inWords(view.comparison, row),
      q_value: (row) => row.q,
      ...partFields,
      explained_by: (row) => row.source,
      taxonomy: (row) => row.lineage,
    }),
  });
  return async (k) => {
    taxa = await taxaOf(k);
    draw();
    table.show(taxa.filter((taxon) => taxon.hit));
  };
}
