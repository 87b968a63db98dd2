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

        sparse = all(isinstance(dtype, pd.SparseDtype) for dtype in frame.dtypes)
        # From pandas 3, a frame made of a SciPy matrix shows that matrix's zeros as NaN. Where NaN
        # does stand for a missing value, the zeros are stored.
        gaps_are_zeros = sparse and all(column.array.sp_values.all() for _, column in frame.items())

        def column(k: int) -> tuple[Any, Any]:
            cells = frame.iloc[:, k].array
            if isinstance(cells, pd.arrays.SparseArray) and (
                gaps_are_zeros if pd.isna(cells.fill_value) else cells.fill_value == 0
            ):
                return cells.sp_index.to_int_index().indices, cells.sp_values
            return _not_zero(cells.to_numpy(float, na_value=np.nan))

        rows, columns = list(map(str, frame.index)), list(map(str, frame.columns))
        features, samples = (columns, rows) if samples_in_rows else (rows, columns)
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

        # scanpy and CELLxGENE have their own headings for the genes' names.
        own = [name for name in ("gene_symbols", "feature_name") if name in var and "gene_symbol" not in var]
        var = var.rename(columns=dict.fromkeys(own[:1], "gene_symbol"))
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


def write_frame(frame: pd.DataFrame, path: Path, index: bool = True) -> Path:
    frame.to_csv(path, sep="\t", index=index, quoting=csv.QUOTE_ALL)
    return path


def write_taxonomy(taxonomy: pd.DataFrame, path: Path) -> Path:
    return write_frame(taxonomy.rename_axis("feature-id"), path)


def write_lengths(lengths: pd.DataFrame, path: Path) -> Path:
    return write_frame(lengths.rename_axis("gene_id"), path)


def write_gene_map(genes: Any, path: Path) -> Path:
    """The transcripts are a dict's keys or a frame's index, or if that only counts the rows, a column."""
    if not isinstance(genes, pd.DataFrame):
        genes = pd.Series(genes).rename("gene_id").rename_axis("transcript_id").reset_index()
    return write_frame(genes, path, index=not pd.api.types.is_integer_dtype(genes.index) or genes.shape[1] == 1)


def write_distances(distances: Any, path: Path) -> Path:
    """Writes a square frame, or scikit-bio's DistanceMatrix."""
    square = distances if isinstance(distances, pd.DataFrame) else distances.to_data_frame()
    return write_frame(square.rename_axis("sample"), path)


def write_tree(tree: Any, path: Path) -> Path:
    """Writes scikit-bio's TreeNode as Newick. Its own writer would turn the spaces in a name into underscores."""
    subtrees: list[str] = []
    for node in tree.postorder():
        if node.children:
            text = "(" + ",".join(subtrees[-len(node.children) :]) + ")"
            del subtrees[-len(node.children) :]
        else:
            text = "'" + str(node.name or "").replace("'", "''") + "'"
        subtrees.append(text if node.length is None else f"{text}:{float(node.length)!r}")
    path.write_text(subtrees[0] + ";\n", encoding="utf-8")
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


def read_tables(folder: Path) -> dict[str, pd.DataFrame]:
    return {path.stem: read_typed(path) for path in sorted(folder.glob("*.tsv"))}


def read_biom(path: Path) -> pd.DataFrame:
    """Reads sparse BIOM 1.0 as a sparse frame."""
    from scipy.sparse import csc_matrix  # pandas needs it for this, and a user with a sparse table has it

    biom = json.loads(path.read_text(encoding="utf-8"))
    i, j, values = np.array(biom["data"], dtype=float).reshape(-1, 3).T
    matrix = csc_matrix((values, (i.astype(int), j.astype(int))), shape=biom["shape"])
    features, samples = ([entry["id"] for entry in biom[side]] for side in ("rows", "columns"))
    return sparse_frame(matrix, pd.Index(features, name="feature"), pd.Index(samples))


def sparse_frame(matrix: Any, rows: pd.Index, columns: pd.Index) -> pd.DataFrame:
    # DataFrame.sparse.from_spmatrix would fill with NaN in some versions of pandas.
    matrix = matrix.tocsc()
    arrays = {k: pd.arrays.SparseArray.from_spmatrix(matrix[:, [k]]) for k in range(len(columns))}
    return pd.DataFrame(arrays, index=rows).set_axis(columns, axis="columns")
