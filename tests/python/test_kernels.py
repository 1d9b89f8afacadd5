import array
import pickle
import subprocess
import sys

import numpy as np
import pytest

import ascsim

TILING = dict(rank=3, extents=[dict(rows=4, width=0), dict(rows=0, width=-2**40)], pads=[[0, -5], [0, 0, 6]], low=7,
              high=-64, mode=1, scale=1.0)
SPELT = [3, 4, -2**40, -5, 6, 7, -64, 1, 0x3F800000]


def codes_of(call, *arguments):
    with pytest.raises(ascsim.HazardError) as raised:
        call(*arguments)
    return {finding.code for finding in raised.value.run.findings}


def test_a_launch_gives_values_and_cycles(kernels):
    x = np.arange(100, dtype=np.float32)
    y = ascsim.empty_like(x)
    run = kernels.copy_bytes[1](x, count=400, to=y)
    assert y.tolist() == list(range(100))
    assert run.findings == []
    assert 0 < run.cycles < kernels.copy_bytes[1](np.zeros(4096, np.uint8), np.zeros(4096, np.uint8), 4096).cycles
    assert "copy_bytes" in repr(run) and "PASSED" in str(run)


def test_each_block_runs(kernels):
    out = np.zeros((3, 64), np.int64)
    kernels.block_numbers[3](out)
    assert out[:, 0].tolist() == [3, 3, 3]


def test_a_race_raises_each_time_and_leaves_no_trace(kernels, source):
    x, y = np.ones(64, np.uint8), np.zeros(64, np.uint8)
    for _ in range(2):
        with pytest.raises(ascsim.HazardError, match=r"error\[pipe-race\]") as raised:
            kernels.racy_copy[1](x, y, 64)
        [finding] = raised.value.run.findings
        assert source.read_text().splitlines()[finding.line - 1].endswith("// the race")
        assert finding.details["fix"]["sync"] == "MTE2_MTE3"
    assert pickle.loads(pickle.dumps(raised.value)).run.findings[0].line == finding.line
    assert kernels.copy_bytes[1](x, y, 64).findings == []


def test_settings_belong_to_their_module(kernels, source):
    x = np.zeros(1, np.float32)
    assert ascsim.load(source, chip="910b", auto_sync=True).reads_early[1](x).findings == []
    assert codes_of(kernels.reads_early[1], x) == {"pipe-race"}
    assert codes_of(ascsim.load(source, chip="910b", werror=True).waits_first[1]) == {"flag-misuse"}
    with pytest.warns(ascsim.HazardWarning, match="flag-misuse"):
        kernels.waits_first[1]()


def test_what_is_not_modelled_is_named(kernels):
    with pytest.raises(ascsim.NotModelled, match="DataSyncBarrier") as raised:
        kernels.unmodelled[1]()
    assert raised.value.reason == "unsupported"
    with pytest.raises(ascsim.NotModelled, match="key"):
        kernels.by_key.launcher(1, tiling_key=3)(np.zeros(1, np.int32), bytes(8))


def test_scalars_take_their_parameters_types(kernels):
    floats, integers = ascsim.empty(3, "float32"), ascsim.empty(4, "int64")
    # Just above a tie between two bfloat16 values, which a rounding to float32 would make one.
    kernels.scalars[1](floats, integers, 0.1, 1 + 2**-8 + 2**-40, np.float32(3), np.int64(-128), 2**64 - 1, True, None)
    assert floats.tolist() == [float(np.float16(0.1)), 1 + 2**-7, 3]
    assert integers.tolist() == [-128, 2**63 - 1, 1, 1]


@pytest.mark.parametrize("name", ["struct_by_value", "struct_by_pointer", "struct_as_bytes"])
def test_a_dict_fills_a_struct(kernels, name):
    out = ascsim.empty(9, np.int64)
    kernels[name][1](out, dict(reversed(TILING.items())))
    assert out.tolist() == SPELT


def test_structs_with_the_same_fields_are_told_apart_by_name(kernels):
    out, fields = np.zeros(1, np.int32), dict(first=1, second=2)
    with pytest.raises(TypeError, match="`tiling` could be any of .*`Wide`"):
        kernels.by_key.launcher(1, tiling_key=1)(out, fields)
    for key, name, expected in [(1, "Narrow", 2), (2, "Wide", -2)]:
        kernels.by_key.launcher(1, tiling_key=key)(out, ascsim.Struct(name, fields))
        assert out[0] == expected


