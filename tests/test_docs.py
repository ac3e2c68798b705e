"""The examples in the README and the docs run as they are written."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")), ROOT / "reports/README.md"]
SAVED_AS = {"toml": "spec.toml", "text": "deal.txt", "csv": "hands.csv"}


def lines_of(output):
    return [re.sub(r"in [\d.]+ s", "", line.rstrip()) for line in output.strip().splitlines()]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_examples_run_and_links_lead_somewhere(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text(encoding="utf-8")
    for target in re.findall(r"\]\(([^)#:]+)[)#]", text):
        assert (page.parent / target).exists()
    for language, block in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        if language in SAVED_AS:
            Path(SAVED_AS[language]).write_text(block, encoding="utf-8")
        elif language == "python" and not block.startswith("# duck/"):  # conftest.py builds those
            exec(block, {"__name__": "example"})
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
