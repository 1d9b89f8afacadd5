#!/usr/bin/env python3
"""Checks every #include against the table of folders in docs/architecture.md. Usage: check.py [ROOT]"""

import graphlib
import re
import sys
from pathlib import Path, PurePosixPath
from typing import Iterator

TABLE_HEAD = "| Folder | Job | May include |"
# Where an include is looked for, after the folder of its own file.
INCLUDE_ROOTS = ["", "sdk/kernel", "sdk/host", "sdk/toolkit/include"]
# These use the product as its users do, or are no part of it.
UNCHECKED = {"tests", "examples", "accuracy"}

Table = dict[str, list[str]]


def read_table(root: Path) -> Table:
    """A row names one folder, or with `/**` all under it."""
    rows = (root / "docs/architecture.md").read_text().split(TABLE_HEAD)[1].split("\n\n")[0].splitlines()[2:]
    cells = [row.split("|") for row in rows]
    return {row[1].strip(" `"): re.findall(r"`([^`]+)`", row[3]) for row in cells}


def row_of(file: PurePosixPath, table: Table) -> str | None:
    names = [str(file.parent)] + [f"{folder}/**" for folder in file.parents]
    return next((name for name in names if name in table), None)


def sources(root: Path) -> list[PurePosixPath]:
    tops = [top for top in root.iterdir() if top.name not in UNCHECKED and not top.name.startswith((".", "build"))]
    return sorted(PurePosixPath(file.relative_to(root)) for top in tops for kind in ("*.h", "*.cpp")
                  for file in top.rglob(kind))


def includes(root: Path, file: PurePosixPath) -> Iterator[PurePosixPath]:
    for name in re.findall(r'^\s*#\s*include\s*[<"]([^">]+)', (root / file).read_text(), re.MULTILINE):
        places = [root / folder / name for folder in [str(file.parent), *INCLUDE_ROOTS]]
        found = next((place.resolve() for place in places if place.is_file()), None)
        if found is not None:
            yield PurePosixPath(found.relative_to(root))


def faults(root: Path) -> Iterator[str]:
    table = read_table(root)
    allowed: dict[str, set[str]] = {}
    try:
        for row in graphlib.TopologicalSorter(table).static_order():
            allowed[row] = {row}.union(*(allowed[below] for below in table.get(row, [])))
    except graphlib.CycleError as cycle:
        yield "the table has a cycle: " + " < ".join(cycle.args[1])
        return

    used: dict[str, set[str | None]] = {}
    for file in sources(root):
        own = row_of(file, table)
        if own is None:
            yield f"{file}: its folder has no row"
            continue
        used.setdefault(own, set())
        for header in includes(root, file):
            used[own].add(row_of(header, table))
            if row_of(header, table) not in allowed[own]:
                yield f"{file}: {own} may not include {header}"

    for row, entries in table.items():
        if row not in used:
            yield f"the row of {row} has no source"
        else:
            yield from (f"{row} includes nothing of {entry}" for entry in entries if entry not in used[row])


def main() -> int:
    root = Path(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).parents[2]).resolve()
    found = list(faults(root))
    print("\n".join(found) or "every include is allowed")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
