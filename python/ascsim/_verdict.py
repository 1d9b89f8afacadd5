"""Turns a launch's report into Python's errors and warnings, and tells the pytest plugin of it."""

from __future__ import annotations

import warnings
from typing import Any, Callable

from ._errors import Error, HazardError, HazardWarning, NotModelled
from ._run import Run

__tracebackhide__ = True  # pytest then shows the caller's line

# The plugin sets these. It prints findings itself.
label: str | None = None
listener: Callable[[Run, Error | None], None] | None = None

_warned: dict[Any, int] = {}


def error_of(run: Run) -> Error | None:
    report = run.report
    if report["verdict"] == "failed":
        return HazardError(str(run).rstrip(), run)
    if stop := report.get("stop"):
        return NotModelled(stop["message"], stop["reason"], run)
    if report["launches"] and report["unchecked"]:
        return NotModelled("; ".join(report["unchecked"]), "unchecked", run)
    return None


def announce(run: Run, error: Error | None) -> Run:
    if listener is not None:
        listener(run, error)
    if error is not None:
        raise error
    for finding in run.findings if listener is None else []:
        if finding.severity == "warning":
            warnings.warn_explicit(f"{finding.code}: {finding.message}", HazardWarning, finding.file, finding.line,
                                   registry=_warned)
    return run
