"""Brings the forms that a study may have in Python to one, and runs a command on it."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import pandas as pd

from ._files import Table, write_sheet
from ._program import WastenotError, as_arguments, as_list, find_program, run


class AnnData(Protocol):
    """What is used of an anndata.AnnData."""

    @property
    def X(self) -> Any: ...
    @property
    def layers(self) -> Any: ...
    @property
    def obs(self) -> Any: ...
    @property
    def var(self) -> Any: ...


Counts: TypeAlias = "pd.DataFrame | AnnData | str | os.PathLike[str]"
Samples: TypeAlias = "pd.DataFrame | str | os.PathLike[str] | None"


class Study:
    """A table, a sample sheet and flags."""

    def __init__(self, counts: Counts, samples: Samples, design: str | None, flags: dict[str, Any]) -> None:
        self.flags = {"quiet": True, "design": design} | flags
        self.sheet = self.flags.pop("metadata", None) if samples is None else samples
        self.table: Table | str
        if isinstance(counts, str | os.PathLike):
            self.table = os.fspath(counts)
        elif isinstance(counts, pd.DataFrame):
            self.table = self._from_frame(counts)
        elif hasattr(counts, "obs"):
            layer = self.flags.pop("layer", None)
            self.table = Table.from_anndata(counts.X if layer is None else counts.layers[layer], counts.obs, counts.var)
            self.sheet = counts.obs if self.sheet is None else self.sheet
            self.flags["samples_in"] = "columns"
        else:
            raise WastenotError(f"counts must be a DataFrame, an AnnData or a path, not {type(counts).__name__}")
        if isinstance(self.flags.get("taxonomy"), pd.DataFrame):
            if isinstance(self.table, str):
                raise WastenotError("beside a table in a file, the taxonomy must be a file too")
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
        return Table.from_frame(counts, samples_in_rows=side == "rows")

    def _level_orders(self) -> dict[str, list[Any]]:
        """Returns the order of each categorical column in the formula, unless a flag gives it."""
        if not isinstance(self.sheet, pd.DataFrame):
            return {}
        given = self.flags.get("levels") or []
        stated = set(given) if isinstance(given, Mapping) else {text.partition("=")[0] for text in as_list(given)}
        return {
            str(name): [level for level in column.cat.remove_unused_categories().cat.categories if level != ""]
            for name, column in self.sheet.select_dtypes("category").items()
            if name not in stated and _is_factor_in(self.flags["design"] or "", str(name), self.sheet.columns)
        }

    @contextmanager
    def result(self, command: str, out: str | None) -> Iterator[Path]:
        """Runs a command, and lends the file or folder out, which it wrote in a scratch folder."""
        program = find_program()
        with tempfile.TemporaryDirectory(prefix="wastenot") as scratch:
            own: dict[str, Any] = {"metadata": self.sheet, "levels": self._level_orders()}
            if isinstance(self.sheet, pd.DataFrame):
                own["metadata"] = write_sheet(self.sheet, Path(scratch, "metadata"))
            if out is not None:
                own |= {"out": Path(scratch, out), "typed_tables": True}
            table = self.table if isinstance(self.table, str) else str(self.table.write(Path(scratch, "table")))
            arguments = [*as_arguments(own), *as_arguments(self.flags)]
            run([program, command, *arguments, "--", table], scratch + os.sep)
            yield Path(scratch, out or "")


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
