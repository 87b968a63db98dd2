"""Brings what the program read and made back into the terms and types that the user gave."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
import pandas as pd

from ._files import Table, sparse_frame
from ._story import Story
from ._study import Study


def in_own_words(table: pd.DataFrame, study: Study, story: Story) -> pd.DataFrame:
    """Spells the columns of ranks as the user's taxonomy does, as "Genus" and "g__Blautia", so that the two join."""
    own = study.table.annotations if isinstance(study.table, Table) else None
    for heading, column in () if own is None else own.items():
        rank = str(heading).lower()
        if rank in story.ranks and rank in table:
            spelling = {re.sub("^[A-Za-z](_[0-9]+)?__", "", str(name).strip()): name for name in column.dropna()}
            table[rank] = table[rank].map(spelling).fillna(table[rank])
            table = table.rename(columns={rank: heading})
    return table


def as_given(tables: dict[str, pd.DataFrame], study: Study, story: Story) -> Any:
    """Makes an object like the user's of the tables of the command unpack."""
    features = in_own_words(tables["features"], study, story).set_index("feature")
    samples, cells = pd.Index(tables["samples"]["sample"]).rename(None), tables["cells"]
    values = cells["value"].to_numpy()
    values = values.astype(int) if (values == values.round()).all() and values.max(initial=0) < 2**53 else values
    at, shape = (cells["feature"].to_numpy(int), cells["sample"].to_numpy(int)), (len(features), len(samples))
    if study.is_sparse:
        from scipy.sparse import csc_matrix  # a user with a sparse table has it

        matrix = csc_matrix((values, at), shape=shape)
    else:
        matrix = np.zeros(shape, values.dtype)
        matrix[at] = values

    given = study.given
    if not isinstance(given, pd.DataFrame) and hasattr(given, "obs"):
        return _as_anndata(matrix.T, features, samples, study)
    rows, columns = features.index, samples
    if study.samples_in_rows:
        matrix, rows, columns = matrix.T, columns, rows
    if isinstance(given, pd.DataFrame):
        rows, columns = _as_in(given.index, rows), _as_in(given.columns, columns)
    return sparse_frame(matrix, rows, columns) if study.is_sparse else pd.DataFrame(matrix, rows, columns)


def _as_in(own: pd.Index, ids: pd.Index) -> pd.Index:
    """IDs that were numbers become numbers again."""
    positions = own.map(str).get_indexer(ids)
    return own[positions] if (positions >= 0).all() else ids


def _as_anndata(matrix: Any, features: pd.DataFrame, samples: pd.Index, study: Study) -> Any:
    given = study.given
    if not features.index.isin(given.var_names).all():
        collapsed = type(given)(obs=given.obs.loc[samples].copy(), var=features)
        collapsed.X = matrix  # older constructors would round it to float32
        return collapsed
    kept = given[samples, features.index]
    kept = kept.to_memory() if given.isbacked else kept.copy()
    if study.layer is None:
        kept.X = matrix
    else:
        kept.layers[study.layer] = matrix
    return kept
