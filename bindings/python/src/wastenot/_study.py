"""Brings the forms that a study may have in Python to one, and runs a command on it."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from . import _files
from ._files import Table
from ._program import WastenotError, as_arguments, as_list, find_program, run
from ._story import Story

# The arguments that may be objects where the program takes a file: how to tell such an object, and its writer.
_OBJECTS: dict[str, tuple[Callable[[Any], bool], Callable[[Any, Path], Path]]] = {
    "taxonomy": (lambda x: isinstance(x, pd.DataFrame), _files.write_taxonomy),
    "lengths": (lambda x: isinstance(x, pd.DataFrame), _files.write_lengths),
    "tx2gene": (lambda x: isinstance(x, pd.DataFrame | pd.Series | Mapping), _files.write_gene_map),
    "distances": (lambda x: isinstance(x, pd.DataFrame) or hasattr(x, "to_data_frame"), _files.write_distances),
    "tree": (lambda x: hasattr(x, "postorder"), _files.write_tree),
}


class Study:
    """A table, a sample sheet and flags, from all the arguments of a public function."""

    def __init__(self, arguments: Mapping[str, Any]) -> None:
        given = {**arguments, **arguments["flags"]}
        self.flags = {name: value for name, value in given.items() if value is not None and name != "flags"}
        self.given = counts = self.flags.pop("counts", None)
        self.quiet = self.flags.pop("quiet", True)
        self.sheet = self.flags.pop("samples", self.flags.pop("metadata", None))
        if "design" in arguments and "design" not in self.flags and _is_formula(self.sheet, counts):
            self.sheet, self.flags["design"] = None, self.sheet
        if "group_sizes" in self.flags:  # samples is the sheet here
            self.flags["samples"] = self.flags.pop("group_sizes")
        self.layer = self.flags.pop("layer", None)
        if self.layer is not None and not hasattr(counts, "layers"):
            raise WastenotError("only an AnnData has a `layer`")
        self.samples_in_rows = False
        self.table: Table | str
        if isinstance(counts, str | os.PathLike):
            self.table = os.fspath(counts)
        elif isinstance(counts, pd.DataFrame):
            self.table = self._from_frame(counts)
        elif hasattr(counts, "obs"):
            self.table = Table.from_anndata(_layer(counts, self.layer), counts.obs, counts.var)
            self.sheet = counts.obs if self.sheet is None else self.sheet
            self.flags["samples_in"] = "columns"
        else:
            raise WastenotError(f"counts must be a DataFrame, an AnnData or a path, not {type(counts).__name__}")
        if isinstance(self.flags.get("taxonomy"), pd.DataFrame) and isinstance(self.table, Table):
            self.table.annotate(self.flags.pop("taxonomy"))
        if isinstance(self.sheet, pd.DataFrame):
            self.flags.setdefault("missing", "")  # a frame marks what is missing itself, so no word stands for it

    @property
    def is_sparse(self) -> bool:
        return isinstance(self.table, Table) and self.table.is_sparse

    def _from_frame(self, counts: pd.DataFrame) -> Table:
        side = self.flags.get("samples_in")
        if isinstance(self.sheet, pd.DataFrame):
            rows, columns = set(map(str, counts.index)), set(map(str, counts.columns))
            self.sheet = _with_sample_ids(self.sheet, rows, columns)
            ids = set(map(str, self.sheet.index))
            if side is None and 0 < len(ids & rows) == len(ids & columns):
                raise WastenotError(
                    "both sides of the table have the samples' IDs: give samples_in='rows' or 'columns'"
                )
            side = side or ("rows" if len(ids & rows) > len(ids & columns) else "columns")
        self.flags["samples_in"] = "columns" if side == "rows" else side
        self.samples_in_rows = side == "rows"
        return Table.from_frame(counts, self.samples_in_rows)

    def _level_orders(self) -> dict[str, list[Any]]:
        """Returns the order of each categorical column in the formula, unless a flag gives it."""
        if not isinstance(self.sheet, pd.DataFrame):
            return {}
        given = self.flags.get("levels") or []
        stated = set(given) if isinstance(given, Mapping) else {text.partition("=")[0] for text in as_list(given)}
        return {
            str(name): [level for level in column.cat.remove_unused_categories().cat.categories if level != ""]
            for name, column in self.sheet.select_dtypes("category").items()
            if name not in stated and _is_factor_in(self.flags.get("design", ""), str(name), self.sheet.columns)
        }

    def _with_times_as_days(self) -> pd.DataFrame:
        """Durations are numbers, and so are dates in the formula. Other dates stay text, which where can compare."""
        sheet, formula = self.sheet.copy(deep=False), self.flags.get("design", "")
        formula = re.sub(r"\b(factor|ordered)\s*\([^)]*\)", "", formula)
        for name, column in self.sheet.select_dtypes(["datetime", "datetimetz", "timedelta"]).items():
            if pd.api.types.is_timedelta64_dtype(column):
                sheet[name] = column / pd.Timedelta(days=1)
            elif re.search(rf"(?<![\w.]){re.escape(str(name))}(?![\w.])", formula, re.IGNORECASE):
                sheet[name] = (column - pd.Timestamp(0, tz=column.dt.tz)) / pd.Timedelta(days=1)
        return sheet

    @contextmanager
    def result(self, command: str, out: str | None) -> Iterator[tuple[Path, Story]]:
        """Runs a command, and lends the file or folder out, which it wrote in a scratch folder."""
        program = find_program()
        with tempfile.TemporaryDirectory(prefix="wastenot") as scratch:
            own: dict[str, Any] = {"metadata": self.sheet, "levels": self._level_orders()}
            if isinstance(self.sheet, pd.DataFrame):
                own["metadata"] = _files.write_sheet(self._with_times_as_days(), Path(scratch, "samples"))
            if out is not None:
                own |= {"out": Path(scratch, out), "typed_tables": True}
            written = {
                name: write(self.flags[name], Path(scratch, name))
                for name, (is_object, write) in _OBJECTS.items()
                if is_object(self.flags.get(name))
            }
            table = self.table if isinstance(self.table, str) else str(self.table.write(Path(scratch, "table")))
            arguments = [*as_arguments(own), *as_arguments(self.flags | written)]
            story = run([program, command, *arguments, "--", table], scratch, self.quiet)
            story.tables = _files.read_tables(Path(scratch, "attached"))
            yield Path(scratch, out or ""), story


def _is_formula(second: object, counts: object) -> bool:
    """A table that brings its own sample sheet may be followed by the design."""
    if not isinstance(second, str) or os.path.exists(second):  # noqa: PTH110  # Path raises on a long formula
        return False
    return hasattr(counts, "obs") or (second.lstrip().startswith("~") and not second.startswith(("~/", "~\\")))


def _layer(data: Any, name: str | None) -> Any:
    if name is not None and name not in data.layers:
        raise WastenotError(f"the AnnData has no layer {name!r}; its layers are {list(data.layers)}")
    return data.X if name is None else data.layers[name]


def _with_sample_ids(sheet: pd.DataFrame, *sides: set[str]) -> pd.DataFrame:
    """An unnamed index of whole numbers may only count the rows, and then the IDs are in the first column."""
    if sheet.index.name is not None or not pd.api.types.is_integer_dtype(sheet.index) or sheet.columns.empty:
        return sheet
    numbers, first = list(map(str, sheet.index)), list(map(str, sheet.iloc[:, 0]))
    side = max(sides, key=lambda ids: len(ids.intersection(first)))
    if len(set(first)) == len(first) and side.intersection(first):
        if first == numbers or not side.issuperset(numbers):
            return sheet.iloc[:, 1:].set_axis(first)
    elif set(numbers) in sides:
        return sheet
    raise WastenotError("it is unclear where the sample sheet has its IDs: name them with samples.set_index(COLUMN)")


def _is_factor_in(formula: str, name: str, columns: pd.Index) -> bool:
    """As the program does, it takes another letter case where that fits only one column."""
    without_numbers = re.sub(r"\b(numeric|log|log2|log10|ns|poly)\s*\([^)]*\)", "", formula)
    case = re.IGNORECASE if [str(column).lower() for column in columns].count(name.lower()) == 1 else re.NOFLAG
    return bool(re.search(rf"(^|[~+*:/(])\s*`?{re.escape(name)}`?\s*($|-\s|[+*:/)^])", without_numbers, case))
