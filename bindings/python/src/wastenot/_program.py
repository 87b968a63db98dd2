"""Finds the program, runs it, and turns its notes into warnings and errors."""

from __future__ import annotations

import csv
import dataclasses
import json
import os
import shutil
import subprocess
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np
from pandas.api.types import is_list_like, is_scalar

from ._story import Note, Story

__version__ = metadata.version("wastenot")


class WastenotError(ValueError):
    """The program refused the data or the arguments, or could not be run."""


class WastenotWarning(UserWarning):
    """Something changes the meaning of a result, or may make it mislead. left_out has the IDs of any samples lost."""

    def __init__(self, text: str, left_out: Iterable[str] = ()) -> None:
        super().__init__(text)
        self.left_out = list(left_out)


def find_program() -> str:
    """Returns the binary that came in this package's wheel, or else the one on the PATH."""
    package = metadata.distribution("wastenot")
    recorded = [Path(row[0]) for row in csv.reader((package.read_text("RECORD") or "").splitlines()) if row]
    places = [
        # "pip install --target" moves the scripts' folder beside the package, and leaves the record as it was.
        Path(str(package.locate_file(place)))
        for file in recorded
        if file.name in ("wastenot", "wastenot.exe")
        for place in (Path(file.parent.name, file.name), file)
    ]
    own = [str(place) for place in places if place.is_file()]
    program = own[0] if own else shutil.which("wastenot")
    cure = (
        f"Install the wheel of release {__version__} for your system, which carries it; or put it on the PATH, from "
        'that release\'s archive or with "go install ./cmd/wastenot" in its source, which puts it in ~/go/bin'
    )
    if program is None:
        raise WastenotError(f"the wastenot program is not on the PATH. {cure}")
    found = subprocess.run([program, "--version"], capture_output=True, text=True, check=False).stdout.strip()
    if found.partition("+")[0] != f"wastenot v{__version__}":
        raise WastenotError(f'{program} is "{found}", but this package has version {__version__}. {cure}')
    return program


def as_arguments(flags: Mapping[str, Any]) -> Iterator[str]:
    """True is the flag alone, a list repeats it, and an entry of a dict is KEY=A,B."""
    for name, value in flags.items():
        flag = "--" + name.replace("_", "-")
        if value is None or isinstance(value, bool | np.bool_):
            yield from [flag] if value else []
        elif isinstance(value, Mapping):
            for key, entry in value.items():
                items = (_quoted(item) if name in ("levels", "at") else _plain(name, item) for item in as_list(entry))
                yield f"{flag}={key}={','.join(items)}"
        else:
            yield from (f"{flag}={_plain(name, item)}" for item in as_list(value))


def as_list(value: Any) -> Iterable[Any]:
    return list(value) if is_list_like(value) and getattr(value, "ndim", 1) == 1 else [value]


def _plain(name: str, value: object) -> str:
    if isinstance(value, os.PathLike):
        return str(os.fspath(value))
    if not is_scalar(value):
        raise WastenotError(f"`{name}` cannot be a {type(value).__name__}")
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)  # depth=1e4 is a whole number


def _quoted(value: object) -> str:
    return '"' + str(value).replace('"', '""') + '"'


def run(command: list[str], scratch: str, quiet: bool) -> Story:
    """Runs the program, and passes on what it said."""
    notes = Path(scratch, "notes")
    notes.touch()
    environment = os.environ | {"WASTENOT_NOTES": str(notes), "WASTENOT_CALLER": "python"}
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, encoding="utf-8", env=environment
    ) as process:
        try:
            printed = process.communicate()[1]
        except BaseException:  # after an interrupt, the program removes its unfinished files
            process.terminate()
            process.wait()
            raise
    story = Story()
    for message in map(json.loads, notes.read_bytes().splitlines()):
        if message["kind"] == "error":
            raise WastenotError(message["text"])
        if message["kind"] == "story":
            story = dataclasses.replace(story, **message["story"])
        else:
            story.notes.append(Note(**message))
            _show(story.notes[-1], quiet)
    if process.returncode != 0:
        raise WastenotError(f"wastenot ended with status {process.returncode}\n{printed}".strip())
    if story.summary and not quiet:
        print(story.summary, file=sys.stderr)
    return story


def _show(note: Note, quiet: bool) -> None:
    if note.kind == "warning" or note.left_out:
        # The caller is behind run, Study.result, contextlib and the public function.
        warnings.warn(WastenotWarning(note.text, note.left_out), stacklevel=6)
    elif note.kind != "remark" or not quiet:
        print(note.text, file=sys.stderr)
