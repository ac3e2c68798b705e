"""A player's usual game, rules and opponents, from `cbsim.toml`."""

import json
import shlex

import pytest

import cbsim
from cbsim.cli.usual import config_path
from cbsim.formats.config import Config
from cbsim.formats.config_file import read_config
from cbsim.web.screens.games import describe
from tests.helpers import HAND, STORED

USUAL = 'game = "spades"\nrules = "app"\nopponents = "casual"\n[rule]\nbag-limit = 5\n'
QUICK = "--deals", 64


@pytest.fixture
def config(tmp_path, monkeypatch):
    """Write the file, in cbsim's own config folder or another under the user's."""
    folder = tmp_path / "config"
    monkeypatch.setattr("platformdirs.user_config_path", lambda name, **_: folder / name)

    def write(text, inside="cbsim"):
        (folder / inside).mkdir(parents=True, exist_ok=True)
        (folder / inside / "cbsim.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return folder / inside

    return write


def answer(cli, *flags):
    status, out, err = cli("advise", HAND, *QUICK, "--json", *flags)
    assert status == 0, err
    return json.loads(out)


@pytest.mark.parametrize("inside", ["cbsim", "."])
def test_it_stands_for_the_flags_and_the_last_line_says_so(cli, config, inside):
    flags = "--game", "spades", "--rules", "app", "--rule", "bag-limit=5", "--opponents", "casual"
    typed = answer(cli, *flags)
    config(USUAL, inside)
    assert answer(cli) == typed
    assert cli("advise", HAND, *QUICK)[1].splitlines()[-1] == (
        f"Used {config_path()}: game spades; rules app bag-limit=5; opponents casual."
    )
    assert "cbsim.toml" not in cli("advise", HAND, *QUICK, *flags)[1]


@pytest.mark.parametrize(
    ("flags", "in_full"),
    [
        ("--rule bag-limit=7", "--game spades --rules app --rule bag-limit=7 --opponents casual"),
        ("--rules nil", "--game spades --rules nil --opponents casual"),
        ("--game Spades --opponents good", "--game spades --rules app --rule bag-limit=5 --opponents good"),
        ("--game callbreak", "--opponents casual"),
    ],
)
def test_flags_override_it_and_its_rules_stay_with_its_game(cli, config, flags, in_full):
    expected = answer(cli, *in_full.split())
    config(USUAL)
    assert answer(cli, *flags.split()) == expected


def test_the_environment_overrides_its_rules(cli, config, monkeypatch):
    expected = answer(cli, "--game", "spades", "--rules", "nil", "--opponents", "casual")
    config(USUAL)
    monkeypatch.setenv("CBSIM_RULES", "nil")
    assert answer(cli) == expected


def test_rules_with_no_game_serve_any_that_they_fit(cli, config):
    expected = answer(cli), answer(cli, "--game", "spades", "--rules", "nil")
    config('rules = "nil"')
    assert (answer(cli), answer(cli, "--game", "spades")) == expected
    assert "cbsim.toml" not in cli("advise", HAND, *QUICK)[1]


def test_python_ignores_it(config):
    before = cbsim.advise(HAND, deals=100).to_dict(), cbsim.batch([HAND], deals=100).to_csv()
    config(USUAL)
    assert (cbsim.advise(HAND, deals=100).to_dict(), cbsim.batch([HAND], deals=100).to_csv()) == before


def test_a_refusal_says_that_it_was_used(cli, config):
    config('game = "euchre"')
    status, _, err = cli("advise", HAND)
    assert status == 2 and err.endswith("cbsim.toml: game euchre.\n")


def test_a_file_of_deals_keeps_its_own_game_and_rules(cli, config):
    review = "review", STORED / "records-1.jsonl", "--record", 1, "--opponents", "strong", *QUICK, "--json"
    before = cli(*review)[1]
    config(USUAL)
    assert cli(*review)[1] == before


def test_a_typed_deal_is_of_the_usual_game_and_a_printed_command_is_not_changed(cli, config, tmp_path):
    config(USUAL)
    (tmp_path / "deal").write_text(f"calls: 3 2 3 8\nhand 4: {HAND}")
    for flags, game in ([], "spades"), (["--game", "callbreak"], "callbreak"):
        review = json.loads(cli("review", tmp_path / "deal", "--deals", 500, "--json", *flags)[1])
        _, *command = shlex.split(review["decisions"][0]["command"])
        assert review["game"] == json.loads(cli(*command, *QUICK, "--json")[1])["game"] == game


def test_a_batch_keeps_its_rows_clean(batch, config):
    rows = f"hand,game\n{HAND},\n{HAND},callbreak"
    expected = [batch(f"hand,game\n{HAND},", "--game", "spades", "--rules", "app")[1][0], batch(rows)[1][1]]
    config(USUAL)
    status, answered, err = batch(rows)
    assert status == 0 and answered == expected and "cbsim.toml" in err.splitlines()[-1]


def test_a_profile_is_found_beside_it_and_serves_just_its_game(cli, config):
    folder = config('game = "callbreak"\nopponents = ["north.json", "good", "good"]')
    (folder / "north.json").write_bytes((STORED / "profile-1.json").read_bytes())
    assert answer(cli) == answer(cli, "--opponents", f"{folder / 'north.json'},good,good")
    assert answer(cli, "--game", "spades") == answer(cli, "--game", "spades", "--opponents", "mixed")


def test_the_page_starts_from_it(config):
    told = []
    describe(read_config(config(USUAL) / "cbsim.toml"), {}, told.append)
    assert told[0]["usual"] == {"game": "spades", "rules": "app bag-limit=5", "opponents": "casual"}


@pytest.mark.parametrize(
    "text",
    [
        'game = "Hearts"\nrules = "app jack=on passes=left,right"',
        'game = "hearts"\nrules = "app"\nrule = ["jack=on", "passes=left,right"]'.encode("utf-8-sig"),
        'game = "hearts"\r\nrules = "app"\r\n[rule]\r\njack = true\r\npasses = ["left", "right"]'.encode(
            "utf-16"
        ),
        (STORED / "config-1.toml").read_bytes(),
    ],
    ids=range(4),
)
def test_every_way_of_writing_it_is_read_alike(config, text):
    assert read_config(config(text) / "cbsim.toml") == Config("hearts", "app jack=on passes=left,right")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("game = spades", "is not valid TOML"),
        ('gmae = "spades"', "Did you mean game?"),
        ('game = "spads"', "Did you mean spades?"),
        ("game = 3", 'game is written as in game = "spades"'),
        ('game = "hearts"\njack = true', "jack is a house rule, so put it under a line [rule]"),
        ('[rule]\nnil = true\ngame = "spades"', "Move it to the top"),
        ('game = "spades"\nrule = "blind-nil=on"', "blind-nil=on needs nil=on"),
        ("[rule]\njacks = true", "Did you mean jack?"),
        ('rules = "ap"', "Did you mean app?"),
        ('opponents = ["good", "good"]', "one name, or three"),
        ('opponents = "casul"', "Did you mean casual?"),
        ("format = 2", "Upgrade cbsim"),
    ],
)
def test_a_mistake_in_it_is_named_with_the_file(cli, config, text, cause):
    config(text)
    status, out, err = cli("advise", HAND, *QUICK)
    assert (status, out) == (2, "") and cause in err and str(config_path()) in err
