"""Results, and what the program said about them."""

from __future__ import annotations

import html
from dataclasses import dataclass, field
from typing import ClassVar

import pandas as pd


@dataclass(frozen=True)
class Note:
    """A message of the program. Its kind is "remark", "caveat" (it changes what a result means) or "warning"."""

    kind: str
    text: str
    left_out: list[str] = field(default_factory=list)  # the IDs of any samples lost


@dataclass(repr=False)
class Story:
    """How a result came about, in the program's words. A part that does not apply is empty."""

    summary: str = ""
    methods: str = ""  # a paragraph for a paper, and its references
    baseline: str = ""  # what the fold changes are measured against
    distance: str = ""  # between the samples, for community
    fdr: float = 0.05  # the q-value below which the summary calls a hit
    ranks: list[str] = field(default_factory=list)  # of the taxonomy, from the highest down
    labels: dict[str, str] = field(default_factory=dict)  # what the summary calls a hit, if not by its ID
    notes: list[Note] = field(default_factory=list)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)  # further results, by name

    def __repr__(self) -> str:
        warned = "".join(f"Warning: {note.text}\n\n" for note in self.notes if note.kind == "warning")
        return warned + self.summary


class Result(pd.DataFrame):  # type: ignore[misc]  # pandas has no type hints of its own
    """A command's table, which prints as its summary. What is derived from it is a plain DataFrame."""

    _metadata: ClassVar[list[str]] = ["story", "_described"]
    story: Story

    @classmethod
    def of(cls, table: pd.DataFrame, story: Story) -> Result:
        result = cls(table)
        result.story, result._described = story, (result.index, result.columns)
        return result

    def _summary(self) -> str | None:
        """There is none once rows or columns were changed in place."""
        rows, columns = getattr(self, "_described", (None, None))
        if not (self.index.equals(rows) and self.columns.equals(columns)):
            return None
        size = f"{len(self.index)} rows and {len(self.columns)} columns"
        return f"{self.story}\n\nA DataFrame of {size}: see .head(). Its .story has the methods and notes."

    def __repr__(self) -> str:
        return self._summary() or str(super().__repr__())

    def _repr_html_(self) -> str:
        summary = self._summary()
        heading = f'<pre style="white-space: pre-wrap">{html.escape(summary)}</pre>' if summary else ""
        return heading + str(super()._repr_html_() or "")


class Tables(dict[str, pd.DataFrame]):
    """A command's tables by name, which print as their summary."""

    story: Story

    def __repr__(self) -> str:
        return f"{self.story}\n\nA dict of the tables {', '.join(self)}. Its .story has the methods and notes."
