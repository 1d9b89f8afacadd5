"""Every number in a chip's profile says where it comes from."""

import re
import unittest
from pathlib import Path

PROFILES = [Path(__file__).parents[2] / "sim/chip" / name for name in ("timing_profile.cpp", "thread_profile.h")]
NUMBER = re.compile(r"(?<![\w.])\d")
MARK = re.compile(r" (\w+: )?(documented|measured|fitted|derived)\b")
STRUCT = re.compile(r"^struct .*?^};$", re.MULTILINE | re.DOTALL)


def unmarked(source):
    """The defaults in a struct's definition are no chip's."""
    lines = [line.partition("//") for line in STRUCT.sub("", source).splitlines()]
    return [code.strip() for code, _, comment in lines
            if (NUMBER.search(code) and not MARK.match(comment)) or "guess" in comment]


class Marks(unittest.TestCase):
    def test_a_number_needs_a_known_mark_on_its_line(self):
        for line in [".a = 3,", ".a = k950.ns(3),  // about right", "{1, 2},  // Add: not measured",
                     ".a = kB,  // guessed", ".a = 3,  // measured; the rest is a guess"]:
            self.assertEqual(len(unmarked(line)), 1, line)
        for line in [".a = 3,  // fitted", "{1, 2},  // Add: documented", ".l2 = k950.hz(),", "// 3 of them",
                     "struct A {\n  int b = 0;\n};"]:
            self.assertEqual(unmarked(line), [], line)

    def test_the_profiles_have_no_other(self):
        for path in PROFILES:
            self.assertEqual(unmarked(path.read_text()), [], path)


if __name__ == "__main__":
    unittest.main()
