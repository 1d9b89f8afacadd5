"""Every link of the manual leads somewhere, and so does every page that a source names."""

import re
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FENCED_CODE = re.compile(r"^ *```.*?^ *```", re.MULTILINE | re.DOTALL)
INLINE_CODE = re.compile(r"`[^`\n]*`")
HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)
LINK = re.compile(r"\]\((?!\w+:)([^)\s]+)\)")
NAMED_PAGE = re.compile(rb"\bdocs/[\w-]+\.md(?:#[\w-]+)?")


def prose_of(page):
    return FENCED_CODE.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page):
    """As GitHub makes them. A repeated heading has only its first anchor here, since the others shift with edits."""
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in HEADING.findall(prose_of(page))}


def links_of(page):
    return LINK.findall(INLINE_CODE.sub("", prose_of(page)))


def resolves(link, origin):
    path, _, anchor = link.partition("#")
    target = origin.parent / path if path else origin
    return target.exists() and (not anchor or anchor in anchors_of(target))


def broken_links(page):
    return [link for link in links_of(page) if not resolves(link, page)]


def project_files():
    """Without build folders, and without what releases stored, which is kept byte for byte."""
    tops = [top for top in ROOT.iterdir() if not top.name.startswith(("build", ".git", ".mypy", "ascsim-out"))]
    files = [file for top in tops for file in (top, *top.rglob("*")) if file.is_file()]
    return [file for file in files if not file.is_relative_to(ROOT / "tests/released")]


class Links(unittest.TestCase):
    maxDiff = None

    def test_a_missing_file_or_heading_is_found(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "b.md").write_text("## The `--fix` flag's use\n```sh\n# comment\n```\n")
        (folder / "a.md").write_text("# Top\n[1](b.md#the---fix-flags-use) [2](#top) [3](https://example.org)\n"
                                     "`f[0](x)` [4](c.md) [`5`](b.md#comment) ![6](#bottom)\n")
        self.assertEqual(broken_links(folder / "a.md"), ["c.md", "b.md#comment", "#bottom"])

    def test_the_pages_have_no_broken_link(self):
        pages = [file for file in project_files() if file.suffix == ".md"]
        self.assertIn(ROOT / "README.md", pages)
        self.assertEqual([f"{page.relative_to(ROOT)}: {link}" for page in pages for link in broken_links(page)], [])

    def test_the_sources_name_no_missing_page(self):
        named = [(file, name.decode()) for file in project_files() for name in NAMED_PAGE.findall(file.read_bytes())]
        self.assertTrue(named)
        self.assertEqual([f"{file.relative_to(ROOT)}: {name}" for file, name in named
                          if not resolves(name, ROOT / "README.md")], [])

    def test_the_pages_on_internals_name_no_missing_source(self):
        text = "".join(prose_of(ROOT / "docs" / f"{page}.md") for page in ("architecture", "contributing", "timing"))
        tops = "|".join(re.escape(top.parent.name) for top in ROOT.glob("*/CMakeLists.txt"))
        paths = re.findall(rf"`((?:{tops})/[a-z0-9_./]*)`", text)
        self.assertIn("sim/core/instruction.h", paths)
        self.assertEqual([path for path in paths if not (ROOT / path).exists()], [])

    def test_the_readme_lists_every_page(self):
        listed = {ROOT / link.partition("#")[0] for link in links_of(ROOT / "README.md")}
        # A page with no heading only says where its text has moved.
        self.assertEqual([page.name for page in ROOT.glob("docs/*.md") if anchors_of(page) and page not in listed], [])


if __name__ == "__main__":
    unittest.main()
