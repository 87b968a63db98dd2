// Depth and diversity in each sample: their figures, and the table that is linked to the points.

import { $, all } from "dom";
import { chooseSample, chooseSubject, chosen, onChoice } from "choice";
import { exact, measure, whole } from "numbers";
import { linearAxis, logAxis } from "axes";
import { byDesign } from "bydesign";
import { figure } from "figure";
import { markOf } from "style";
import { page } from "page";
import { pagedTable } from "table";

const { ids, reads, subjects } = page.samples;

function showMeasure(id, name, values, axis, describe) {
  const draw = figure(id, (width) => ({ ...byDesign(width, values, axis, { describe }), name: [name, `by ${page.term}`] }));
  draw();
  onChoice(draw);
}

function showTable() {
  const { x, groups, colour, crossed } = page.layout;
  const levels = (factor) => ({ title: factor.name, key: ({ j }) => factor.levels[factor.index[j]], text: true });
  const numbers = (title, values, write) => ({ title, key: ({ j }) => values[j], cell: ({ j }) => write(values[j]) });
  const columns = [
    { title: "Sample", key: ({ j }) => ids[j], text: true },
    ...(x.values ? [crossed && levels(colour), numbers(x.name, x.values, exact)] : [levels(groups)]),
    subjects && levels(subjects),
    reads && numbers("Reads", reads, whole),
    ...page.diversity.map(({ short, values }) => numbers(short, values, measure)),
  ].filter(Boolean).map((column) => ({ cell: column.key, ...column }));
  const table = pagedTable("sample-table", {
    columns: () => columns,
    fields: () => Object.fromEntries(columns.map((column) => [column.title, column.key])),
    name: () => ["samples"],
    textOf: (row) => columns.filter((column) => column.text).map((column) => column.key(row)).join(" "),
    shownIn: "ordination",
    choose: ({ j }) => chooseSample(j),
    isChosen: ({ j }) => j === chosen.sample,
  });
  table.show(ids.map((_, j) => ({ j })));
  onChoice(table.reveal);
}

export function showSamples() {
  for (const swatch of all(".swatch[data-group]")) swatch.style.background = markOf(page.layout.groups, Number(swatch.dataset.group)).colour;
  if (reads) showMeasure("depth", "sequencing depth", reads, logAxis("Reads per sample", reads), () => "");
  page.diversity.forEach(({ name, values }, m) => showMeasure(`diversity-${m}`, name, values, linearAxis(name, values), (j) => `${name} ${measure(values[j])}`));
  showTable();
  const menu = $("subject");
  if (!menu) return;
  menu.onchange = () => chooseSubject(menu.selectedIndex ? menu.selectedIndex - 1 : null);
  onChoice(() => { menu.selectedIndex = (chosen.subject ?? -1) + 1; });
}
