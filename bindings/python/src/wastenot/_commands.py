"""Each function writes its input to a scratch folder, runs one command and reads the result."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from ._arguments import Counts, DistanceMatrix, File, Frame, GeneMap, Names, Pairs, Tree, documented
from ._files import read_biom, read_tables, read_typed
from ._objects import as_given, in_own_words
from ._story import Result, Tables
from ._study import Study


@documented
def diff(
    counts: Counts,
    samples: Frame = None,
    design: str | None = None,
    *,
    subject: Names = None,
    term: Names = None,
    at: Pairs = None,
    reference: Pairs = None,
    contrast: Names = None,
    all_pairs: bool = False,
    cohort: str | None = None,
    method: str | None = None,
    baseline: Pairs = None,
    size_factors: str | None = None,
    min_fold: float | None = None,
    fdr: float | None = None,
    where: Pairs = None,
    taxonomy: Frame = None,
    rank: Names | int = None,
    exclude_taxa: Names = None,
    min_reads: float | None = None,
    min_prevalence: float | None = None,
    blanks: Pairs = None,
    concentration: str | None = None,
    kit: str | None = None,
    tx2gene: GeneMap = None,
    layer: str | None = None,
    seed: int | None = None,
    quiet: bool = True,
    **flags: Any,
) -> Result:
    """Tests each feature. The result has a row for each comparison and feature, and a column for each rank."""
    study = Study(locals())
    with study.result("diff", "result.tsv") as (path, story):
        return Result.of(in_own_words(read_typed(path), study, story), story)


@documented
def check(
    counts: Counts,
    samples: Frame = None,
    design: str | None = None,
    *,
    subject: Names = None,
    term: str | None = None,
    at: Pairs = None,
    reference: Pairs = None,
    contrast: Names = None,
    all_pairs: bool = False,
    cohort: str | None = None,
    method: Names = None,
    baseline: Pairs = None,
    size_factors: str | None = None,
    min_fold: float | None = None,
    fdr: float | None = None,
    runs: int | None = None,
    folds: Sequence[float] | None = None,
    group_sizes: int | Sequence[int] | None = None,
    depth: float | None = None,
    where: Pairs = None,
    taxonomy: Frame = None,
    rank: str | int | None = None,
    exclude_taxa: Names = None,
    min_reads: float | None = None,
    min_prevalence: float | None = None,
    blanks: Pairs = None,
    concentration: str | None = None,
    kit: str | None = None,
    tx2gene: GeneMap = None,
    layer: str | None = None,
    seed: int | None = None,
    quiet: bool = True,
    **flags: Any,
) -> Result:
    """Measures false discoveries and power on this table, by shuffling labels and planting changes."""
    with Study(locals()).result("check", "result.tsv") as (path, story):
        return Result.of(read_typed(path), story)


@documented
def community(
    counts: Counts,
    samples: Frame = None,
    design: str | None = None,
    *,
    subject: Names = None,
    term: str | None = None,
    at: Pairs = None,
    reference: Pairs = None,
    contrast: Names = None,
    all_pairs: bool = False,
    cohort: str | None = None,
    distance: str | None = None,
    distances: Frame | DistanceMatrix = None,
    tree: Tree | File | None = None,
    depth: float | None = None,
    permutations: int | None = None,
    where: Pairs = None,
    taxonomy: Frame = None,
    rank: str | int | None = None,
    exclude_taxa: Names = None,
    min_reads: float | None = None,
    min_prevalence: float | None = None,
    blanks: Pairs = None,
    concentration: str | None = None,
    kit: str | None = None,
    tx2gene: GeneMap = None,
    layer: str | None = None,
    seed: int | None = None,
    quiet: bool = True,
    **flags: Any,
) -> Tables:
    """Compares whole samples. The tables include permanova, diversity, ordination and the square distances."""
    with Study(locals()).result("community", "community") as (folder, story):
        tables = Tables(read_tables(folder))
    tables["distances"], tables.story = _by_first_column(tables["distances"]), story
    return tables


@documented
def screen(
    counts: Counts,
    samples: Frame = None,
    design: str | None = None,
    *,
    subject: Names = None,
    blanks: Pairs = None,
    concentration: str | None = None,
    kit: str | None = None,
    where: Pairs = None,
    taxonomy: Frame = None,
    layer: str | None = None,
    quiet: bool = True,
    **flags: Any,
) -> Tables:
    """Finds samples that seem swapped, repeated or foreign, and with blanks or concentration, the contaminants."""
    with Study(locals()).result("screen", "screen") as (folder, story):
        tables = Tables(read_tables(folder))
    tables.story = story
    return tables


@documented
def transform(
    counts: Counts,
    samples: Frame = None,
    design: str | None = None,
    *,
    method: str | None = None,
    depth: float | None = None,
    size_factors: str | None = None,
    where: Pairs = None,
    taxonomy: Frame = None,
    rank: str | int | None = None,
    exclude_taxa: Names = None,
    min_reads: float | None = None,
    min_prevalence: float | None = None,
    blanks: Pairs = None,
    concentration: str | None = None,
    kit: str | None = None,
    tx2gene: GeneMap = None,
    layer: str | None = None,
    seed: int | None = None,
    quiet: bool = True,
    **flags: Any,
) -> pd.DataFrame:
    """Returns values for plots, with features in rows, and sparse if counts is.

    With method="size-factors", the result has a row for each sample.
    """
    study = Study(locals())
    per_sample = method == "size-factors"
    if study.is_sparse and not per_sample:
        with study.result("transform", "values.json") as (path, _):
            return read_biom(path)
    with study.result("transform", "values.tsv") as (path, _):
        return read_typed(path) if per_sample else _by_first_column(read_typed(path))


@documented
def convert(
    counts: Counts,
    samples: Frame = None,
    *,
    where: Pairs = None,
    taxonomy: Frame = None,
    rank: str | int | None = None,
    exclude_taxa: Names = None,
    min_reads: float | None = None,
    min_prevalence: float | None = None,
    blanks: Pairs = None,
    concentration: str | None = None,
    kit: str | None = None,
    tx2gene: GeneMap = None,
    layer: str | None = None,
    quiet: bool = True,
    **flags: Any,
) -> Any:
    """Returns the cleaned or collapsed table that diff would test, with the IDs of diff's result.

    An AnnData comes back as an AnnData, and a DataFrame as one of the same layout. A file becomes a DataFrame with
    features in rows.
    """
    study = Study(locals())
    with study.result("unpack", "study") as (folder, story):
        return as_given(read_tables(folder), study, story)


@documented
def report(
    counts: Counts,
    samples: Frame = None,
    design: str | None = None,
    *,
    out: File,
    subject: Names = None,
    term: Names = None,
    at: Pairs = None,
    reference: Pairs = None,
    contrast: Names = None,
    all_pairs: bool = False,
    cohort: str | None = None,
    method: str | None = None,
    baseline: Pairs = None,
    size_factors: str | None = None,
    min_fold: float | None = None,
    fdr: float | None = None,
    compare: Names = None,
    distance: Names = None,
    tree: Tree | File | None = None,
    group_sizes: int | Sequence[int] | None = None,
    keep_columns: Names = None,
    where: Pairs = None,
    taxonomy: Frame = None,
    rank: Names | int = None,
    exclude_taxa: Names = None,
    min_reads: float | None = None,
    min_prevalence: float | None = None,
    blanks: Pairs = None,
    concentration: str | None = None,
    kit: str | None = None,
    tx2gene: GeneMap = None,
    layer: str | None = None,
    seed: int | None = None,
    quiet: bool = True,
    **flags: Any,
) -> Path:
    """Writes the whole analysis to the folder out, and returns the path of its page."""
    with Study(locals()).result("report", None):
        return Path(out, "report.html")


def _by_first_column(table: pd.DataFrame) -> pd.DataFrame:
    return table.select_dtypes("number").set_index(table.iloc[:, 0])
