"""The manual describes the product as it is: its links, commands, menus, paths and examples are real."""

import re
import shlex
import shutil
from functools import cache
from pathlib import Path
from urllib.parse import urldefrag

import pytest
from markdown_it import MarkdownIt

from corrected_talks import MishearingEngine, said_in_talk, write_project
from talkcue_app.cli.parser import COMMANDS, parse_arguments
from talkcue_app.ui.manual import heading_anchor
from talkcue_resources import sample_talk

CHECKOUT = Path(__file__).parents[1]
MANUAL = CHECKOUT / "docs"
MANUAL_PAGES = sorted(MANUAL.rglob("*.md"))
PAGES = [CHECKOUT / "README.md", CHECKOUT / "CHANGELOG.md", *MANUAL_PAGES]


@cache
def tokens_of(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text("utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def links_of(page):
    """Return the file and the anchor of each link and picture that stays on this computer."""
    addresses = [token.attrGet("href") or token.attrGet("src") for token in tokens_of(page)]
    local = [urldefrag(address) for address in addresses if address and "://" not in address]
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in local]


def anchors_of(page):
    tokens = tokens_of(page)
    return {heading_anchor(tokens[at + 1].content) for at, t in enumerate(tokens) if t.type == "heading_open"}


def code_blocks(page, language):
    return [token.content for token in tokens_of(page) if token.type == "fence" and token.info == language]


def code_spans(page):
    return [token.content for token in tokens_of(page) if token.type == "code_inline"]


def test_every_link_leads_to_a_file_and_a_heading():
    broken = [
        (page.name, target.name, anchor)
        for page in PAGES
        for target, anchor in links_of(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert not broken


def test_no_link_leaves_the_manual_since_only_the_manual_is_installed():
    targets = {target for page in MANUAL_PAGES for target, _anchor in links_of(page)}
    assert not [target for target in targets if not target.is_relative_to(MANUAL)]


def test_the_contents_list_every_page_and_every_picture_is_shown():
    contents = MANUAL / "README.md"
    assert {target for target, _anchor in links_of(contents)} == set(MANUAL_PAGES) - {contents}
    linked = {target for page in PAGES for target, _anchor in links_of(page)}
    assert set((MANUAL / "images").iterdir()) <= linked


def test_every_example_of_a_command_is_accepted():
    lines = [line for page in PAGES for block in code_blocks(page, "sh") for line in block.splitlines()]
    examples = [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("talkcue ")]
    assert {parse_arguments(example).command for example in examples} >= set(COMMANDS) - {"doctor"}


def test_the_guides_and_the_reference_name_only_options_that_exist(capsys):
    subcommands = [["train", "lm"], ["train", "punctuation"], ["memory", "remove"], ["memory", "import"]]
    subcommands += [["client", "set"], ["feedback", "report"], ["feedback", "comment"]]
    for command in [[name] for name in COMMANDS] + subcommands:
        with pytest.raises(SystemExit):
            parse_arguments([*command, "--help"])
    option = r"(?<!\S)--[a-z-]+"
    known = set(re.findall(option, capsys.readouterr().out))
    pages = [page for page in MANUAL_PAGES if page.parent.name != "developers"]
    named = {name for page in pages for span in code_spans(page) for name in re.findall(option, span)}
    assert named <= known


def test_the_developers_pages_name_only_modules_and_folders_that_exist():
    roots = ("app", "engine", "resources", "tests", "packaging", "benchmarks", "docs")
    paths = [path for root in roots for path in (CHECKOUT / root, *(CHECKOUT / root).rglob("*"))]
    listing = "\n".join(path.as_posix() + ("/" if path.is_dir() else "") for path in paths) + "\n"
    spans = {span for page in (MANUAL / "developers").iterdir() for span in code_spans(page)}
    named = {span for span in spans if re.fullmatch(r"[a-z_0-9/]+(\.py|/)", span)} - {"dist/"}
    assert len(named) > 50
    assert not [name for name in named if f"/{name}\n" not in listing]


@pytest.mark.models
def test_the_python_examples_run(qapp, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copy(sample_talk(), "talk.mp4")
    subtitling, _learning, burning, translating = code_blocks(MANUAL / "reference" / "python.md", "python")

    exec(subtitling, {})
    assert "vaccins" in capsys.readouterr().out

    Path("talk.fr.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nBonjour\n", "utf-8")
    exec(burning, {})
    assert Path("talk.fr.mp4").stat().st_size

    names = {}
    exec(translating, names)
    assert "demeure" in names["result"].text
    assert [candidate.text.startswith("La maison") for candidate in names["best"]] == [True] * 3


def test_the_python_example_of_learning_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    said = said_in_talk(1, count=36)
    monkeypatch.setattr("talkcue.pipeline.Engine", lambda: MishearingEngine({"talk": said}))
    media = shutil.copy(sample_talk(), tmp_path / "talk.mp4")
    write_project(tmp_path / "done" / "talk.talkcue", said, media)
    names = {}
    exec(code_blocks(MANUAL / "reference" / "python.md", "python")[1], names)
    assert capsys.readouterr().out.startswith("24 12") and names["settings"].adaptation
