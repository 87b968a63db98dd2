"""Real studies with their own labels: do the hits of one part hold up in the other (Pelto et al. 2025)?"""

from functools import partial
from pathlib import Path
from statistics import fmean, geometric_mean
from typing import NamedTuple

from common import HERE, LEVEL, heading, line, number, on_all_cores, rows, run

STUDIES = sorted((HERE / "labels" / "studies").iterdir())
MAX_REVERSED = 0.03
MAX_WRONG_BIOLOGY, MIN_RIGHT_BIOLOGY = 0.05, 0.9
# Added to each count before ratios are taken, so that a study with one or two hits cannot decide.
CUSHION = 5
# By kind of study: each peer to match, and the least ratio of confirmed hits.
MARKS = {
    "microbiome": {"Wilcoxon": 1.0, "rarefy+Wilcoxon": 1.0, "log-linear": 1.0, "LinDA": 1.0},
    "RNA-seq": {"limma-voom": 0.9},
}


class Call(NamedTuple):
    hit: bool
    sign: int
    clear: bool  # the interval excludes zero


class Tally(NamedTuple):
    hits: float
    reversed: float
    confirmed: float
    unclear: float


def kind(study: str) -> str:
    return "RNA-seq" if study.startswith("yeast") else "microbiome"


def calls(binary: Path, study: Path, *flags: str) -> dict[str, Call]:
    found = {}
    for r in run(binary, "diff", study / "counts.tsv.gz", study / "samples.tsv", *flags):
        change, clear = number(r["log2_fold_change"]), number(r["ci_low"]) > 0 or number(r["ci_high"]) < 0
        found[r["feature"]] = Call(number(r["q_value"]) < LEVEL, (change > 0) - (change < 0), clear)
    return found


def replicate(binary: Path, study: Path, split: str) -> Tally:
    find, confirm = (calls(binary, study, "--where", f"{split}={role}") for role in ("find", "confirm"))
    hits = {feature: call for feature, call in find.items() if call.hit}
    agreement = [call.sign * confirm[feature].sign for feature, call in hits.items()]
    return Tally(len(hits), agreement.count(-1), sum(agreement), sum(not call.clear for call in hits.values()))


def biology(binary: Path, study: Path) -> tuple[int, int]:
    found, known = calls(binary, study), rows((study / "known.tsv").read_text())
    verdicts = [found[r["feature"]].sign * int(r["direction"]) for r in known if found[r["feature"]].hit]
    return verdicts.count(1), verdicts.count(-1)


def judge_halves(binary: Path) -> list[str]:
    peers = rows((HERE / "labels" / "peers.tsv").read_text())
    short: list[str] = []
    ours: dict[str, Tally] = {}
    heading("Real labels", "Study", "Hits", "Reversed", "Confirmed", "Most confirmed by a peer", "Known biology")
    for study in STUDIES:
        splits = [name for name in rows((study / "samples.tsv").read_text())[0] if name.startswith("split")]
        tallies = on_all_cores(partial(replicate, binary, study), splits)
        tally = ours[study.name] = Tally(*map(fmean, zip(*tallies, strict=True)))
        rivals = [p for p in peers if p["study"] == study.name and p["method"] in MARKS[kind(study.name)]]
        best, known = max(rivals, key=lambda p: float(p["confirmed"])), ""
        if (study / "known.tsv").exists():
            right, wrong = biology(binary, study)
            known = f"{right} right, {wrong} wrong"
            mark = max(int(p["right"]) for p in rivals if p["method"] in ("Wilcoxon", "log-linear"))
            if wrong > max(1, MAX_WRONG_BIOLOGY * (right + wrong)) or right < MIN_RIGHT_BIOLOGY * mark:
                short.append(f"{study.name} {known}")
        line(study.name, *(f"{n:.1f}" for n in tally[:3]), f"{best['confirmed']} {best['method']}", known)

    microbiome = [t for name, t in ours.items() if kind(name) == "microbiome"]
    reversed_share = sum(t.reversed for t in microbiome) / max(1, sum(t.hits for t in microbiome))
    print(f"\nMicrobiome hits reversed: {reversed_share:.1%}.")
    short += [f"{reversed_share:.1%} reversed"] * (reversed_share > MAX_REVERSED)
    short += ["hits whose interval holds zero"] * any(t.unclear for t in ours.values())
    for of_kind, marks in MARKS.items():
        for method, least in marks.items():
            ratio = geometric_mean(
                (max(ours[p["study"]].confirmed, 0) + CUSHION) / (float(p["confirmed"]) + CUSHION)
                for p in peers
                if p["method"] == method and kind(p["study"]) == of_kind
            )
            print(f"Confirmed {of_kind} hits: {ratio:.2f} times {method}'s.")
            short += [f"confirmed hits {ratio:.2f}x {method}'s"] * (ratio < least)
    return short
