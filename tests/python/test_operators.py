import numpy as np
import pytest

import ascsim


@pytest.fixture(scope="module")
def scaled_add(project):
    return ascsim.operator(project / "math/scaled_add", chip="910b")


def test_an_operator_runs_through_its_tiling(scaled_add, tmp_path):
    x = np.arange(1024, dtype=np.float32).reshape(32, 32)
    assert (scaled_add(x, x.T, alpha=2**-20) == 2**-20 * x + x.T).all()
    z = np.zeros_like(x)
    run = scaled_add.run(x, y=x, outputs=[z.T])
    assert (z.T == x + x).all()
    assert run.report["launches"][0]["blocks"] == 4
    assert "Muls" in run.vcd(tmp_path / "run.vcd").read_text()


def test_the_race_of_one_tiling_key_is_raised(scaled_add):
    x = np.ones(300, np.float32)
    with pytest.raises(ascsim.HazardError, match="V_MTE3"):
        scaled_add(x, x)


@pytest.mark.parametrize("arguments,error,message", [
    (lambda x: dict(x=x), TypeError, r"ScaledAdd\(x, y, alpha\) is given no `y`"),
    (lambda x: dict(x=x, y=x, beta=1), TypeError, "no parameter `beta`"),
    (lambda x: dict(x=x, y=x, alpha="2"), TypeError, "`alpha` takes float, not str"),
    (lambda x: dict(x=x.astype(np.int8), y=x), TypeError, "`x` takes float16 or float32, not int8"),
    (lambda x: dict(x=x, y=x.astype(np.float16)), TypeError, "`y` takes float32 with the dtypes before it"),
    (lambda x: dict(x=x, y=x[:5]), ascsim.InputError, "x and y must have one shape"),
])
def test_a_wrong_call_is_named(scaled_add, arguments, error, message):
    with pytest.raises(error, match=message):
        scaled_add(**arguments(np.ones(256, np.float32)))


def test_lists_in_place_outputs_and_shapes_that_the_kernel_writes(project):
    tally = ascsim.operator(project / "index/tally")
    total = np.array([100], np.int32)
    parts = [np.array([1, -2, 3], np.int32), np.array([-4, 5], np.int32)]
    with pytest.raises(ascsim.InputError, match=r"with outputs=\[...\]"):
        tally(parts, total)
    updated, steps, positives = tally(parts, total, outputs=[total, ascsim.empty(1, "int32"), ascsim.empty(5, "int32")])
    assert updated is total
    assert (total.tolist(), steps.tolist(), positives.tolist()) == ([103], [6], [1, 3, 5])
