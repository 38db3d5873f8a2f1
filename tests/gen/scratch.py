"""Runs the generator and the importers on a folder of tables that a test may change."""

import contextlib
import io
import shutil
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from tests.cmd.commands import ROOT


def run_main(main, *arguments):
    """Return the exit status, and all that was printed."""
    output = io.StringIO()
    with mock.patch("sys.argv", ["gen", *map(str, arguments)]):
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
            return main(), output.getvalue()


class ScratchTest(unittest.TestCase):
    """`events` starts with the real families and modifiers, and no model."""

    maxDiff = None

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.events = self.folder / "events"
        for name in "families", "syntax":
            shutil.copytree(ROOT / "events" / name, self.events / name)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="")
        return path
