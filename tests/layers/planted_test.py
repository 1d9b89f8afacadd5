#!/usr/bin/env python3
"""Plants each kind of fault in a copy of the sources, and expects check.py to name it."""

import shutil
import tempfile
import unittest
from pathlib import Path

import check

ROOT = Path(__file__).resolve().parents[2]


class Planted(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        for file in [*check.sources(ROOT), "docs/architecture.md"]:
            (self.root / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / file, self.root / file)

    def edit_table(self, old, new):
        page = self.root / "docs/architecture.md"
        page.write_text(page.read_text().replace(old, new, 1))

    def test_an_include_that_goes_up(self):
        (self.root / "sim/memory/planted.cpp").write_text('#include "sim/device.h"\n#include "../../base/text.h"\n')
        self.assertEqual(list(check.faults(self.root)),
                         ["sim/memory/planted.cpp: sim/memory may not include sim/device.h",
                          "sim/memory/planted.cpp: sim/memory may not include base/text.h"])

    def test_a_folder_with_no_row(self):
        (self.root / "sim/planted").mkdir()
        (self.root / "sim/planted/a.h").write_text("")
        self.assertEqual(list(check.faults(self.root)), ["sim/planted/a.h: its folder has no row"])

    def test_a_cycle(self):
        self.edit_table("error types | nothing |", "error types | `driver` |")
        self.assertRegex(" ".join(check.faults(self.root)), "^the table has a cycle: .*driver")

    def test_a_row_that_nothing_uses(self):
        self.edit_table("| `base` |", "| `gone` | A job | nothing |\n| `base` |")
        self.assertEqual(list(check.faults(self.root)), ["the row of gone has no source"])


if __name__ == "__main__":
    unittest.main()
