"""What the scorers share: running the binary, and reading its tables."""

import csv
import io
import math
import os
import subprocess
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

HERE = Path(__file__).resolve().parent
LEVEL = 0.05

Row = dict[str, str]
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


class RefusedError(Exception):
    """The binary refused a table or a design."""


def rows(text: str) -> list[Row]:
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


def number(text: str) -> float:
    return math.nan if text in ("", "NA") else float(text)


def run(binary: Path, command: str, counts: Path, samples: Path, *flags: str) -> list[Row]:
    """Runs a command with the design that the sheet's columns imply, and returns the table that it prints."""
    columns = rows(samples.read_text())[0]
    call = [str(binary), command, str(counts), "--metadata", str(samples), "--threads", "1", *flags]
    call += ["--design", "batch + group" if "batch" in columns else "group", "--reference", "group=a"]
    call += ["--subject", "subject"] if "subject" in columns else []
    done = subprocess.run(call, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RefusedError(f"{' '.join(call)}\n{done.stderr.strip()}")
    return rows(done.stdout)


def on_all_cores(work: Callable[[Item], Outcome], items: Iterable[Item]) -> list[Outcome]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(work, items))


def heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    line(*columns)
    line(*["---"] * len(columns))


def line(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)
