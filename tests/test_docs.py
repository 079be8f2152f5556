"""The manual's examples run, its links lead somewhere, and its settings are the model's."""

import json
import re
from contextlib import chdir
from tempfile import TemporaryDirectory

import pytest
from spacy.util import load_config

from spacy_gtt.settings import DEFAULT_ENCODER, FACTORY, V2, V2_ENCODER, ModelConfig

from .samples import ROOT

EXAMPLE = re.compile(r"^```python\n(.*?)^```\n(?:\n```text\n(.*?)^```$)?", re.M | re.S)
FENCED = re.compile(r"^```.*?^```$", re.M | re.S)
RELATIVE_LINK = re.compile(r"\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]+))?\)")
SETTING_ROW = re.compile(r"^\| `(\w+)` \| (.+?) \| (.+?) \| (.+?) \| (.*?) ?\|$", re.M)


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def find(*patterns):
    paths = (path for pattern in patterns for path in sorted(ROOT.glob(pattern)))
    return [path.relative_to(ROOT).as_posix() for path in paths]


def anchors(page):
    """Name a page's headings as GitHub does."""
    headings = re.findall(r"^#+ (.+)$", FENCED.sub("", read(page)), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [page for page in find("README.md", "docs/guides/*.md") if "```python" in read(page)]
)
def test_examples_run_and_print_what_is_shown(page, hub, capsys):
    hub(DEFAULT_ENCODER)
    hub(V2_ENCODER)
    text, namespace = read(page), {"__name__": "__main__"}
    examples = list(EXAMPLE.finditer(text))
    assert len(examples) == text.count("```python")
    # pytest would keep its own folder, with the whole model that an example saves there.
    with TemporaryDirectory() as folder, chdir(folder):
        for example in examples:
            code, shown = example.groups()
            n_lines_before = text.count("\n", 0, example.start(1))
            capsys.readouterr()
            exec(compile("\n" * n_lines_before + code, ROOT / page, "exec"), namespace)
            if shown is not None:
                assert capsys.readouterr().out == shown, f"{page}, line {n_lines_before}"


@pytest.mark.parametrize("page", find("README.md", "docs/**/*.md", "data/*.md", "assets/README.md"))
def test_relative_links_resolve(page):
    broken = []
    for path, anchor in RELATIVE_LINK.findall(FENCED.sub("", read(page))):
        target = (ROOT / page).parent / path if path else ROOT / page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append((path, anchor))
    assert not broken


@pytest.mark.parametrize("group", ["reading", "learning", "decoding"])
def test_every_setting_is_described_with_its_values(group):
    paper = load_config(ROOT / "configs" / "paper.cfg")["components"][FACTORY]["model"]
    columns = [ModelConfig(given=given).recipe().settings[group] for given in ({}, V2, paper)]
    section = read("docs/training.md").partition(f"\n### {group}\n")[2].partition("\n#")[0]
    rows = SETTING_ROW.findall(section)
    assert {name: [*map(json.loads, values)] for name, *values, _ in rows} == {
        name: [column[name] for column in columns] for name in columns[0]
    }
    assert all(description.endswith(".") for *_, description in rows)
