#!/usr/bin/env python3
"""Makes a wheel of an installation that carries its libraries. Usage: build_wheel.py PREFIX OUTPUT_FOLDER"""

import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PACKAGES = "share/ascsim/python-packages"


def needed_glibc(prefix: Path) -> tuple[int, int]:
    binaries = [prefix / "bin/ascsim", *(prefix / "lib").rglob("*.so*")]
    versions = subprocess.check_output(["readelf", "--version-info", "--wide", *binaries], text=True)
    return max((int(major), int(minor)) for major, minor in re.findall(r"Name: GLIBC_(\d+)\.(\d+)", versions))


def build_wheel(prefix: Path, output: Path, root: Path) -> None:
    # The installation goes inside the package, where the package looks for it.
    shutil.copytree(prefix / PACKAGES / "ascsim", root / "ascsim", ignore=shutil.ignore_patterns("__pycache__"))
    simulator = shutil.copytree(prefix, root / "ascsim/simulator", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.rmtree(simulator / PACKAGES / "ascsim")
    [metadata] = (simulator / PACKAGES).glob("ascsim-*.dist-info")
    metadata = metadata.rename(root / metadata.name)
    tag = "py3-none-manylinux_{}_{}_{}".format(*needed_glibc(prefix), platform.machine())
    (metadata / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: ascsim\nRoot-Is-Purelib: false\nTag: {tag}\n")
    output.mkdir(parents=True, exist_ok=True)
    subprocess.run([sys.executable, "-m", "wheel", "pack", root, "--dest-dir", output], check=True)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        build_wheel(Path(sys.argv[1]), Path(sys.argv[2]), Path(scratch))
