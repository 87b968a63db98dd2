"""The trial: real studies with random labels and planted changes. Each judge returns the targets that were missed."""

import math
import subprocess
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

from common import HERE, LEVEL, RefusedError, Row, heading, line, number, on_all_cores, rows, run

PEER_TABLES = 40
MAX_PEER_FDR = 0.07
MAX_MEAN_FDR = 0.055
MIN_POWER_RATIO, MIN_MEAN_POWER_RATIO = 0.85, 1.05
MIN_COVERAGE = 0.90
MIN_COMMUNITY_POWER = {"balanced": 0.85, "depth": 0.85, "small": 0.55}
OTHER_METHODS = [
    "deseq2",
    "deseq2-lrt",
    "deseq",
    "sseq",
    "loglinear",
    "betabinomial",
    "betabinomial-constrained",
    "metastats",
    "rarefy",
]
COMPARED_SCENARIOS = ("null", "null-unbalanced", "null-depth", "balanced", "one-way", "depth", "paired", "rnaseq")


class Outcome(NamedTuple):
    false_share: float
    power: float
    covered_changed: list[bool]
    covered_unchanged: list[bool]


def make_tables(folder: Path, seed: int, count: int) -> list[Path]:
    """Returns a folder of tables for each scenario."""
    script, studies = HERE / "trial" / "make-tables.R", HERE / "trial" / "studies"
    subprocess.run(["Rscript", script, studies, folder, str(seed), str(count)], check=True)
    return sorted(folder.iterdir())


def peers() -> list[Row]:
    return rows((HERE / "trial" / "peers.tsv").read_text())


def rate_and_verdict(values: Sequence[float]) -> tuple[float, bool]:
    rate = fmean(values)
    error = min(stdev(values), math.sqrt(LEVEL * (1 - LEVEL))) / math.sqrt(len(values))
    return rate, rate <= LEVEL + 3 * error


def outcome(binary: Path, method: str, table: Path) -> Outcome:
    results = run(binary, "diff", table / "counts.tsv", table / "samples.tsv", "--method", method)
    truth = {r["feature"]: float(r["log2_fold_change"]) for r in rows((table / "truth.tsv").read_text())}
    hits = [r for r in results if number(r["q_value"]) < LEVEL]
    right = sum(truth[r["feature"]] * number(r["log2_fold_change"]) > 0 for r in hits)
    covered: dict[bool, list[bool]] = {True: [], False: []}
    for r in results:
        if not math.isnan(number(r["q_value"])):
            true = truth[r["feature"]]
            covered[true != 0].append(number(r["ci_low"]) <= true <= number(r["ci_high"]))
    changed = sum(value != 0 for value in truth.values())
    return Outcome((len(hits) - right) / max(1, len(hits)), right / max(1, changed), covered[True], covered[False])


def peer_to_beat(scenario: str) -> Row:
    rivals = [p for p in peers() if p["scenario"] == scenario]
    if scenario == "rnaseq":  # no peer that finds anything here keeps its FDR
        return next(p for p in rivals if p["method"] == "limma-voom")
    limit = max(MAX_PEER_FDR, min(float(p["fdr"]) for p in rivals if float(p["power"])))
    return max((p for p in rivals if float(p["fdr"]) <= limit), key=lambda p: float(p["power"]))


def worst_coverage(outcomes: list[Outcome]) -> float:
    changed = [c for o in outcomes for c in o.covered_changed]
    unchanged = [c for o in outcomes for c in o.covered_unchanged]
    return min((fmean(covered) for covered in (changed, unchanged) if covered), default=0)


def judge_default(binary: Path, scenarios: list[Path]) -> list[str]:
    short: list[str] = []
    rates: list[float] = []
    ours = theirs = 0.0
    heading("Planted changes", "Scenario", "FDR", "Coverage", "Power", "Best peer that keeps its rate")
    for scenario in scenarios:
        name = scenario.name
        outcomes = on_all_cores(partial(outcome, binary, "default"), sorted(scenario.iterdir()))
        (fdr, held), coverage = rate_and_verdict([o.false_share for o in outcomes]), worst_coverage(outcomes)
        rates.append(fdr)
        short += [f"{name} FDR {fdr:.3f}"] * (not held) + [f"{name} coverage"] * (coverage < MIN_COVERAGE)
        powers = ["", ""]
        if not name.startswith("null"):
            power, peer = fmean(o.power for o in outcomes[:PEER_TABLES]), peer_to_beat(name)
            mark = float(peer["power"])
            ours, theirs, powers = ours + power, theirs + mark, [f"{power:.3f}", f"{mark:.3f} {peer['method']}"]
            short += [f"{name} power {power / mark:.2f}x"] * (power < MIN_POWER_RATIO * mark)
        line(name, f"{fdr:.3f}", f"{coverage:.2f}", *powers)
    print(f"\nMean FDR {fmean(rates):.3f}; power {ours / theirs:.2f} times the best peers'.")
    short += [f"mean FDR {fmean(rates):.3f}"] * (fmean(rates) > MAX_MEAN_FDR)
    return short + [f"mean power {ours / theirs:.2f}x"] * (ours < MIN_MEAN_POWER_RATIO * theirs)


def community_differs(binary: Path, table: Path) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "community")
        run(binary, "community", table / "counts.tsv", table / "samples.tsv", "--out", str(out))
        tests = rows((out / "permanova.tsv").read_text())
    return float(next(number(r["p_value"]) for r in tests if r["term"] == "group") <= LEVEL)


def judge_communities(binary: Path, scenarios: list[Path]) -> list[str]:
    short = []
    heading("Whole communities", "Scenario", f"Share of tables with p ≤ {LEVEL}")
    for scenario in scenarios:
        name = scenario.name
        if name.startswith("null") or name in MIN_COMMUNITY_POWER:
            rate, held = rate_and_verdict(on_all_cores(partial(community_differs, binary), scenario.iterdir()))
            line(name, f"{rate:.3f}")
            if not (held if name.startswith("null") else rate >= MIN_COMMUNITY_POWER[name]):
                short.append(f"communities in {name} {rate:.3f}")
    return short


def cell(scenario: str, fdr: float, power: float) -> str:
    return f"{100 * fdr:.0f}" + ("" if scenario.startswith("null") else f" ({100 * power:.0f})")


def show_others(binary: Path, scenarios: list[Path]) -> list[str]:
    """Prints the rates of the R peers and of the other methods, which have no targets."""
    compared = sorted(
        (s for s in scenarios if s.name in COMPARED_SCENARIOS), key=lambda s: COMPARED_SCENARIOS.index(s.name)
    )
    heading("Others: FDR in percent, and power", "Program or method", *(s.name for s in compared))
    scored = {(p["method"], p["scenario"]): (float(p["fdr"]), float(p["power"])) for p in peers()}
    for peer in dict.fromkeys(method for method, _ in scored):
        line(peer, *(cell(s.name, *scored[peer, s.name]) if (peer, s.name) in scored else "" for s in compared))
    for method in OTHER_METHODS:
        cells = []
        for scenario in compared:
            try:
                found = on_all_cores(partial(outcome, binary, method), sorted(scenario.iterdir())[:PEER_TABLES])
                cells.append(cell(scenario.name, fmean(o.false_share for o in found), fmean(o.power for o in found)))
            except RefusedError:
                cells.append("refused")
        line(f"`{method}`", *cells)
    return []
