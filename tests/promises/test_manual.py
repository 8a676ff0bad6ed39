"""The manual names only commands, flags, settings and pages of its own that exist."""

import re
import shlex

import pytest
from markdown_it import MarkdownIt

from tests.promises import surface
from tests.support.deploying import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def tokens(page):
    parsed = MarkdownIt().enable("table").parse(page.read_text())
    return [*parsed, *(child for token in parsed for child in token.children or ())]


@each_page
def test_its_commands_and_flags_exist(page):
    known = set(surface.commands())
    code = "\n".join(token.content for token in tokens(page) if token.type in ("fence", "code_inline"))
    for line in re.findall(r"(?:^|[(|] ?|-- |exec web )(gpufleet [a-z][^#|)<\n]*)", code, re.MULTILINE):
        words = shlex.split(re.sub(r"[][]", "", line))
        command = " ".join(words[:2])
        if any(each.startswith(f"{command} ") and " -" not in each for each in known) and words[2:]:
            command += f" {words[2]}"
        assert {command, *(f"{command} {word}" for word in words if word.startswith("--"))} <= known, line


@each_page
def test_its_links_lead_somewhere(page):
    links = [token.attrs["href"] for token in tokens(page) if token.type == "link_open"]
    for link in (*links, *re.findall(r'<img src="([^"]+)"', page.read_text())):
        path, _, anchor = link.partition("#")
        if "://" not in link:
            target = page.parent / path if path else page
            assert target.exists(), link
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor else [""]
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], (
                link
            )


def test_every_setting_is_in_it():
    source = "".join(path.read_text() for path in (ROOT / "gpufleet/settings").glob("*.py"))
    names, manual = (
        set(re.findall(r'env\.\w+\(\s*"([A-Z_]+)"', source)),
        "".join(page.read_text() for page in PAGES),
    )
    assert len(names) > 40
    assert {name for name in names if f"{name}`" not in manual} == set()
