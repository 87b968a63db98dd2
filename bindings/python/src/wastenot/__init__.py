"""Find the taxa or genes that differ between groups, and test whether whole communities differ.

Each function runs the wastenot command of its name, and returns that command's results. All take:

counts
    A DataFrame, dense or sparse, with the samples on either side; an AnnData; or the path of a file.
samples
    A DataFrame with the samples' IDs as its index or, with the default index, in its first column; or a path.
    An AnnData brings its own. A categorical column's first category is the reference, and a numeric column is a
    number. Only NaN, None and empty text are missing.
design
    A formula such as "~ batch + group", whose last term is tested.
flags
    The command's flags, with underscores for dashes; "wastenot diff --help" lists them. True gives a flag without
    a value, a list repeats a flag, and a dict's keys stand before "=": all_pairs=True, subject=["cage", "mouse"],
    reference={"group": "control"}. taxonomy may also be a DataFrame. layer chooses an AnnData's layer in place of
    X. quiet=False shows the program's remarks and summary.

The program's warnings, and samples that it left out, are a WastenotWarning, whose left_out has those samples' IDs.
Anything else that changes the meaning of a result is printed to standard error. A refusal is a WastenotError.
"""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import pandas as pd

from ._files import read_biom, read_typed
from ._program import WastenotError, WastenotWarning, __version__
from ._study import Counts, Samples, Study

__all__ = ["WastenotError", "WastenotWarning", "__version__", "check", "community", "diff", "report", "transform"]


def diff(counts: Counts, samples: Samples = None, design: str | None = None, **flags: Any) -> pd.DataFrame:
    """Tests each feature. The result has a row for each comparison and feature."""
    with Study(counts, samples, design, flags).result("diff", "result.tsv") as path:
        return read_typed(path)


def check(counts: Counts, samples: Samples = None, design: str | None = None, **flags: Any) -> pd.DataFrame:
    """Measures false discoveries and power on this table, by shuffling labels and planting changes."""
    with Study(counts, samples, design, flags).result("check", "result.tsv") as path:
        return read_typed(path)


def community(
    counts: Counts, samples: Samples = None, design: str | None = None, **flags: Any
) -> dict[str, pd.DataFrame]:
    """Compares whole samples. The tables include permanova, diversity, ordination and the square distances."""
    with Study(counts, samples, design, flags).result("community", "community") as folder:
        tables = {path.stem: read_typed(path) for path in sorted(folder.glob("*.tsv"))}
    tables["distances"] = _by_first_column(tables["distances"])
    return tables


def transform(counts: Counts, samples: Samples = None, design: str | None = None, **flags: Any) -> pd.DataFrame:
    """Returns values for plots, with features in rows, and sparse if counts is.

    With method="size-factors", the result has a row for each sample.
    """
    study = Study(counts, samples, design, flags)
    per_sample = flags.get("method") == "size-factors"
    if study.is_sparse and not per_sample:
        with study.result("transform", "values.json") as path:
            return read_biom(path)
    with study.result("transform", "values.tsv") as path:
        return read_typed(path) if per_sample else _by_first_column(read_typed(path))


def report(
    counts: Counts, samples: Samples = None, design: str | None = None, *, out: str | os.PathLike[str], **flags: Any
) -> Path:
    """Writes the whole analysis to the folder out, and returns the path of its page."""
    with Study(counts, samples, design, flags | {"out": out}).result("report", None):
        return Path(out, "report.html")


def _by_first_column(table: pd.DataFrame) -> pd.DataFrame:
    return table.select_dtypes("number").set_index(table.iloc[:, 0])
