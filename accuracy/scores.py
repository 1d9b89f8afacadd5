"""How far predictions lie from measurements."""

from dataclasses import dataclass
from itertools import combinations

from rows import DURATION, Row, Times

# Two variants count as different where silicon puts them this far apart.
_DISTINCT_RATIO = 1.1
# A pipe that is busy for less of the duration than this has no bearing on it, and its ratio is noise.
_LEAST_PIPE_SHARE = 0.01


@dataclass(frozen=True)
class Result:
    row: Row
    predicted: Times

    def error(self, key: str = DURATION) -> float:
        return self.predicted[key] / self.row.measured[key] - 1


def absolute_errors(results: list[Result], key: str) -> list[float]:
    return [
        abs(result.error(key))
        for result in results
        if result.row.measured.get(key, 0) >= _LEAST_PIPE_SHARE * result.row.measured[DURATION]
    ]


def distinct_pairs(results: list[Result]) -> list[tuple[Result, Result]]:
    """Variants of one sample on one chip that differ on silicon, the faster first."""
    by_time = sorted(results, key=lambda result: result.row.measured[DURATION])
    return [
        (fast, slow)
        for fast, slow in combinations(by_time, 2)
        if (fast.row.sample, fast.row.chip) == (slow.row.sample, slow.row.chip)
        and slow.row.measured[DURATION] > _DISTINCT_RATIO * fast.row.measured[DURATION]
    ]


def misordered_pairs(results: list[Result]) -> list[tuple[Result, Result]]:
    pairs = distinct_pairs(results)
    return [(fast, slow) for fast, slow in pairs if fast.predicted[DURATION] >= slow.predicted[DURATION]]
