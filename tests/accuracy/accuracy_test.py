"""The arithmetic of the accuracy command, its data, and one row from end to end."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import rows
from plot import error_plot
from predict import extrapolate
from scores import Result, absolute_errors, distinct_pairs, misordered_pairs

FOLDER = Path(rows.__file__).parent
ROWS = rows.read_rows(FOLDER)


def result(name, measured, predicted, **fields):
    return Result(replace(ROWS[0], id=name, measured={"duration": measured}, **fields), {"duration": predicted})


def command(*words, ascsim=os.environ["ASCSIM"]):
    return subprocess.run([sys.executable, "-B", FOLDER / "run.py", "--ascsim", ascsim, *words],
                          capture_output=True, text=True)


class Arithmetic(unittest.TestCase):
    def test_a_fixed_cost_is_extrapolated_once(self):
        self.assertAlmostEqual(extrapolate({8: {"t": 3 + 80 / 8}, 4: {"t": 3 + 80 / 4}})["t"], 83)

    def test_errors_are_relative_to_the_measurement(self):
        self.assertEqual(absolute_errors([result("a", 100, 50), result("b", 100, 125)], "duration"), [0.5, 0.25])

    def test_pairs_are_of_one_sample_and_chip_and_over_a_tenth_apart(self):
        fast = result("fast", 100, 7)
        for other, pairs in [(result("b", 109, 8), 0), (result("b", 111, 8), 1),
                             (result("b", 200, 8, chip="other"), 0), (result("b", 200, 8, sample="other"), 0)]:
            self.assertEqual(len(distinct_pairs([other, fast])), pairs)

    def test_a_tie_is_a_wrong_order(self):
        for predicted, wrong in [(6, 1), (7, 1), (8, 0)]:
            self.assertEqual(len(misordered_pairs([result("a", 100, 7), result("b", 200, predicted)])), wrong)

    def test_the_plot_puts_a_slower_prediction_higher(self):
        plot = ElementTree.fromstring(error_plot([result("a<", 1, 0.5), result("b", 1000, 1500)]))
        dots = {dot[0].text: (float(dot.get("cx")), float(dot.get("cy"))) for dot in plot if dot.get("cx")}
        self.assertLess(dots["a<: -50.0%"][0], dots["b: +50.0%"][0])
        self.assertGreater(dots["a<: -50.0%"][1], dots["b: +50.0%"][1])


class Data(unittest.TestCase):
    def test_rows_are_distinct_and_have_their_programs(self):
        self.assertEqual(len({row.id for row in ROWS}), len(ROWS))
        self.assertEqual([row.id for row in ROWS if not row.program.exists()], [])

    def test_a_bad_sample_is_refused_by_name(self):
        good = (FOLDER / "samples/trait.toml").read_text()
        for name, text, cause in [("trait", good.replace("style", "stile"), "lacks style"),
                                  ("trait", good.replace("MTE2", "MTE9"), "unknown key MTE9"),
                                  ("trait", good.replace("format = 1", "format = 2"), "format is 2"),
                                  ("trait", good + "divisors = [4]\n", "two different divisors"),
                                  ("unlisted", good, "must list unlisted")]:
            with tempfile.TemporaryDirectory() as folder:
                shutil.copy(FOLDER / "split.toml", folder)
                Path(folder, "samples").mkdir()
                Path(folder, "samples", name + ".toml").write_text(text)
                self.assertRaisesRegex(rows.AccuracyError, cause, rows.read_rows, Path(folder))


class Command(unittest.TestCase):
    def test_a_row_is_printed_with_its_measurement(self):
        done = command("950-div64-1")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertRegex(done.stdout, r"950-div64-1 +\| [\d.]+ +\| 58\.2 .*\| whole")

    def test_an_unknown_name_and_a_failed_run_are_errors(self):
        unknown = command("nothing")
        self.assertEqual(unknown.returncode, 2)
        self.assertIn("no sample or row is called nothing", unknown.stderr)
        failed = command("trait", ascsim="false")
        self.assertEqual(failed.returncode, 1)
        self.assertIn("2 of 2 rows failed", failed.stderr)


if __name__ == "__main__":
    unittest.main()
