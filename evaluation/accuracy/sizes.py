"""Holds the fold changes of real studies against plain arithmetic."""

import gzip
import math
import random
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

from common import LEVEL, Row, heading, line, number, on_all_cores, rows, run
from halves import STUDIES, kind

LOAD_LOG2, LOAD_SLACK, MIN_EXACT = 4, 0.1, 0.99
PLAIN_SLACK, MIN_PLAIN = 2, 0.95
PLANTED_LOG2, MAX_PLANTED_ERROR = -2, 0.35

Counts = dict[str, list[int]]


def diff(binary: Path, counts: Counts, sheet: list[Row], baseline: str) -> dict[str, Row]:
    with tempfile.TemporaryDirectory() as scratch:
        table, samples = Path(scratch, "counts.tsv"), Path(scratch, "samples.tsv")
        save(table, [["feature", *(s["sample"] for s in sheet)], *([f, *y] for f, y in counts.items())])
        save(samples, [list(sheet[0]), *(list(s.values()) for s in sheet)])
        results = run(binary, "diff", table, samples, "--baseline", baseline)
    return {r["feature"]: r for r in results if r["log2_fold_change"] != "NA"}


def save(path: Path, table: Sequence[Sequence[object]]) -> None:
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in table))


def change(row: Row) -> float:
    return number(row["log2_fold_change"])


def measure(binary: Path, study: Path) -> tuple[list[bool], list[bool], list[float]]:
    """Whether each size follows a load, whether each hit's is near the plain ratio, and the errors of planted ones."""
    rng = random.Random(1)
    sheet = [
        {k: v for k, v in s.items() if not k.startswith("split")} for s in rows((study / "samples.tsv").read_text())
    ]
    table = rows(gzip.decompress((study / "counts.tsv.gz").read_bytes()).decode())
    counts = {r["feature"]: [int(r[s["sample"]]) for s in sheet] for r in table}
    depths = [max(1, sum(column)) for column in zip(*counts.values(), strict=True)]
    in_b = [s["group"] == "b" for s in sheet]

    def shares(feature: str, side: bool) -> list[float]:
        return [y / depth for y, depth, b in zip(counts[feature], depths, in_b, strict=True) if b == side]

    def seen(feature: str) -> float:
        return min(fmean(share > 0 for share in shares(feature, side)) for side in (True, False))

    for s, b in zip(sheet, in_b, strict=True):
        load = round(1e9 * rng.lognormvariate(0, 0.1))
        s.update(load=str(load), raised=str(load * 2 ** (LOAD_LOG2 * b)))
    low, high = (diff(binary, counts, sheet, f"load={column}") for column in ("load", "raised"))
    exact = [
        abs(change(high[f]) - change(r) - LOAD_LOG2) <= LOAD_SLACK for f, r in low.items() if f in high and seen(f)
    ]

    before = diff(binary, counts, sheet, "proportion")
    hits = [f for f, r in before.items() if number(r["q_value"]) < LEVEL and seen(f)]
    plain = [
        abs(change(before[f]) - math.log2(fmean(shares(f, True)) / fmean(shares(f, False)))) <= PLAIN_SLACK
        for f in hits
    ]

    # The reads that are taken away go to a row of their own, so that every other share stays as it was.
    picked = [f for f in before if seen(f) >= 0.25][::4]
    kept = {
        f: [
            sum(rng.random() < 2**PLANTED_LOG2 for _ in range(y)) if b else y
            for y, b in zip(counts[f], in_b, strict=True)
        ]
        for f in picked
    }
    taken = [sum(counts[f][j] - kept[f][j] for f in picked) for j in range(len(sheet))]
    after = diff(binary, {**counts, **kept, "taken": taken}, sheet, "proportion")
    errors = [abs(change(after[f]) - change(before[f]) - PLANTED_LOG2) for f in picked if f in after]
    return exact, plain, errors


def judge_sizes(binary: Path) -> list[str]:
    measured = on_all_cores(partial(measure, binary), [s for s in STUDIES if kind(s.name) == "microbiome"])
    exact, plain, error = (fmean(value for study in measured for value in study[k]) for k in range(3))
    heading("Sizes", "Follow a 16-fold load", "Hits within fourfold of the ratio of means", "Planted error, log2")
    line(f"{exact:.1%}", f"{plain:.1%}", f"{error:.2f}")
    short = [f"{exact:.0%} follow a load"] * (exact < MIN_EXACT)
    short += [f"{plain:.0%} of hits near the plain ratio"] * (plain < MIN_PLAIN)
    return short + [f"planted error {error:.2f}"] * (error > MAX_PLANTED_ERROR)
