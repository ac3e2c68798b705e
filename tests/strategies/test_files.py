"""Strategy files: what is refused, and each place where one serves."""

import json
import re
from pathlib import Path

import pytest

import cbsim
from cbsim.games.registry import GAMES
from tests.helpers import HAND, STORED

COUNTER = 'base = "basic"\n[params]\nx = 0\n[[call]]\nchoose = "aces + x"\n'
QUICKLY = {"me": "basic", "opponents": "basic", "deals": 500}


@pytest.fixture
def strategy(tmp_path, monkeypatch):
    """Write a strategy's file, and return its name."""
    monkeypatch.chdir(tmp_path)

    def write(text, name="mine.toml"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, "utf-8")
        return name

    return write


def calls_of(player):
    return cbsim.deals(of="aces", seat=1, **QUICKLY | {"me": player})[["call_1", "aces"]]


@pytest.mark.parametrize(
    ("table", "when", "cause"),
    [
        ("lead", "next.spades == 0", "cannot see another's cards"),
        ("lead", '"AS" in across', "cannot see another's cards"),
        ("lead", "them.aces > 0", "cannot see another's cards"),
        ("lead", "seat2.count(card.trump) > 0", "cannot see another's cards"),
        ("follow", "score > 0", "cannot see score until the deal is over"),
        ("call", "tricks > 2", "cannot see tricks before the play begins"),
        ("call", "prev.longest > 4", "cannot see another's cards"),
    ],
)
def test_a_rule_that_names_what_its_seat_cannot_see_is_refused(strategy, table, when, cause):
    action = "choose = 2" if table == "call" else 'take = "lowest"'
    with pytest.raises(cbsim.InputError, match=f"mine.toml, when of {table} 1.*{cause}"):
        calls_of(strategy(f"[[{table}]]\nwhen = '{when}'\n{action}"))


def test_a_call_that_is_not_yet_made_cannot_be_heard(strategy):
    table = cbsim.deals(seat=2, **QUICKLY | {"me": strategy('[[call]]\nchoose = "prev.call + next.call"')})
    assert (table.call_2 == table.call_1).all()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "needs from 1 to 100 rules"),
        ("[[lead]]\ntake = 'lowest'\n" * 101, "needs from 1 to 100 rules"),
        ("format = 2\n[[call]]\nchoose = 2", "format 2"),
        ("[[leed]]\ntake = 'lowest'", "Did you mean lead?"),
        ("[[lead]]\ncard = 'card.trump'", "Did you mean cards?"),
        ("[[lead]]\nwhen = 'made'", "needs cards or take"),
        ("[[lead]]\ntake = 'low'", "lowest"),
        ("[[lead]]\nwhen = trumps > 3", "An expression goes in quotes"),
        ("[[lead]]\ntake = 'lowest'\nbase = 'basic'", "base belongs at the top"),
        ("[[pass]]\ntake = 'lowest'", "the decisions of Call Break are"),
        ("game = 'hearts'\n[[lead]]\ntake = 'lowest'", "a strategy for 'hearts'"),
        ("base = 'mine.toml'\n[[lead]]\ntake = 'lowest'", "its own base"),
        ("base = 'search'\n[[lead]]\ntake = 'lowest'", "the base of mine.toml"),
        ("[params]\naces = 1\n[[call]]\nchoose = 'aces'", "aces already has a meaning"),
        ("[params]\nx = 'two'\n[[call]]\nchoose = 'x'", "x must be a number"),
        ("[[call]]\nchoose = '\"order\"'", "takes a number"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(strategy, cli, text, cause):
    status, _, err = cli("advise", HAND, "--me", strategy(text))
    assert status == 2 and cause in err and "mine.toml" in err


def test_a_parameter_is_set_after_the_files_name(strategy):
    for written, extra in ("", 0), (":x=2", 2), (":x=1,offset=1", 2):
        table = calls_of(strategy(COUNTER) + written)
        assert (table.call_1 == (table.aces + extra).clip(lower=1)).all()
    with pytest.raises(cbsim.InputError, match="unknown setting 'y'"):
        calls_of("mine.toml:y=2")


def test_a_base_is_found_beside_its_strategy_and_decides_what_that_leaves(strategy):
    strategy(COUNTER, "lab/under.toml")
    table = calls_of(
        strategy('base = "under.toml:x=1"\n[[call]]\nwhen = "aces == 0"\nchoose = 8', "lab/top.toml")
    )
    assert (table.call_1 == (table.aces + 1).replace(1, 8)).all()


@pytest.mark.parametrize("name", GAMES)
def test_a_rule_that_never_fires_changes_nothing(strategy, name):
    idle = strategy("base = 'basic'\n[[lead]]\nwhen = 'aces > 9'\ntake = 'lowest'")
    assert cbsim.deals(game=name, **QUICKLY | {"me": idle}).equals(cbsim.deals(game=name, **QUICKLY))


@pytest.mark.parametrize("name", GAMES)
def test_a_habit_is_short_for_a_rule_in_every_game(strategy, name):
    rule = strategy("base = 'basic'\n[[lead]]\ncards = 'card.length == longest and not card.trump'")
    by_habit, by_file, plain = (
        cbsim.deals(game=name, **QUICKLY | {"me": me}) for me in ("basic:long=first", rule, "basic")
    )
    assert by_habit.equals(by_file) and not by_habit.equals(plain)


@pytest.mark.parametrize(
    "command",
    [
        ["arena", "mine.toml", "basic", "basic", "basic"],
        ["ladder", "mine.toml", "basic"],
        ["advise", "...", "--me", "basic", "--opponents", "mine.toml", "--full"],
        ["odds", "--of", "tricks", "--me", "mine.toml", "--opponents", "basic"],
    ],
    ids=lambda command: command[0],
)
def test_a_result_says_how_often_each_rule_fired(strategy, cli, command):
    strategy(
        'base = "basic"\n[[call]]\nname = "Bold"\nwhen = \'"AS" in me\'\nchoose = 4\n[[call]]\nchoose = 2'
    )
    first, second = json.loads(cli(*command, "--deals", 4000, "--json")[1])["firings"]
    assert first["decisions"] == second["decisions"] == first["fired"] + second["fired"]
    assert first["fired"] / first["decisions"] == pytest.approx(1 / 4, abs=0.03)
    assert re.search(r"call 1 +2\d(\.\d)?% +Bold", cli(*command, "--deals", 4000)[1])


def test_advice_reads_an_opponents_call_by_its_rules(strategy):
    asked = {"seat": 2, "calls": "3", "me": "basic", "opponents": strategy(COUNTER), "deals": 2000}
    assert cbsim.odds("Q9753.K4.KQ7.642", of="prev.aces == 3", **asked)["mean"][0] > 0.8


def test_a_file_of_format_1_plays_as_it_did():
    table = cbsim.deals("AQ753.K4.KQ7.642", seat=1, **QUICKLY | {"me": str(STORED / "strategy-1.toml")})
    assert set(table.call_1) == {4}
    rules = cbsim.arena([str(STORED / "strategy-1.toml"), *["basic"] * 3], deals=100).to_dict()["firings"]
    assert [each["rule"] for each in rules if each["fired"]] == ["call 1", "lead 1", "follow 1", "discard 1"]


def test_a_changed_file_is_read_again(strategy):
    assert set(calls_of(strategy("[[call]]\nchoose = 2")).call_1) == {2}
    assert set(calls_of(strategy("[[call]]\nchoose = 3")).call_1) == {3}
