"""Find the taxa or genes that differ between groups, and test whether whole communities differ.

diff, community, check, screen, transform, convert and report run the wastenot command of their name. plot_volcano,
plot_feature and plot_ordination draw with matplotlib.

A result prints as its summary. Its .story has that summary, the methods text, the baseline, every note, and any
further tables.

The program's warnings, and samples that it left out, are a WastenotWarning, whose left_out has those samples' IDs.
Anything else that changes the meaning of a result is printed to standard error. A refusal is a WastenotError.
"""

from ._commands import check, community, convert, diff, report, screen, transform
from ._plots import plot_feature, plot_ordination, plot_volcano
from ._program import WastenotError, WastenotWarning, __version__
from ._story import Note, Result, Story, Tables

__all__ = [
    "Note",
    "Result",
    "Story",
    "Tables",
    "WastenotError",
    "WastenotWarning",
    "__version__",
    "check",
    "community",
    "convert",
    "diff",
    "plot_feature",
    "plot_ordination",
    "plot_volcano",
    "report",
    "screen",
    "transform",
]
