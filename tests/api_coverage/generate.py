#!/usr/bin/env python3
"""Writes docs/api-coverage.md from the headers that kernels include. With --check, fails if the page is out of date."""
import argparse
import difflib
import json
import os
import re
import subprocess
import sys
import tempfile
import textwrap
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs/api-coverage.md"
ENTRY_HEADERS = ["c_api/asc_simd.h", "ascsim/dialect/matmul.h", "ascsim/simt/cooperative_groups.h",
                 "acl/acl.h", "tikicpulib.h", "tiling/tiling_api.h"]
CHIP = re.compile(r"\.npu_arch = (\d+),\s*\.cce_aicore = (\d+),")

# The first folder that holds a source decides its family.
FAMILIES = {
    "High-level API": ["sdk/kernel/ascsim/high_level", "sdk/kernel/ascsim/matmul", "sim/isa/high_level"],
    "Register API (950)": ["sdk/kernel/ascsim/reg", "sim/reg"],
    "SIMT API (950)": ["sdk/kernel/ascsim/simt", "sim/simt"],
    "C API": ["sdk/kernel/ascsim/c_api"],
    "Tensor API and dialect": ["sdk/kernel", "sim"],
    "Host API": ["sdk/host", "run"],
}
ORDER = ["Tensor API and dialect", "Register API (950)", "SIMT API (950)", "High-level API", "C API", "Host API"]

INTRODUCTION = """\
# API coverage

Every name that ascsim's headers give to kernels and programs. `./dev api-coverage` writes this page from the code, and
a test fails when the two differ. Names are in `AscendC` or global, and `MicroAPI` is another name for `Reg`.
`clock` keeps the C library's declaration, and gives a kernel its core's cycles.

| A call is | Then |
|---|---|
| Modelled | It runs. An element type or a form that the chip lacks is a `bad-argument` finding. |
| Refused | It compiles, and a run that reaches it stops with its name and exit code 3. `…` is a call or a value. |
| Not listed | It does not compile. A library of the cube unit gives exit code 3, and any other name 2. |

[API](api.md) says how the calls behave, and [evidence](evidence.md#outside-code) how much public code compiles."""

KINDS = {"function", "prototype", "class", "struct", "enum", "typedef", "variable", "macro", "name", "alias"}
TEMPLATE_HEAD = re.compile(r"\btemplate <")
BRACKET = re.compile(r"[<>()]")
REFUSAL = re.compile(r'\b(?:unsupported\(\s*(?:fmt::format\(\s*)?|kUnmodelled\w*<[^=;]*> =\s*)((?:"[^"]*"\s*)+)')
REFUSES_AT_ONCE = re.compile(r"\{\s*(::)?(ascsim::)?abi::unsupported\([^;]*;\s*\}")


@dataclass(frozen=True)
class Declaration:
    scope: str
    name: str
    header: str
    bases: str
    refuses: bool


def family_of(path: str) -> str:
    return next(family for family, folders in FAMILIES.items() if any(path.startswith(f + "/") for f in folders))


def preprocess(chip_macros: list[str]) -> str:
    command = [os.environ.get("ASCSIM_CLANG") or "clang++", "-E", "-dD", "-w", "-std=c++17", "-x", "c++", *chip_macros]
    source = "".join(f"#include <{header}>\n" for header in ENTRY_HEADERS)
    return subprocess.run([*command, "-Isdk/kernel", "-Isdk/host", "-"], input=source, cwd=ROOT, check=True,
                          text=True, stdout=subprocess.PIPE).stdout


def own_lines(text: str) -> list[tuple[str, str]]:
    """Each line that comes from our headers, after the path of its header."""
    lines = []
    header = ""
    for line in text.splitlines():
        if marker := re.match(r'# \d+ "(.*)"', line):
            header = marker[1]
        elif header.startswith("sdk/"):
            lines.append((header, line))
    return lines


def without_template_heads(text: str) -> str:
    """ctags loses a function whose template parameters it takes for a comparison. Line ends stay."""
    kept = []
    position = 0
    while head := TEMPLATE_HEAD.search(text, position):
        angles = parentheses = 0
        for mark in BRACKET.finditer(text, head.start()):
            parentheses += {"(": 1, ")": -1}.get(mark[0], 0)
            angles += {"<": 1, ">": -1}.get(mark[0], 0) if parentheses == 0 else 0
            if angles == 0:
                break
        kept += [text[position:head.start()], "\n" * text.count("\n", head.start(), mark.end())]
        position = mark.end()
    return "".join(kept) + text[position:]


def split_using_lists(text: str) -> str:
    """ctags sees only the last name of `using a, b;`."""
    return re.sub(r"\busing [\w:,\s]+;", lambda names: names[0].replace(",", "; using"), text)


