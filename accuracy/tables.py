"""Results as tables, in Markdown that also reads well in a terminal."""

from statistics import mean, median

from rows import DURATION, PIPES
from scores import Result, absolute_errors, distinct_pairs, misordered_pairs


def _table(lines: list[list[str]], aligned: bool) -> str:
    widths = [max(3, *map(len, column)) if aligned else 0 for column in zip(*lines)]
    ruled = [lines[0], ["-" * max(width, 3) for width in widths], *lines[1:]]
    return "".join(f"| {' | '.join(map(str.ljust, line, widths))} |\n" for line in ruled)


def _time(microseconds: float) -> str:
    return f"{microseconds:.0f}" if microseconds >= 100 else f"{microseconds:.3g}"


def _pipe_cell(result: Result, pipe: str) -> str:
    measured = result.row.measured.get(pipe)
    return "" if measured is None else f"{_time(result.predicted[pipe])} / {_time(measured)}"


def row_table(results: list[Result], for_terminal: bool) -> str:
    """Times are in microseconds, and each pipe's cell is predicted / measured."""
    measured = [pipe for pipe in PIPES if any(pipe in result.row.measured for result in results)]
    lines = [["Row", "Predicted", "Measured", "Error", *measured, "Run at", "Kernel"]]
    for result in results:
        row = result.row
        totals = [_time(result.predicted[DURATION]), _time(row.measured[DURATION]), f"{result.error():+.1%}"]
        pipes = [_pipe_cell(result, pipe) for pipe in measured]
        lines.append([row.id, *totals, *pipes, row.scaling(), f"{row.chip}, {row.style}: {row.what}"])
    return _table([line[:-1] for line in lines] if for_terminal else lines, for_terminal)


def _summary_line(name: str, results: list[Result]) -> list[str]:
    errors = absolute_errors(results, DURATION)
    pairs = len(distinct_pairs(results))
    right = pairs - len(misordered_pairs(results))
    line = [name, str(len(results)), f"{mean(errors):.1%}", f"{median(errors):.1%}", f"{max(errors):.1%}"]
    line.append(f"{right} of {pairs} ({right / pairs:.0%})" if pairs else "")
    for pipe in PIPES:
        errors = absolute_errors(results, pipe)
        line.append(f"{mean(errors):.0%} in {len(errors)}" if errors else "")
    return line


def summary_table(groups: dict[str, list[Result]]) -> str:
    """Errors are absolute. Each pipe's cell is its mean error, in so many rows."""
    lines = [["Rows", "Count", "Mean error", "Median", "Worst", "Pairs in order", *PIPES]]
    for name, results in groups.items():
        simt = [result for result in results if result.row.style == "simt"]
        others = [result for result in results if result.row.style != "simt"]
        lines.append(_summary_line(name, results))
        if simt and others:
            lines += [_summary_line(f"{name}, SIMT", simt), _summary_line(f"{name}, others", others)]
    return _table(lines, aligned=True)


def misordered_text(results: list[Result]) -> str:
    pairs = [f"{fast.row.id} < {slow.row.id}" for fast, slow in misordered_pairs(results)]
    return f"Orders on silicon that the model misses: {', '.join(pairs) or 'none'}.\n"


def results_page(groups: dict[str, list[Result]]) -> str:
    page = "# Accuracy, row by row\n\n`./dev accuracy --write docs` writes this page. "
    page += "[Evidence](evidence.md#cycles) gives the method, the means and the credit.\n"
    for name, results in groups.items():
        page += f"\n## {name}\n\nTimes are in microseconds. A pipe's cell is predicted / measured.\n\n"
        page += f"{row_table(results, False)}\n{misordered_text(results)}"
    return page
