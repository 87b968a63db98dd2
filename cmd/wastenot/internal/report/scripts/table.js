// A table to search, sort, page through and download, in which one row can be chosen.

import { $, allowBreaks, bringIntoView, button, download, element } from "dom";
import { whole } from "numbers";

const ROWS_ON_SCREEN = 10;
const ROWS_IN_PRINT = 25;

// searchable ignores letter case, prefixes of rank such as g__, and underscores.
const searchable = (text) => text.toLowerCase().replace(/(?<![a-z0-9])[a-z](_\d+)?__/g, " ").replaceAll("_", " ");

// field writes a cell of a TSV file. Text that a spreadsheet would run as a formula gets an apostrophe.
function field(value) {
  if (typeof value !== "string") return value ?? "NA";
  const text = value.replace(/^[=+\-@\t\r]/, "'$&");
  return /["\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const classesOf = (column) => ["text", "spare"].filter((name) => column[name]).join(" ");

// pagedTable runs the table in the element with the given id, beside which a search box and a filter may stand.
//
//   columns()    [{title, cell(row), key(row), text, spare}]; key sorts, text aligns to the left, and a phone hides what is spare
//   fields()     {heading: value(row)}, for the download, which name() names
//   textOf(row)  what a search looks in
//   keep(row)    the filter
//   choose(row)  is called with the row that the reader picks, and isChosen(row) marks it
//   shownIn      the id of the figure that shows that row
export function pagedTable(id, { columns, fields, name, textOf, keep = () => true, choose, isChosen, shownIn }) {
  const root = $(id);
  const [table, search, status] = ["table", "[type=search]", "[role=status]"].map((selector) => root.querySelector(selector));
  const state = { rows: [], matching: [], first: 0, size: ROWS_ON_SCREEN, sortBy: null, descending: false };
  const turn = (pages) => () => {
    const first = state.first + pages * state.size;
    if (first >= 0 && first < state.matching.length) showPage(first);
  };
  const [previous, next] = [button("Previous", turn(-1)), button("Next", turn(1))];
  status.after(element("span", { className: "screen" }, previous, " ", next, " ", button("Download", save, { title: "Every row that matches, as a TSV file" })));
  const onPage = () => state.matching.slice(state.first, state.first + state.size);

  function save() {
    const entries = Object.entries(fields());
    const lines = [entries.map(([heading]) => heading), ...state.matching.map((row) => entries.map(([, value]) => value(row)))];
    download(new Blob(lines.map((line) => `${line.map(field).join("\t")}\n`)), [...name(), search.value], "tsv");
  }

  async function pick(row) {
    await choose(row);
    if ($(shownIn)) bringIntoView($(shownIn));
  }

  function mark() {
    onPage().forEach((row, k) => { table.tBodies[0].rows[k].ariaCurrent = isChosen(row) ? "true" : null; });
  }

  function showPage(first) {
    state.first = first;
    const [shown, shownColumns] = [onPage(), columns()];
    table.tBodies[0].replaceChildren(...shown.map((row) => element("tr", { onclick: () => pick(row) }, ...shownColumns.map((column, c) => {
      const content = [column.cell(row)].flat();
      return element("td", { className: classesOf(column) }, ...(c === 0 ? [element("button", { type: "button" }, ...content)] : content));
    }))));
    allowBreaks(table.tBodies);
    status.textContent = shown.length ? `${whole(first + 1)} to ${whole(first + shown.length)} of ${whole(state.matching.length)}` : "Nothing matches";
    // Unlike disabled, this leaves the keyboard's focus where it is.
    previous.ariaDisabled = first === 0;
    next.ariaDisabled = first + state.size >= state.matching.length;
    mark();
  }

  function match() {
    const words = searchable(search.value).split(/\s+/).filter(Boolean);
    state.matching = state.rows.filter((row) => keep(row) && words.every((word) => (row.searchable ??= searchable(textOf(row))).includes(word)));
    const column = columns().find(({ title }) => title === state.sortBy);
    if (column) {
      const sign = state.descending ? -1 : 1;
      state.matching = state.matching.map((row) => [column.key(row), row])
        .sort(([a], [b]) => (a === null) - (b === null) || sign * ((a > b) - (a < b))).map(([, row]) => row);
    }
    [...table.tHead.rows[0].cells].forEach((th, c) => { th.ariaSort = columns()[c].title === state.sortBy ? ["ascending", "descending"][Number(state.descending)] : null; });
  }

  function update() {
    match();
    showPage(0);
  }

  // reveal marks the chosen row, and turns to its page if it matches.
  function reveal() {
    const at = state.matching.findIndex(isChosen);
    if (at < 0 || (at >= state.first && at < state.first + state.size)) mark();
    else showPage(at - (at % state.size));
  }

  // show replaces the rows, and keeps the search and the order.
  function show(rows) {
    state.rows = rows;
    table.tHead.replaceChildren(element("tr", {}, ...columns().map((column) => element("th", { className: classesOf(column) }, button(column.title, () => {
      Object.assign(state, { sortBy: column.title, descending: state.sortBy === column.title && !state.descending });
      update();
    })))));
    update();
  }

  for (const control of root.querySelectorAll("input, select")) control.addEventListener("input", update);
  for (const [event, size] of [["beforeprint", ROWS_IN_PRINT], ["afterprint", ROWS_ON_SCREEN]]) {
    addEventListener(event, () => {
      state.size = size;
      showPage(state.first);
    });
  }
  return { show, reveal };
}
