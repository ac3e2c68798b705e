"""The examples in the README and the docs run as they are written.

The blocks of a page run in order, in an empty folder. What is done with a block depends on its language:

- `console`: each `$` line is run. If its output is shown, it must be just that, though it may be wrapped.
- `dialogue`: the command is run, and each prompt is answered as it is in the block. Every line of the block
  must then appear, in order. A line of `...` stands for any that are left out.
- `toml`, `text` and `csv` are saved for later commands. So is any block whose first line names a file.
- `python` is run.
"""

import re
import runpy
import shlex
import sys
import textwrap
from pathlib import Path

import pytest

import cbsim

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")), ROOT / "reports/README.md"]
SAVED_AS = {"toml": "spec.toml", "text": "deal.txt", "csv": "hands.csv"}


def lines_of(output):
    """Return the lines as a terminal of 80 columns shows them, without the time taken."""
    lines = (re.sub(r"in [\d.]+ s", "", line.rstrip()) for line in output.strip().splitlines())
    return [part for line in lines for part in wrapped(line)]


def wrapped(line):
    indent = "  " if line.startswith("- ") else ""
    return textwrap.wrap(line, 80, subsequent_indent=indent, break_on_hyphens=False) or [""]


def check_dialogue(block, cli, capsys, monkeypatch):
    command, *shown = block.splitlines()
    unanswered, screen = list(shown), []

    def answer():
        screen.append(capsys.readouterr().out)
        prompt = screen[-1].splitlines()[-1]
        while not unanswered[0].startswith(prompt):
            del unanswered[0]
        screen.append(unanswered.pop(0).removeprefix(prompt))
        return screen[-1] + "\n"

    monkeypatch.setattr("cbsim.cli.asking._next_line", answer)
    status, out, err = cli(*shlex.split(command)[2:])
    assert status == 0, err
    seen = iter(lines_of("".join(screen) + out))
    for line in shown:
        assert line == "..." or line in seen, line


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_examples_run_and_links_lead_somewhere(page, cli, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text(encoding="utf-8")
    for name, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", text):
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in anchors_in(target)), f"{name}#{anchor}"
    for language, block in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        named = re.match(r"# (\w+\.(?:toml|py))\n", block)
        if language == "dialogue":
            check_dialogue(block, cli, capsys, monkeypatch)
        elif named or language in SAVED_AS:
            Path(named[1] if named else SAVED_AS[language]).write_text(block, encoding="utf-8")
        elif language == "python" and not block.startswith("# duck/"):  # conftest.py builds those
            exec(block, {"__name__": "__main__"})
        for command, shown in re.findall(
            r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block * (language == "console"), re.MULTILINE
        ):
            program, *args = shlex.split(command)
            assert program == "cbsim"
            # Where no output is shown, a few deals are enough to prove the command.
            quick = not shown and args[0] not in ("rules", "profile") and "--deals" not in args
            status, out, err = cli(*args, *["--deals", "200"] * quick)
            assert status == 0, err
            assert not shown or lines_of(out) == lines_of(shown)


def test_the_example_bot_learns(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["train_bot.py", "30"])
    example = runpy.run_path(str(ROOT / "examples/train_bot.py"))
    assert re.fullmatch(r"Update 20: .*\n\w+ leads \w+ by .* points a deal.\n", capsys.readouterr().out)
    (lead,) = cbsim.ladder([example["bot"], "random"], game="hearts", deals=200).pairs
    assert lead.player == "bot" and lead.low > 0
