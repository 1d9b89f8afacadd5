"""Reads the published measurements, and how to reproduce each, from samples/*.toml."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FORMAT = 1
DURATION = "duration"
PIPES = ("S", "V", "MTE2", "MTE3", "M", "MTE1", "FIX")
STYLES = ("tensor", "register", "scalar", "simt", "cube")
L2_BYTES = {"910b": 192 << 20, "950": 128 << 20}

# Microseconds, by DURATION or pipe.
Times = dict[str, float]

_REQUIRED = {"id", "chip", "style", "what", "program", "measured"}
_OPTIONAL = {"defines", "arguments", "options", "divisors", "shrinks", "shrinks_l2", "expected_findings"}


class AccuracyError(Exception):
    """The suite's data, or a run, is at fault."""


@dataclass(frozen=True)
class Row:
    id: str
    sample: str
    set_aside: bool
    chip: str
    style: str
    what: str
    program: Path  # its last launch is the one compared, and it returns non-zero for a wrong result
    measured: Times
    defines: tuple[str, ...]
    arguments: str  # of the program; {divisor} stands for how many times smaller than published the run is
    options: str  # of `ascsim run`
    divisors: tuple[int, ...]  # (1,) for a row that runs whole, or two from which the whole is extrapolated
    shrinks: str  # what the divisor divides
    shrinks_l2: bool  # L2 is divided too, so the same share of the data fits
    expected_findings: tuple[str, ...]  # hazards that the published kernel has too

    def scaling(self) -> str:
        if self.divisors == (1,):
            return "whole"
        fractions = " and ".join(f"1/{divisor}" for divisor in self.divisors)
        return f"{fractions} of {self.shrinks}" + (" and of L2" if self.shrinks_l2 else "")


def _read(path: Path) -> dict[str, Any]:
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8"))
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise AccuracyError(f"{path}: {error}") from error
    if content.get("format") != FORMAT:
        raise AccuracyError(f"{path}: its format is {content.get('format')}, and only {FORMAT} is known")
    return content


def _row_from(fields: dict[str, Any], path: Path, split: dict[str, Any]) -> Row:
    where = f"{path}: row {fields.get('id', 'without an id')}"
    if missing := _REQUIRED - fields.keys():
        raise AccuracyError(f"{where} lacks {', '.join(sorted(missing))}")
    if unknown := (fields.keys() - _REQUIRED - _OPTIONAL) | (fields["measured"].keys() - {DURATION, *PIPES}):
        raise AccuracyError(f"{where} has the unknown key {', '.join(sorted(unknown))}")
    if fields["chip"] not in L2_BYTES or fields["style"] not in STYLES:
        raise AccuracyError(f"{where} must have a chip of {', '.join(L2_BYTES)} and a style of {', '.join(STYLES)}")
    if DURATION not in fields["measured"]:
        raise AccuracyError(f"{where} has no measured duration")
    divisors = tuple(fields.get("divisors", [1]))
    if divisors != (1,) and (len(set(divisors)) != 2 or "shrinks" not in fields):
        raise AccuracyError(f"{where} is scaled, so it needs two different divisors and what it shrinks")
    return Row(
        id=fields["id"],
        sample=path.stem,
        set_aside=path.stem in split["set_aside"] or fields["id"] in split.get("set_aside_rows", []),
        chip=fields["chip"],
        style=fields["style"],
        what=fields["what"],
        program=path.parent / fields["program"],
        measured=fields["measured"],
        defines=tuple(fields.get("defines", [])),
        arguments=fields.get("arguments", ""),
        options=fields.get("options", ""),
        divisors=divisors,
        shrinks=fields.get("shrinks", ""),
        shrinks_l2=fields.get("shrinks_l2", False) and divisors != (1,),
        expected_findings=tuple(fields.get("expected_findings", [])),
    )


def read_rows(folder: Path) -> list[Row]:
    """Each file is named after a sample. Its [defaults] hold what its [[row]]s leave out."""
    split = _read(folder / "split.toml")
    rows: list[Row] = []
    for path in sorted((folder / "samples").glob("*.toml")):
        if (path.stem in split["fitted"]) == (path.stem in split["set_aside"]):
            raise AccuracyError(f"{path}: split.toml must list {path.stem} as either fitted or set aside")
        sample = _read(path)
        if "credit" not in sample:
            raise AccuracyError(f"{path} lacks credit for its measurements")
        defaults = sample.get("defaults", {})
        rows += [_row_from(defaults | fields, path, split) for fields in sample["row"]]
    return rows
