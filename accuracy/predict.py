"""Runs a row under ascsim."""

import json
import shlex
import subprocess
from pathlib import Path

from rows import DURATION, L2_BYTES, AccuracyError, Row, Times

_TIMEOUT_SECONDS = 900


def _command(ascsim: Path, row: Row, divisor: int) -> list[str]:
    command = [str(ascsim), "run", str(row.program), "--chip", row.chip, "--json", "-"]
    command += ["--timeout", str(_TIMEOUT_SECONDS), *shlex.split(row.options)]
    command += [f"-D{define.format(divisor=divisor)}" for define in row.defines]
    if row.shrinks_l2:
        command += ["--l2-size", str(L2_BYTES[row.chip] // divisor)]
    return [*command, "--", *shlex.split(row.arguments.format(divisor=divisor))]


def _run(ascsim: Path, row: Row, divisor: int) -> Times:
    command = _command(ascsim, row, divisor)
    try:
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    except OSError as error:
        raise AccuracyError(f"cannot run {ascsim}: {error.strerror}") from error
    failure = AccuracyError(f"{row.id}: `{shlex.join(command)}` exits with {done.returncode}:\n{done.stderr}")
    if done.returncode not in (0, 1) or not done.stdout:
        raise failure
    report = json.loads(done.stdout)
    errors = {finding["code"] for finding in report["findings"] if finding["severity"] == "error"}
    launches = report["launches"]
    if report["program_exit"] != 0 or errors - set(row.expected_findings) or not launches:
        raise failure
    pipes = launches[-1]["pipes"]
    # Of the pipes that both kinds of core have, a mixed kernel's published times are those of one kind.
    pipes |= {pipe: busy for pipe, busy in launches[-1].get("cube_pipes", {}).items() if pipe in ("S", "MTE2")}
    pipes |= {pipe: busy for pipe, busy in launches[-1].get("vector_pipes", {}).items() if pipe == "MTE3"}
    return {DURATION: launches[-1]["time_us"]} | {pipe: busy["busy_us"] for pipe, busy in pipes.items()}


def extrapolate(runs: dict[int, Times]) -> Times:
    """The times at full size, on the line through two runs by their divisors. Fixed costs thus count once."""
    (size_a, a), (size_b, b) = ((1 / divisor, times) for divisor, times in runs.items())
    return {key: a[key] + (b[key] - a[key]) * (1 - size_a) / (size_b - size_a) for key in a}


def predict(ascsim: Path, row: Row) -> Times:
    if row.divisors == (1,):
        return _run(ascsim, row, 1)
    return extrapolate({divisor: _run(ascsim, row, divisor) for divisor in row.divisors})
