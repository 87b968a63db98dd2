"""The files through which Python and the program talk. None of them needs a guess to be read."""

from __future__ import annotations

import csv
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ._program import WastenotError


@dataclass
class Table:
    """A table that is read one line of its source at a time, and so never copied whole."""

    features: list[str]
    samples: list[str]
    line: Callable[[int], tuple[Any, Any]]  # the positions and values of the cells that are not zero
    lines_are_features: bool
    is_sparse: bool
    annotations: pd.DataFrame | None = None  # a row for each feature

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, samples_in_rows: bool) -> Table:
        for name, dtype in frame.dtypes.items():
            if not pd.api.types.is_numeric_dtype(dtype):
                raise WastenotError(f"column {name} of the table is not numbers: the IDs belong in the index")

        def column(k: int) -> tuple[Any, Any]:
            cells = frame.iloc[:, k].array
            if isinstance(cells, pd.arrays.SparseArray) and cells.fill_value == 0:
                return cells.sp_index.to_int_index().indices, cells.sp_values
            return _not_zero(frame.iloc[:, k].astype(float))

        rows, columns = list(map(str, frame.index)), list(map(str, frame.columns))
        features, samples = (columns, rows) if samples_in_rows else (rows, columns)
        sparse = all(isinstance(dtype, pd.SparseDtype) for dtype in frame.dtypes)
        return cls(features, samples, column, lines_are_features=samples_in_rows, is_sparse=sparse)

    @classmethod
    def from_anndata(cls, matrix: Any, obs: pd.DataFrame, var: pd.DataFrame) -> Table:
        if matrix is None:
            raise WastenotError("the AnnData has no X: name the layer that holds the counts, as in layer='counts'")
        matrix = matrix.to_memory() if hasattr(matrix, "to_memory") else matrix  # a sparse one on disk
        sparse = hasattr(matrix, "tocsr")
        matrix = matrix.tocsr() if sparse else matrix

        def row(j: int) -> tuple[Any, Any]:
            if not sparse:
                return _not_zero(matrix[j])
            cells = slice(matrix.indptr[j], matrix.indptr[j + 1])
            return matrix.indices[cells], matrix.data[cells]

        features, samples = list(map(str, var.index)), list(map(str, obs.index))
        return cls(features, samples, row, lines_are_features=False, is_sparse=sparse, annotations=var)

    def annotate(self, taxonomy: pd.DataFrame) -> None:
        taxonomy = taxonomy.rename(index=str)
        if not taxonomy.index.is_unique or not taxonomy.index.isin(self.features).any():
            raise WastenotError("the taxonomy's index must be the features' IDs, each once")
        self.annotations = taxonomy.reindex(self.features)

    def write(self, path: Path) -> Path:
        """Writes BIOM 1.0, which holds only the cells that are not zero."""
        rows: list[dict[str, Any]] = [{"id": feature, "metadata": {}} for feature in self.features]
        for name, column in (
            () if self.annotations is None else self.annotations.select_dtypes(exclude="number").items()
        ):
            for row, text in zip(rows, _texts(column), strict=True):
                row["metadata"][str(name)] = text
        header = {
            "format": "Biological Observation Matrix 1.0.0",
            "matrix_type": "sparse",
            "shape": [len(self.features), len(self.samples)],
            "rows": rows,
            "columns": [{"id": sample} for sample in self.samples],
        }
        with path.open("w", encoding="utf-8") as file:
            file.write(json.dumps(header)[:-1] + ',"data":[')
            for k in range(len(self.features if self.lines_are_features else self.samples)):
                file.write(self._cells(k))
            file.write("[0,0,0]]}")  # each cell ends in a comma, so one of zero ends the list
        return path

    def _cells(self, k: int) -> str:
        positions, values = self.line(k)
        for bad in np.flatnonzero(~np.isfinite(values)):
            i, j = (k, positions[bad]) if self.lines_are_features else (positions[bad], k)
            raise WastenotError(
                f"feature {self.features[i]} is {values[bad]} in sample {self.samples[j]}: give 0, or leave it out"
            )
        cell = f"[{k},%d,%r]," if self.lines_are_features else f"[%d,{k},%r],"
        return "".join([cell % pair for pair in zip(positions.tolist(), values.astype(float).tolist(), strict=True)])


def _not_zero(line: Any) -> tuple[Any, Any]:
    values = np.asarray(line, dtype=float).ravel()
    positions = np.flatnonzero(values)
    return positions, values[positions]


def _texts(column: pd.Series) -> list[str]:
    return ["" if absent else str(value) for value, absent in zip(column, column.isna(), strict=True)]


def write_sheet(sheet: pd.DataFrame, path: Path) -> Path:
    """Writes QIIME 2's sample sheet, whose second row declares the type of each column."""
    numeric = [pd.api.types.is_numeric_dtype(dtype) and not pd.api.types.is_bool_dtype(dtype) for dtype in sheet.dtypes]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n", quoting=csv.QUOTE_ALL)
        writer.writerow(["sample-id", *sheet.columns])
        file.write("\t".join(["#q2:types", *("numeric" if number else "categorical" for number in numeric)]) + "\n")
        writer.writerows(zip(map(str, sheet.index), *(_texts(column) for _, column in sheet.items()), strict=True))
    return path


def read_typed(path: Path) -> pd.DataFrame:
    """Reads TSV whose second row gives the types, and in which only an empty cell is missing."""
    with path.open(encoding="utf-8", newline="") as file:
        reader = csv.reader(file, delimiter="\t")
        header, types = next(reader), next(reader)
        table = pd.read_csv(
            file,
            sep="\t",
            names=range(len(header)),
            dtype={k: {"text": str, "integer": "Int64", "number": float}[name] for k, name in enumerate(types)},
            keep_default_na=False,
            na_values=[""],
            float_precision="round_trip",
        )
    return table.set_axis(header, axis="columns")


def read_biom(path: Path) -> pd.DataFrame:
    """Reads sparse BIOM 1.0 as a sparse frame."""
    from scipy.sparse import csc_matrix  # pandas needs it for this, and a user with a sparse table has it

    biom = json.loads(path.read_text(encoding="utf-8"))
    i, j, values = np.array(biom["data"], dtype=float).reshape(-1, 3).T
    matrix = csc_matrix((values, (i.astype(int), j.astype(int))), shape=biom["shape"])
    features, samples = ([entry["id"] for entry in biom[side]] for side in ("rows", "columns"))
    # DataFrame.sparse.from_spmatrix would fill with NaN in some versions of pandas.
    columns = {sample: pd.arrays.SparseArray.from_spmatrix(matrix[:, [k]]) for k, sample in enumerate(samples)}
    return pd.DataFrame(columns, index=pd.Index(features, name="feature"))
