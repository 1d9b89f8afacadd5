"""The stand-in for torch_npu. It needs `ascsim env`, so each test here starts a Python."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

BUILD = Path(os.environ["ASCSIM_BUILD"])
TESTS = Path(__file__).with_name("npu")

SUITE = """
import os

import torch

torch.ops.load_library(os.environ["EXTENSION"])


def test_clean():
    assert torch.ops.mine.dense_copy(torch.ones(8).npu()).sum().item() == 8


def test_race():
    torch.ops.mine.copy(torch.ones(8).npu(), torch.ones(8).npu(), 32, 32, False)


def test_vendor_operator():
    torch.ops.npu.npu_swiglu(torch.ones(8).npu())


def test_graph_engine():
    torch.ops.mine.by_graph_engine(torch.ones(8).npu())
"""


def shell(command, folder):
    script = f'eval "$("$0" env --chip 910b)" && {command}'
    result = subprocess.run(["bash", "-c", script, BUILD / "ascsim", sys.executable, TESTS], cwd=folder, text=True,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    print(result.stdout)
    return result


@pytest.fixture(scope="module", autouse=True)
def extension(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extension")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASCSIM_CACHE_DIR", os.environ.get("ASCSIM_CACHE_DIR", str(BUILD / "test-cache")))
        patch.setenv("EXTENSION", str(folder / "libmine.so"))
        package = BUILD / "share/ascsim/python-packages/torch_npu"
        assert shell(f'bisheng -shared -fPIC --npu-arch=dav-2201 --cce-auto-sync=off "$2/extension.asc" -o libmine.so '
                     f'-isystem "{sys.prefix}/include" -I "{package}/include" -L "{package}/lib" -ltorch_npu',
                     folder).returncode == 0
        yield


def test_the_device(tmp_path):
    assert shell('"$1" -B -m pytest -p no:ascsim -p no:cacheprovider --confcutdir "$2" "$2"', tmp_path).returncode == 0


def test_a_suite_fails_and_skips(tmp_path):
    (tmp_path / "test_suite.py").write_text(SUITE)
    result = shell('"$1" -B -m pytest -rfs', tmp_path)
    assert result.returncode == 1 and "1 failed, 1 passed, 2 skipped" in result.stdout
    for line in ("FAILED test_suite.py::test_race", "pipe-race at ", "not modelled: torch_npu.npu_swiglu",
                 "graph engine's operator Relu"):
        assert line in result.stdout


def test_pytorch_has_no_such_device_without_the_environment():
    program = "import sys, torch; sys.exit('torch_npu' in sys.modules or hasattr(torch, 'npu'))"
    environment = {name: value for name, value in os.environ.items() if name != "ASCEND_HOME_PATH"}
    assert subprocess.run([sys.executable, "-B", "-c", program], env=environment).returncode == 0
