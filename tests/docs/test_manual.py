"""The manual's examples run, and its commands, flags and links exist."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name

import pytest
import typer
from markdown_it import MarkdownIt

from stormplan.cli.root import commands

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("deploy/*.md")])
# The first has a test of its own, with a deployment; the second shows parts of a made-up service.
PYTHON_NOT_RUN_HERE = ("api.md", "architecture.md")
# A reader leaves `up` running in another terminal.
IN_THE_BACKGROUND = """\
{}
}} > up.log &
up=$!
trap 'kill $up; wait $up' EXIT
until grep -q -e 'is up' -e '"pids"' up.log; do kill -0 $up; sleep 0.1; done"""


def tokens(page):
    for token in MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8")):
        yield token
        yield from token.children or ()


def blocks(page, language):
    return [t.content for t in tokens(page) if t.type == "fence" and t.info == language]


def script(page):
    """Return the page's `$` lines, and then its Python, as one shell script."""
    lines = [
        IN_THE_BACKGROUND.format(f"{{ exec {line}") if line.startswith("stormplan up") else line
        for block in blocks(page, "console")
        for line in re.findall(r"^\$ ((?:.*\\\n)*.*)", block, re.MULTILINE)
    ]
    if page.name not in PYTHON_NOT_RUN_HERE and (python := blocks(page, "python")):
        lines.append(f"python -c {shlex.quote(''.join(python))}")
    return "\n".join(lines)


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.mark.slow
@each([page for page in PAGES if script(page)])
def test_the_examples_run_as_written(page, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with (tmp_path / "said.log").open("w+", encoding="utf-8") as said:
        status = subprocess.call(
            ["bash", "-exo", "pipefail", "-c", script(page)],
            cwd=tmp_path,
            env=os.environ | {"PATH": path, "STORMPLAN_DATA": str(tmp_path / "data")},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=said,
            timeout=900,
        )
        said.seek(0)
        assert status == 0, said.read()[-2000:]


@each(PAGES)
def test_every_command_and_flag_that_is_named_exists(page):
    known = commands()
    code = [t.content for t in tokens(page) if t.type in ("fence", "code_block", "code_inline")]
    for line in re.findall(r"(?:^|\$ |bin/)stormplan ([a-z][^#|;&>\n]*)", "\n".join(code), re.M):
        words = line.split()
        name = next((n for n in (" ".join(words[:2]), words[0]) if n in known), None)
        if words[0] == "is":
            continue
        assert name, f"no such command: stormplan {line}"
        if known[name].run is None:
            assert len(words) == 1 or not words[1].islower(), f"no such command: stormplan {line}"
            continue
        application = typer.Typer(add_completion=False)
        application.command()(resolve_name(known[name].run))
        options = typer.main.get_command(application).params
        flags = {"--help", *(flag for one in options for flag in (*one.opts, *one.secondary_opts))}
        assert set(re.findall(r"(?<![\w-])--[a-z][\w-]*", line)) <= flags, f"stormplan {line}"


@each(PAGES)
def test_every_link_leads_somewhere(page):
    links = [t.attrs.get("href", t.attrs.get("src")) for t in tokens(page) if t.tag in ("a", "img")]
    for link in filter(None, links):
        if "://" not in link:
            file, _, anchor = link.partition("#")
            target = page.parent / file if file else page
            assert target.exists(), link
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
                slugs = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
                assert anchor in slugs, link


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [p.name for p in ROOT.glob("docs/*.md") if f"(docs/{p.name})" not in readme] == []
