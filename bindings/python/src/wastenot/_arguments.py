"""The types of the public functions' arguments, and their help, which is written once."""

from __future__ import annotations

import inspect
import os
import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, TypeAlias, TypeVar

import pandas as pd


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


class Tree(Protocol):
    """What is used of scikit-bio's TreeNode."""

    def postorder(self) -> Any: ...


class DistanceMatrix(Protocol):
    """What is used of scikit-bio's DistanceMatrix."""

    def to_data_frame(self) -> Any: ...


File: TypeAlias = "str | os.PathLike[str]"
Counts: TypeAlias = "pd.DataFrame | AnnData | File"
Frame: TypeAlias = "pd.DataFrame | File | None"
GeneMap: TypeAlias = "Frame | pd.Series | Mapping[str, str]"
Names: TypeAlias = "str | Sequence[str] | None"
Pairs: TypeAlias = "Names | Mapping[str, Any]"

HELP = {
    "counts": "A DataFrame, dense or sparse, with the samples on either side; an AnnData; or the path of a file.",
    "samples": "A DataFrame with the samples' IDs as its index or, with the default index, in its first column; or a "
    "path. A categorical column's first category is the reference, and a numeric column is a number. Only NaN, None "
    "and empty text are missing. An AnnData brings its own, and the design may then stand here.",
    "design": 'A formula such as "~ batch + group", whose last term is tested.',
    "subject": 'The column that groups samples which are not independent, or nested ones: ["cage", "mouse"].',
    "term": 'The term to test, in place of the formula\'s last. diff and report also take several, or "all".',
    "at": 'Where to measure a term that is in an interaction: {"month": [3, 12]}.',
    "reference": 'The level that others are compared with: {"group": "control"}.',
    "contrast": 'Comparisons of the tested levels, such as "(A + B)/2 - C".',
    "all_pairs": "Compare every pair of levels, not only each with the reference.",
    "cohort": "The column that names separate studies. Each is tested alone, and the results are pooled.",
    "where": 'Use only these samples: {"site": ["gut", "skin"]}, or "age>=18".',
    "taxonomy": "A DataFrame with the features' IDs as its index and a column for each rank; or a path.",
    "rank": 'Add up the features at this rank, such as "genus". diff and report also take several, or "all".',
    "exclude_taxa": 'Leave out these taxa, such as ["mitochondria", "chloroplast"].',
    "min_reads": "Leave out samples with fewer reads.",
    "min_prevalence": "Leave out features seen in less than this share of the samples.",
    "blanks": 'The negative controls, by which contaminants are removed: {"type": "blank"}, or "none".',
    "concentration": "The column of DNA concentrations, by which contaminants are removed, with blanks or without.",
    "kit": "The column of the kits or runs that have their own blanks.",
    "tx2gene": "Add up transcripts into genes, by a DataFrame of transcript, gene and perhaps name; a dict; or a path.",
    "layer": "The layer of an AnnData that holds the counts, in place of X.",
    "method": 'The test, such as "deseq2" or "prevalence"; for transform, the values, such as "log2" or "proportion".',
    "baseline": 'What counts as unchanged: "auto", "typical", "proportion", "total", {"load": COLUMN} or '
    '{"features": IDS}.',
    "size_factors": "The column of the sample sheet that has your own size factors.",
    "min_fold": "Test that a change exceeds this fold, up or down.",
    "fdr": "The q-value below which a feature is a hit; 0.05 by default.",
    "distance": 'Such as "bray-curtis" or, with a tree, "weighted-unifrac"; "expected-vst" by default.',
    "distances": "Your own distances: a square DataFrame, scikit-bio's DistanceMatrix, or a path.",
    "tree": "The features' phylogeny, with branch lengths: scikit-bio's TreeNode, or a path.",
    "depth": "The common number of reads; by default the smallest that is not an outlier. For check, also give the "
    "power with so many reads.",
    "permutations": "Random rearrangements for each test; 999 by default.",
    "runs": "The number of shuffled tables, and of those with planted changes; 100 by default.",
    "folds": "The fold changes to plant.",
    "group_sizes": "Also give the power with so many samples, or subjects, in each group. It is the flag --samples.",
    "compare": 'Other methods, or "all", whose hits the report compares.',
    "keep_columns": 'Further columns of the sample sheet, or "all", to put into the report.',
    "out": "The folder for the report and its tables.",
    "seed": "The seed of all random draws; 1 by default.",
    "quiet": "False also shows the program's remarks and summary as it ends.",
    "flags": 'The other flags of the command, with underscores for dashes; "wastenot diff --help" lists them. True '
    'gives a flag without a value, a list repeats a flag, and a dict\'s keys stand before "=".',
    "feature": "The ID or the name of a feature, as a result has it.",
    "by": "The column of the sample sheet to put on the horizontal axis.",
    "color": "A column of the sample sheet to color the samples by.",
    "ax": "The matplotlib Axes to draw on; by default a new figure's.",
}

Function = TypeVar("Function", bound=Callable[..., Any])


def documented(function: Function) -> Function:
    """Ends a function's docstring with the help of its arguments."""
    entries = (
        f"{name}\n" + textwrap.indent(textwrap.fill(HELP[name], 100), "    ")
        for name in inspect.signature(function).parameters
    )
    function.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Parameters", "----------", *entries])
    return function
