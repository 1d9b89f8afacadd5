import json
import os
import subprocess
import sys

import pytest

TESTS = """
import threading
import unittest

import numpy as np
import pytest

import ascsim

kernels = ascsim.load({source!r}, chip="910b")
x = np.ones(256, np.uint8)


def race(size=64):
    kernels.racy_copy[1](x, x.copy(), size)


def test_clean():
    kernels.copy_bytes[1](x, x.copy(), 64)


@pytest.mark.parametrize("size", [32, 64, 96])
def test_race(size):
    race(size)


@pytest.mark.parametrize("turn", [1, 2])
def test_unmodelled(turn):
    kernels.unmodelled[1]()


def test_expected():
    with pytest.raises(ascsim.HazardError):
        kernels.hangs[1]()


@pytest.mark.xfail(raises=ascsim.HazardError)
def test_known():
    kernels.hangs[1]()


class TestOlder(unittest.TestCase):
    def test_unmodelled(self):
        kernels.unmodelled[1]()
"""


@pytest.fixture
def suite(pytester, source):
    pytester.makepyfile(test_suite=TESTS.format(source=str(source)))
    return pytester


def run_under_exec(suite, options, *arguments):
    return suite.run(sys.executable, "-m", "ascsim", "exec", *options, "--", sys.executable, "-m", "pytest", *arguments)


def text_of(result):
    return "\n".join(result.outlines + result.errlines)


@pytest.mark.parametrize("way", ["alone", "xdist", "exec"])
def test_findings_fail_their_tests_and_are_printed_once(suite, way):
    outputs = {"sarif": "out.sarif", "html": "out.html"}
    options = [f"--{'' if way == 'exec' else 'ascsim-'}{name}={file}" for name, file in outputs.items()]
    if way == "exec":
        result = run_under_exec(suite, options)
    else:
        result = suite.runpytest_subprocess(*options, *(["-n2"] if way == "xdist" else []))
    result.assert_outcomes(passed=2, failed=3, skipped=3, xfailed=1)
    assert result.ret == 1
    text = text_of(result)
    assert text.count("error[pipe-race]") == 1 and "error[deadlock]" not in text
    result.stdout.fnmatch_lines(["E *HazardError: pipe-race at *kernels.asc:*"])
    result.stdout.fnmatch_lines(["3 tests skipped: *DataSyncBarrier*"])
    [run] = json.loads((suite.path / "out.sarif").read_text())["runs"]
    assert [each["ruleId"] for each in run["results"]] == ["pipe-race"]
    assert "test_race[96]" in (suite.path / "out.html").read_text()


def test_skipped_and_expected_tests_leave_a_suite_passing(suite):
    result = suite.runpytest_subprocess("-k", "not race")
    result.assert_outcomes(passed=2, skipped=3, xfailed=1)
    assert result.ret == 0
    assert suite.runpytest_subprocess("-k", "unmodelled").ret == 1


def test_a_baseline_covers_new_shapes(suite):
    suite.runpytest_subprocess("--ascsim-baseline=known.json", "--ascsim-update-baselines", "-k", "race and 32")
    result = suite.runpytest_subprocess("--ascsim-baseline=known.json", "-k", "race", "-n2")
    result.assert_outcomes(passed=3)
    assert result.ret == 0


def test_a_finding_that_other_code_swallows_still_fails(suite):
    suite.makepyfile(fallback="""
        def attempt(call):
            try:
                call()
            except Exception:
                pass
    """, test_more="""
        import threading
        import ascsim, fallback, pytest, test_suite

        def test_fallback():
            fallback.attempt(test_suite.race)

        def test_thread():
            thread = threading.Thread(target=test_suite.race)
            thread.start()
            thread.join()

        def test_limit():
            raise ascsim.NotModelled("it took too long", "timeout")
    """, test_module="""
        import test_suite
        test_suite.kernels.unmodelled[1]()
    """)
    suite.runpytest_subprocess("test_more.py", "test_module.py").assert_outcomes(failed=3, skipped=1)


def test_launches_in_the_tests_own_process_count(suite, source):
    suite.makepyfile(test_own=f"""
        import pytest
        from ascsim._installation import LIBRARY
        from ascsim._library import Library, Refusal

        library = Library(str(LIBRARY))
        library.configure(dict(chip="910b"))
        module, _ = library.load(dict(source={str(source)!r}))

        def launch(name, *values):
            try:
                library.launch(module, name, values, blocks=1, tiling_key=0, dynamic_ub_bytes=-1, workspace=0)
            except Refusal:
                pass  # as in an extension, which has no status to look at

        def test_hang():
            launch("hangs")

        def test_unmodelled():
            launch("unmodelled")
            assert False

        def test_clean():
            launch("says", bytes(4))
    """)
    result = suite.runpytest_subprocess("test_own.py")
    result.assert_outcomes(passed=1, failed=1, skipped=1)
    assert text_of(result).count("error[deadlock]") == 1


def test_the_summary_says_what_was_reached(pytester, project):
    pytester.makepyfile(f"""
        import ascsim, numpy

        def test_whole_tiles():
            x = numpy.ones(512, "float32")
            ascsim.operator({str(project / "math/scaled_add")!r}, chip="910b")(x, x)
    """)
    result = pytester.runpytest_subprocess()
    assert result.ret == 0
    result.stdout.fnmatch_lines(["*scaled_add.cpp on 910b: 1 launch ran 1 of 2 tiling keys and 6 of 7 sync lines"])


def test_options_are_refused_where_they_would_do_nothing(suite):
    assert "give --sarif=a.sarif to that" in text_of(run_under_exec(suite, [], "--ascsim-sarif=a.sarif"))
    result = suite.runpytest_subprocess("--ascsim-suppressions=missing.txt")
    assert result.ret == pytest.ExitCode.USAGE_ERROR and "missing.txt" in text_of(result)


def test_a_project_that_launches_nothing_sees_no_difference(tmp_path):
    (tmp_path / "test_other.py").write_text("import sys\ndef test_it(): assert 'numpy' not in sys.modules")
    result = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True,
                            env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"})
    assert (result.returncode, result.stderr) == (0, "")
    assert "ascsim" not in result.stdout
