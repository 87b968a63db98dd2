"""Figures of results, drawn with matplotlib, which is imported only when one is asked for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ._arguments import Counts, Frame, Pairs, documented
from ._files import read_tables
from ._program import WastenotError
from ._story import Story, Tables
from ._study import Study

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's colors, which readers with color blindness can tell apart.
_COLORS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999"]


def plot_volcano(
    result: pd.DataFrame,
    comparison: str | None = None,
    *,
    fdr: float | None = None,
    label: int = 10,
    ax: Axes | None = None,
) -> Axes:
    """Draws each feature's change against its evidence, and names up to label of the strongest hits.

    result is that of diff, or some of its rows. If it has several comparisons, name one. fdr is that of the result.
    """
    story = getattr(result, "story", Story())
    fdr = story.fdr if fdr is None else fdr
    is_odds = "odds_ratio" in result
    with np.errstate(divide="ignore"):
        change = np.log2(result["odds_ratio"]) if is_odds else result["log2_fold_change"]
    rows = result.assign(x=change, y=-np.log10(result["p_value"].clip(lower=1e-300))).dropna(subset=["x", "y"])
    if "term" in rows and rows["term"].nunique() > 1:  # two terms may have levels of the same names
        rows = rows.assign(comparison=rows["term"] + ": " + rows["comparison"])
    choices = list(rows["comparison"].unique())
    if not choices:
        raise WastenotError("no row of the result has both a change and a p-value")
    if comparison is None and len(choices) == 1:
        comparison = choices[0]
    if comparison not in choices:
        raise WastenotError(f"give `comparison`, as one of {choices}")
    rows = rows[rows["comparison"] == comparison].sort_values("p_value", kind="stable")
    edge = 1.05 * rows["x"].abs().replace(np.inf, 1).max()
    rows = rows.assign(x=rows["x"].clip(-edge, edge))

    ax, hit = _axes(ax), rows["q_value"] < fdr
    for name, chosen, color in [
        ("no hit", ~hit, "#BBBBBB"),
        ("down", hit & (rows["x"] < 0), _COLORS[0]),
        ("up", hit & (rows["x"] >= 0), _COLORS[1]),
    ]:
        ax.scatter(rows["x"][chosen], rows["y"][chosen], s=14, c=color, linewidths=0, label=f"{name} ({chosen.sum()})")
    ax.axvline(0, color="#BBBBBB", linewidth=0.5, zorder=0)
    ax.set(xlabel="log2 odds ratio" if is_odds else "log2 fold change", ylabel="-log10 p", title=_text(comparison))
    _legend(ax, f"q < {fdr:g}")
    _name_points(ax, rows[hit].head(label), story.labels)
    return ax


def _name_points(ax: Axes, rows: pd.DataFrame, labels: dict[str, str]) -> None:
    """Each name points to the middle, and one that would cover a stronger hit's is left out."""
    middle, names = np.mean(ax.get_xlim()), []
    for feature, x, y in zip(rows["feature"], rows["x"], rows["y"], strict=True):
        side, offset = ("right", -4) if x > middle else ("left", 4)
        text = _text(re.sub("^(.{29}).{3,}$", r"\1...", labels.get(feature, feature)))
        name = ax.annotate(text, (x, y), (offset, 0), textcoords="offset points", ha=side, va="center", fontsize=8)
        name.set_in_layout(False)
        names.append(name)
    ax.figure.draw_without_rendering()
    taken: list[Any] = []
    for name in names:
        box = name.get_window_extent()
        if box.count_overlaps(taken):
            name.remove()
        else:
            taken.append(box)


