#!/usr/bin/env python3
"""Reruns kernels whose times on silicon are published, and prints predicted against measured."""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from plot import error_plot
from predict import predict
from rows import AccuracyError, Row, read_rows
from scores import Result
from tables import misordered_text, results_page, row_table, summary_table

_FOLDER = Path(__file__).resolve().parent


def _parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev accuracy", description=__doc__)
    parser.add_argument("only", nargs="*", metavar="NAME", help="a sample or a row, * allowed (default: all)")
    parser.add_argument("--ascsim", type=Path, default=_FOLDER.parent / "build/ascsim", help="the command to measure")
    parser.add_argument("--set-aside", action="store_true", help="show the times of set-aside rows too")
    parser.add_argument("--whole", action="store_true", help="scale no row down; this takes hours for some")
    parser.add_argument("--write", type=Path, metavar="FOLDER", help="write accuracy-rows.md and accuracy.svg there")
    parser.add_argument("-j", type=int, default=1, metavar="N", help="rows to run at a time (default: 1)")
    options = parser.parse_args()
    if options.j < 1:
        parser.error("-j takes a number from 1")
    if options.write and (options.only or not options.write.is_dir()):
        parser.error("--write takes an existing folder, and all rows")
    return options


def _chosen(rows: list[Row], patterns: list[str]) -> list[Row]:
    def matches(row: Row, pattern: str) -> bool:
        return fnmatchcase(row.sample, pattern) or fnmatchcase(row.id, pattern)

    for pattern in patterns:
        if not any(matches(row, pattern) for row in rows):
            samples = ", ".join(sorted({row.sample for row in rows}))
            raise AccuracyError(f"no sample or row is called {pattern}; the samples are {samples}")
    return [row for row in rows if not patterns or any(matches(row, pattern) for pattern in patterns)]


def _results(rows: list[Row], options: argparse.Namespace) -> list[Result]:
    """Leaves out a row that fails, and says why."""

    def attempt(row: Row) -> Result | None:
        try:
            return Result(row, predict(options.ascsim, row))
        except AccuracyError as error:
            print(f"accuracy: {error}", file=sys.stderr)
            return None

    if options.whole:
        rows = [replace(row, divisors=(1,), shrinks_l2=False) for row in rows]
    with ThreadPoolExecutor(options.j) as pool:
        return [result for result in pool.map(attempt, rows) if result]


def main() -> int:
    options = _parse()
    try:
        rows = _chosen(read_rows(_FOLDER), options.only)
    except AccuracyError as error:
        print(f"accuracy: {error}", file=sys.stderr)
        return 2
    results = _results(rows, options)
    shown = [result for result in results if not result.row.set_aside or options.set_aside or options.write]
    if len(shown) < len(results):
        print(f"{len(results) - len(shown)} set-aside rows ran right; --set-aside shows their times.\n")
    names = {(False, True): "Set aside", (False, False): "Fitted",
             (True, True): "Cube unit, set aside", (True, False): "Cube unit, fitted"}
    groups = {name: [result for result in shown if (result.row.style == "cube", result.row.set_aside) == key]
              for key, name in names.items()}
    groups = {name: group for name, group in groups.items() if group}
    for name, group in groups.items():
        print(f"{name}: microseconds; each pipe is predicted / measured\n\n{row_table(group, True)}")
        print(misordered_text(group))
    if groups:
        print(summary_table(groups), end="")
    if len(results) < len(rows):
        print(f"accuracy: {len(rows) - len(results)} of {len(rows)} rows failed to run", file=sys.stderr)
        return 1
    if options.write:
        (options.write / "accuracy-rows.md").write_text(results_page(groups), encoding="utf-8")
        (options.write / "accuracy.svg").write_text(error_plot(results), encoding="utf-8")
    return 0


if __name__ == "__main__":
    sys.exit(main())
