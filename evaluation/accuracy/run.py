#!/usr/bin/env python3
"""Prints the figures of the accuracy page, and exits with status 1 if a target is missed. It needs Go and Rscript."""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

import planted
from common import HERE
from halves import judge_halves
from sizes import judge_sizes

REPOSITORY = HERE.parent.parent
PARTS = ("trial", "labels", "sizes", "communities", "others", "designs")
QUICK_PARTS, QUICK_SCENARIOS = ("trial", "sizes"), ("null-depth", "balanced", "bloom", "paired")


def judge_designs() -> list[str]:
    print("\n## Every design\n", flush=True)
    failed = subprocess.run(["go", "run", "./evaluation/validation"], cwd=REPOSITORY, check=False).returncode
    return ["simulated designs"] * bool(failed)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all, which takes half an hour")
    parser.add_argument("--quick", action="store_true", help="only the sizes, and 40 tables of four scenarios")
    parser.add_argument("--binary", type=Path, help="score this build, and not the source")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}: choose from {', '.join(PARTS)}")

    with tempfile.TemporaryDirectory() as scratch:
        binary = args.binary or Path(scratch, "wastenot.exe")
        if not args.binary:
            subprocess.run(["go", "build", "-o", binary, "./cmd/wastenot"], cwd=REPOSITORY, check=True)

        @cache
        def scenarios() -> list[Path]:
            made = planted.make_tables(Path(scratch, "tables"), 1, planted.PEER_TABLES if args.quick else 200)
            return [s for s in made if not args.quick or s.name in QUICK_SCENARIOS]

        judges: dict[str, Callable[[], list[str]]] = {
            "trial": lambda: planted.judge_default(binary, scenarios()),
            "labels": lambda: judge_halves(binary),
            "sizes": lambda: judge_sizes(binary),
            "communities": lambda: planted.judge_communities(binary, scenarios()),
            "others": lambda: planted.show_others(binary, scenarios()),
            "designs": judge_designs,
        }
        short = [missed for part in args.parts or (QUICK_PARTS if args.quick else PARTS) for missed in judges[part]()]
    print("\nshort: " + "; ".join(short) if short else "\nevery target holds")
    return 1 if short else 0


if __name__ == "__main__":
    sys.exit(main())