def test_a_struct_may_hold_tensors_and_any_buffer_is_one(kernels):
    target = array.array("B", [0, 0, 0])
    kernels.tensors_in_struct[1]({"count": 3, "from": b"abc", "to": target})
    assert target.tobytes() == b"abc"


def test_a_workspace_is_bounded(kernels):
    out = ascsim.empty((), np.int32)
    kernels.through_workspace[1](out, ascsim.Workspace(64))
    assert out == 7
    assert codes_of(kernels.through_workspace[1], out, ascsim.Workspace(16)) == {"out-of-bounds"}


def test_an_instance_of_a_template_has_its_own_types(kernels):
    x = np.arange(8, dtype=np.float16)
    y = ascsim.empty_like(x)
    kernels["copy_of<half>"][1](x, y, 8)
    assert y.tolist() == list(range(8))
    with pytest.raises(TypeError, match="`to` .* takes float16, not float32"):
        kernels["copy_of<half>"][1](x, x.astype(np.float32), 8)
    with pytest.raises(TypeError, match="name an instance"):
        kernels.copy_of[1](x, y, 8)


def test_a_tiling_key_chooses_an_instance(tmp_path, capsys):
    (tmp_path / "keyed.cpp").write_text("""#include "kernel_operator.h"
        #include "ascendc/host_api/tiling/template_argument.h"
        ASCENDC_TPL_ARGS_DECL(Keyed, ASCENDC_TPL_BOOL_DECL(fast, 0, 1));
        ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_BOOL_SEL(fast, 0, 1)));
        template <bool fast> __global__ __aicore__ void keyed() { AscendC::printf("<%d>", fast); }""")
    keyed = ascsim.load(tmp_path / "keyed.cpp", chip="910b", tiling_key=1).keyed
    keyed[1]()
    keyed.launcher(1, tiling_key=0)()
    assert capsys.readouterr().out == "<1><0>"


@pytest.mark.parametrize("name,arguments,error,message", [
    ("copy_bytes", lambda x: (x, x), TypeError, r"copy_bytes\(from, to, count\) is given no `count`"),
    ("copy_bytes", lambda x: (x, x, 1, 2), TypeError, r"copy_bytes\(from, to, count\) takes 3 arguments"),
    ("copy_bytes", lambda x: (x, [1], 1), TypeError, "`to` .* takes a tensor, not list"),
    ("copy_bytes", lambda x: (x, x, 1.5), TypeError, "`count` is `uint32_t`, which takes an integer, not float"),
    ("copy_bytes", lambda x: (x, x, -1), OverflowError, "`count` .* holds 0 to 4294967295"),
    ("copy_bytes", lambda x: (x.astype(">i8"), x, 1), TypeError, "`from` has the dtype >i8"),
    ("copy_bytes", lambda x: (x + 1, bytes(8), 8), ValueError, "`to`, which is read-only"),
    ("add_one", lambda x: (x, x, 1, 1), TypeError, "`from` .* takes int32, not int64"),
    ("struct_by_value", lambda x: (x, {**TILING, "rnak": 1}), TypeError, "no field `rnak`; did you mean `rank`"),
    ("struct_as_bytes", lambda x: (x, dict(rank=1, mode=0, low=0, high=0)), TypeError, "given no `extents`, `pads`"),
    ("struct_as_bytes", lambda x: (x, dict(size=1)), TypeError, "`tiling` points to bytes, .* `size`"),
    ("struct_by_pointer", lambda x: (x, {**TILING, "low": 8}), OverflowError, "`tiling.low` .* holds 0 to 7"),
    ("struct_by_value", lambda x: (x, {**TILING, "pads": [[0] * 4]}), ValueError, r"`tiling.pads\[0\]` .* 4 elements"),
])
def test_a_wrong_argument_is_named(kernels, name, arguments, error, message):
    with pytest.raises(error, match=message):
        kernels[name][1](*arguments(np.zeros(9, np.int64)))


