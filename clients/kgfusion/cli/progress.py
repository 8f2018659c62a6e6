"""A progress line, drawn only for a person who is watching."""

import shutil
import sys
import time

from kgfusion.cli.terminal import clipped, inert

REDRAW_SECONDS = 0.1
"""Looks continuous, and costs nothing."""

ERASE_LINE = "\r\x1b[K"


class ProgressLine:
    """One line of standard error, redrawn in place if that is a terminal."""

    def __init__(self) -> None:
        self._watched = sys.stderr.isatty()
        self._label = ""
        self._drawn_at = 0.0

    def draw(self, label: str, fraction: float = 0) -> None:
        now = time.monotonic()
        if not self._watched or (label == self._label and now - self._drawn_at < REDRAW_SECONDS):
            return
        self._label, self._drawn_at = label, now
        line = inert(f"{label} {fraction:.0%}" if fraction else f"{label}...")
        sys.stderr.write(ERASE_LINE + clipped(line, shutil.get_terminal_size().columns - 1))
        sys.stderr.flush()

    def erase(self) -> None:
        if self._label:
            self._label = ""
            sys.stderr.write(ERASE_LINE)
            sys.stderr.flush()
