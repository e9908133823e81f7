"""Every example in the README and the manual is run, and must print what it shows."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def pattern(shown):
    """`...` stands for anything, and lines are compared without their trailing spaces."""
    lines = [
        r"(?:.*\n)*?"
        if line.strip() == "..."
        else re.escape(line.rstrip()).replace(r"\.\.\.", ".*") + r"\n"
        for line in shown.strip("\n").splitlines()
    ]
    return "".join(lines)


def check_command(line, shown, run, monkeypatch):
    words = shlex.split(line.replace("\\\n", " "), comments=True)
    if words[0] == "export":
        monkeypatch.setenv(*words[1].split("=", 1))
        return
    assert words[0] == "gearwright", line
    ran = run("", *words[1:])
    printed = ran.out + ran.err
    printed = "".join(f"{row.rstrip()}\n" for row in printed.strip("\n").splitlines())
    assert re.fullmatch(pattern(shown), printed), f"$ {line}\n{printed}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_examples_print_what_they_show_and_links_lead_somewhere(page, run, monkeypatch):
    text = page.read_text("utf-8")
    names = {}
    for language, block in BLOCK.findall(text):
        if block.startswith("# file: "):
            heading, _, content = block.partition("\n")
            Path(heading.removeprefix("# file: ")).write_text(content, "utf-8")
        elif language == "console":
            for line, shown in COMMAND.findall(block):
                check_command(line, shown, run, monkeypatch)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert not runner.run(test, clear_globs=False).failed
            names = test.globs
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", BLOCK.sub("", text))
    assert [link for link in links if not (page.parent / link).exists()] == []