@documented
def plot_feature(
    counts: Counts,
    samples: Frame = None,
    *,
    feature: str,
    by: str,
    color: str | None = None,
    where: Pairs = None,
    taxonomy: Frame = None,
    rank: str | int | None = None,
    layer: str | None = None,
    ax: Axes | None = None,
    **flags: Any,
) -> Axes:
    """Draws one feature's share of each sample, and the medians. Choose the data as for diff."""
    study = Study({name: value for name, value in locals().items() if name not in ("by", "color", "ax")})
    with study.result("unpack", "study") as (folder, _):
        tables = read_tables(folder)
    ids, percent = tables["samples"]["sample"], 100 * tables["samples"]["share"].to_numpy()
    sheet = study.sheet if isinstance(study.sheet, pd.DataFrame) else tables.get("sheet", pd.DataFrame()).set_axis(ids)
    across, shades = _column(sheet, by, ids), _column(sheet, color or by, ids)

    ax = _axes(ax)
    if _is_number(across):
        x = across.to_numpy(float, na_value=np.nan)
        if color is None:
            shades = pd.Series("", across.index)
    else:
        levels = _levels(across)
        x = levels.cat.codes.replace(-1, np.nan).to_numpy(float)
        ax.set_xticks(range(len(levels.cat.categories)), [_text(level) for level in levels.cat.categories])
    groups = list(_groups(shades))
    side_by_side = color not in (None, by) and not _is_number(across)
    width = 0.8 / len(groups) if side_by_side else 0.6
    for k, (name, chosen, shade) in enumerate(groups):
        centres = x[chosen] + ((k - (len(groups) - 1) / 2) * width if side_by_side else 0)
        medians = pd.Series(percent[chosen]).groupby(centres).agg(["median", "size"]).query("size >= 3")["median"]
        if _is_number(across):
            ax.plot(medians.index, medians, color=shade)
        else:
            ax.hlines(medians, medians.index - width / 2, medians.index + width / 2, color="black")
            centres = centres + np.random.default_rng(k).uniform(-width / 3, width / 3, len(centres))
        ax.scatter(centres, percent[chosen], s=16, color=shade, alpha=0.6, linewidths=0, label=name)
    # The axis is logarithmic above the smallest share, and has room for zeros below it.
    smallest = 10 ** np.floor(np.log10(percent[percent > 0].min(initial=100)))
    ax.set_yscale("symlog", linthresh=smallest, linscale=0.5)
    ax.set_ylim(-smallest / 3 if (percent == 0).any() else smallest, 1.5 * percent.max(initial=smallest))
    ax.yaxis.set_major_formatter("{x:g}")
    ax.set(
        xlabel=_text(by),
        ylabel="share of the sample (%)",
    )
    ax.set_title(_text(tables["features"]["label"][0]), loc="left")
    ax.set_title("Lines are medians.", loc="right", fontsize=8)
    if color is not None:
        _legend(ax, color)
    return ax


def plot_ordination(
    community: Tables,
    color: str | None = None,
    samples: pd.DataFrame | None = None,
    *,
    axes: tuple[int, int] = (1, 2),
    ax: Axes | None = None,
) -> Axes:
    """Draws the samples on two principal coordinates of a result of community.

    They are colored by the tested groups, or by the column color of samples, whose index is their IDs.
    """
    points, shares = community["ordination"], community["axes"].set_index("axis")["share_of_variance"]
    names = [f"PCo{k}" for k in axes]
    if not set(names) <= set(shares.index):
        raise WastenotError(f"the ordination has {len(shares)} axes")
    sheet = community["diversity"].set_index("sample") if samples is None else samples
    shades = _column(sheet, color or "group", points["sample"])
    x, y = (points[name].to_numpy() for name in names)

    ax = _axes(ax)
    if _is_number(shades):
        drawn = ax.scatter(x, y, s=24, c=shades.to_numpy(float, na_value=np.nan), linewidths=0)
        ax.scatter(x[shades.isna()], y[shades.isna()], s=24, color=_COLORS[-1], linewidths=0)
        ax.figure.colorbar(drawn, ax=ax, label=_text(color))
    else:
        for name, chosen, shade in _groups(shades):
            ax.scatter(x[chosen], y[chosen], s=24, color=shade, alpha=0.8, linewidths=0, label=name)
        if shades.notna().any():
            _legend(ax, color or "")
    labels = [f"{name} ({shares[name]:.1%} of the variance)" for name in names]
    ax.set(xlabel=labels[0], ylabel=labels[1], title=f"Distance: {community.story.distance}")
    ax.set_aspect("equal", "datalim")  # so that distances on the page are those between the samples
    return ax


def _axes(ax: Axes | None) -> Axes:
    if ax is not None:
        return ax
    try:
        from matplotlib import pyplot
    except ImportError as error:
        raise WastenotError("plots need matplotlib: pip install matplotlib") from error
    return pyplot.subplots(layout="constrained")[1]


def _legend(ax: Axes, title: str) -> None:
    ax.legend(title=_text(title), loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def _text(value: object) -> str:
    return str(value).replace("$", r"\$")  # matplotlib would read a formula between two


def _column(sheet: pd.DataFrame, name: str, ids: pd.Series) -> pd.Series:
    if name not in sheet:
        raise WastenotError(f"`samples` has no column {name!r}; its columns are {list(sheet)}")
    column = sheet[name].rename(index=str)
    if not ids.isin(column.index).all():
        raise WastenotError("the index of `samples` must have the ID of every sample")
    return column.loc[ids]


def _is_number(column: pd.Series) -> bool:
    return bool(pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column))


def _levels(column: pd.Series) -> pd.Series:
    return column.astype("category").cat.remove_unused_categories()


def _groups(column: pd.Series) -> Iterator[tuple[str, Any, Any]]:
    """Yields each level's name, its samples and its color, and then those with no level."""
    from matplotlib import colormaps

    levels = _levels(column)
    codes, n = levels.cat.codes.to_numpy(), len(levels.cat.categories)
    for k, level in enumerate(levels.cat.categories):
        yield _text(level), codes == k, _COLORS[k] if n < len(_COLORS) else colormaps["turbo"](k / (n - 1))
    if (codes < 0).any():
        yield "missing", codes < 0, _COLORS[-1]