def test_other_mistakes_are_named(kernels, source, tmp_path):
    with pytest.raises(AttributeError, match="did you mean `copy_bytes`"):
        kernels.copy_byte
    with pytest.raises(ValueError, match="`blocks`"):
        kernels.hangs[0]
    with pytest.raises(ascsim.InputError, match="310p"):
        ascsim.load(source, chip="310p")
    (tmp_path / "bad.cpp").write_text("int x = misspelt;")
    with pytest.raises(ascsim.InputError, match="misspelt"):
        ascsim.load(tmp_path / "bad.cpp", chip="910b")


def test_views_keep_their_aliasing(kernels):
    x = np.zeros(8, np.int32)
    kernels.add_one[1](x[:-1], x[1:], 7, 1)
    assert x.tolist() == list(range(8))
    kernels.add_one[1](x, x, 8, 1)
    assert x.tolist() == list(range(1, 9))
    kernels.add_one[1](x[::-2], x[::-2], 4, -2)
    assert x.tolist() == [1, 3, 3, 5, 5, 7, 7, 9]


def test_a_view_ends_with_its_last_element(kernels):
    x = np.zeros(1024, np.int32)
    assert codes_of(kernels.add_one[1], x[512:], x[:64], 100, 1) == {"out-of-bounds"}
    assert codes_of(kernels.add_one[1], x, x[:0], 1, 1) == {"out-of-bounds"}
    assert not x[64:].any()


def test_bytes_stay_undefined_until_a_kernel_or_python_writes_them(kernels):
    data, middle = np.arange(64, dtype=np.float16), ascsim.empty(64, np.float16)
    out = np.zeros_like(data)
    kernels.copy_bytes[1](data, middle, 2 * 33)
    kernels.copy_bytes[1](middle, out, 2 * 33)
    assert codes_of(kernels.copy_bytes[1], middle, out, 2 * 34) == {"uninitialised"}
    middle[33:63] = 5
    kernels.copy_bytes[1](middle, out, 2 * 63)
    assert out[:63].tolist() == [*range(33), *[5] * 30]
    assert codes_of(kernels.copy_bytes[1], middle[63:], out, 2) == {"uninitialised"}


def test_a_kernel_prints_through_python(kernels, capsys):
    kernels.says[1](41)
    assert "the number is 41" in capsys.readouterr().out


def test_a_run_makes_its_timelines_later(kernels, tmp_path):
    x = np.ones(64, np.uint8)
    with pytest.raises(ascsim.HazardError) as raised:
        kernels.racy_copy[1](x, x.copy(), 64)
    run = raised.value.run
    page = run.html(tmp_path / "run.html")
    assert "pipe-race" in page and (tmp_path / "run.html").read_text("utf-8") == page
    assert "DataCopyPad" in run.vcd(tmp_path / "run.vcd").read_text()
    assert run._repr_html_().startswith("<iframe")
    assert kernels.copy_bytes[1](x, x.copy(), 64).findings == []


def test_a_timeline_has_the_inputs_as_they_were(kernels):
    index, out = np.zeros(1, np.int32), np.zeros(1, np.int32)
    fresh = ascsim.empty_like(index)
    with pytest.raises(ascsim.HazardError) as raised:
        kernels.copy_bytes[1](fresh, out, 4)
    fresh[:] = 0
    assert raised.value.run.findings[0].message in raised.value.run.html()


def test_a_binary_brings_its_chip(source, tmp_path):
    subprocess.check_call([sys.executable, "-m", "ascsim", "cc", source, "--chip", "910b", "-o", tmp_path / "k.ask"])
    out = ascsim.empty(9, np.int64)
    assert ascsim.load(tmp_path / "k.ask").struct_by_value[1](out, TILING).report["chip"] == "910b"
    assert out.tolist() == SPELT


def test_an_output_that_is_never_written_is_reported(kernels):
    x = np.arange(8, dtype=np.int32)
    with pytest.raises(ascsim.HazardError, match="writes no byte of output `to`"):
        kernels.add_one[1](x, ascsim.empty_like(x), 0, 1)
    assert kernels.add_one[1](x, x.copy(), 0, 1).findings == []


def test_beside_one_that_is_written_it_may_be_unused(kernels):
    floats, integers = ascsim.empty(3, "float32"), ascsim.empty(4, "int64")
    with pytest.warns(ascsim.HazardWarning, match="writes no byte of output `optional`"):
        kernels.scalars[1](floats, integers, 1, 1, 1, 1, 1, True, ascsim.empty(4, "uint8"))
