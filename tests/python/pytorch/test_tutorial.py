"""Builds the wheel, and follows the tutorial with it: each `sh` block is run, and the `text` block after it is read."""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[3]


def test_the_tutorial_runs_from_the_wheel(tmp_path):
    prefix, folder = tmp_path / "prefix", tmp_path / "my kernel"
    for component in ([], ["--component", "bundle"]):
        subprocess.run(["cmake", "--install", os.environ["ASCSIM_BUILD"], "--prefix", prefix, *component], check=True)
    subprocess.run(["/usr/bin/python3", ROOT / "python/build_wheel.py", prefix, folder], check=True)
    prefix.rename(tmp_path / "gone")

    blocks = re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / "docs/python-tutorial.md").read_text(), re.M | re.S)
    script, expected = "", []
    for kind, text in blocks:
        if kind == "sh":
            script += text
        elif kind == "text":
            expected += [line for line in text.splitlines() if line != "..."]
        else:  # a file, whose first line names it
            script += f"cat > {text.split()[1]} <<'END'\n{text}END\n"
    script += "ldd .venv/lib/*/site-packages/ascsim/simulator/lib/libascsim.so"
    environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTEST_ADDOPTS")}
    environment.update(PATH=f"{Path(sys.executable).parent}:{os.environ['PATH']}", PIP_NO_INDEX="1", COLUMNS="120")
    output = subprocess.run(["bash", "-c", script], cwd=folder, env=environment, text=True, stdout=subprocess.PIPE,
                            stderr=subprocess.STDOUT).stdout
    print(output)

    rest = output
    for line in expected:
        found = re.search(".*".join(map(re.escape, line.split("..."))), rest)
        assert found, line
        rest = rest[found.end():]
    assert re.search(r"libsystemc\S* => .*my kernel/", rest)