def declarations_in(lines: list[tuple[str, str]]) -> list[Declaration]:
    with tempfile.NamedTemporaryFile("w", suffix=".h") as source:
        source.write(split_using_lists(without_template_heads("".join(line + "\n" for _, line in lines))))
        source.flush()
        command = ["ctags", "--options=NONE", "--quiet", "--language-force=c++", "--kinds-c++=+pNA", "--fields=+nKaei",
                   "--output-format=json", "-f", "-", source.name]
        tags = subprocess.run(command, check=True, text=True, capture_output=True).stdout
    found = []
    for tag in map(json.loads, tags.splitlines()):
        if tag.get("kind") not in KINDS or tag.get("access", "public") != "public":
            continue
        # Of a class, only the vendor's methods: ours are in lower case.
        in_class = tag.get("scopeKind") in ("class", "struct") and tag["kind"] in ("function", "prototype")
        if not (tag["name"][0].isupper() if in_class else tag.get("scopeKind", "namespace") == "namespace"):
            continue
        text = " ".join(line for _, line in lines[tag["line"] - 1:tag.get("end", tag["line"])])
        refuses = tag["kind"] in ("function", "macro") and refuses_at_once(tag["name"], text)
        found.append(Declaration(tag.get("scope", ""), tag["name"], lines[tag["line"] - 1][0],
                                 tag.get("inherits") or "", refuses))
    return found


def refuses_at_once(name: str, text: str) -> bool:
    # A macro may have put other functions on the same line.
    bodies = [text.find("{", use.end()) for use in re.finditer(rf"\b{re.escape(name)}\(", text)]
    return bool(bodies) and all(body >= 0 and REFUSES_AT_ONCE.match(text, body) for body in bodies)


def with_inherited_members(declarations: list[Declaration]) -> list[Declaration]:
    """Members of our own base classes count as those of the vendor's class that derives from one."""
    inherited = []
    for derived in declarations:
        scope = f"{derived.scope}::{derived.name}"
        inherited += [Declaration(scope, member.name, derived.header, "", member.refuses) for member in declarations
                      if derived.bases.startswith("ascsim::") and member.scope == derived.bases
                      and not member.scope.endswith("::" + member.name)]
    return declarations + inherited


def public_name(declaration: Declaration) -> str | None:
    name = f"{declaration.scope}::{declaration.name}".removeprefix("::")
    if re.search(r"(?i)ascsim|(^|::)(operator\b|~|__anon|detail\b)", name):
        return None
    # A constructor speaks for its class.
    return re.sub(r"\b(\w+)::\1$", r"\1", name.removeprefix("AscendC::"))


def refusals_by_family(lines: list[tuple[str, str]]) -> dict[str, set[str]]:
    texts: dict[str, str] = defaultdict(str)
    for header, line in lines:
        if not line.startswith("#define ASCSIM"):
            texts[header] += line + "\n"
    for source in [*ROOT.glob("sim/**/*.cpp"), *ROOT.glob("sim/**/*.h"), *ROOT.glob("run/acl/*.cpp")]:
        texts[source.relative_to(ROOT).as_posix()] = source.read_text(encoding="utf-8")
    refusals: dict[str, set[str]] = defaultdict(set)
    for path, text in texts.items():
        for literals in REFUSAL.findall(text):
            refusals[family_of(path)].add(re.sub(r"\{[^}]*\}", "…", "".join(re.findall(r'"([^"]*)"', literals))))
    return refusals


def summary_of(header: str) -> str:
    """The first sentence of the header's opening comment."""
    comment = re.match(r"(//.*\n)*", (ROOT / header).read_text(encoding="utf-8"))
    text = " ".join(comment[0].replace("//", " ").split()) if comment else ""
    return re.split(r"(?<=\.) ", text)[0] or header.rsplit("/", 1)[-1]


def name_list(names: set[str]) -> str:
    return " ".join(f"`{name}`" for name in sorted(names, key=lambda name: (name.lower(), name)))


def render() -> str:
    chips = [own_lines(preprocess([f"-D__NPU_ARCH__={arch}", f"-D__CCE_AICORE__={core}"]))
             for arch, core in CHIP.findall((ROOT / "sim/chip/chip.cpp").read_text(encoding="utf-8"))]
    modelled: dict[str, set[str]] = defaultdict(set)
    refused = refusals_by_family([line for lines in chips for line in lines])
    declarations = [each for lines in chips for each in with_inherited_members(declarations_in(lines))]
    named = [(name, each) for each in declarations if (name := public_name(each))]
    refused_classes = {name for name, each in named if each.refuses and each.scope.endswith("::" + each.name)}
    for name, each in named:
        if not each.refuses and name.split("::")[0] not in refused_classes:
            modelled[each.header].add(name)
    sections = [INTRODUCTION]
    for family in ORDER:
        sections.append(f"## {family}\n\n### Modelled")
        for header in sorted(header for header in modelled if family_of(header) == family):
            sections.append(textwrap.fill(f"{summary_of(header)} {name_list(modelled[header])}", 120,
                                          initial_indent="- ", subsequent_indent="  ", break_long_words=False))
        if refused[family]:
            sections.append("### Refused\n\n" + "\n".join(f"- `{what}`" for what in sorted(refused[family])))
    return "\n\n".join(sections) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    page = render()
    if not check:
        PAGE.write_text(page, encoding="utf-8")
        return 0
    difference = list(difflib.unified_diff(PAGE.read_text(encoding="utf-8").splitlines(), page.splitlines(), n=0))
    if difference:
        print(*difference[2:], f"{PAGE.name} is out of date: run ./dev api-coverage", sep="\n", file=sys.stderr)
    return 1 if difference else 0


if __name__ == "__main__":
    sys.exit(main())
