"""Every game works in every command, at each kind of decision that it has.

The commands know no rules, so each game is tried under one set. `test_conformance.py` tries the others.
"""

import itertools
import json

import pytest

import cbsim
from cbsim.games.registry import load_game
from tests.helpers import Wrapped, WrappedMany, flags_of, positions_of

# The rules under which a game has all of its kinds of decision, where the usual ones leave some out.
FULLEST_RULES = {"spades": "nil blind-nil=on", "euchre": "defend-alone=on", "pinochle": "marriage=on"}


@pytest.fixture
def chosen(name):
    """The keywords that choose each game."""
    return {"game": name, "rules": FULLEST_RULES.get(name, "standard")}


def game_of(chosen):
    return load_game(chosen["game"], chosen["rules"])


def short_match(chosen, target):
    """Return any rule that cuts a match short, given a function that lowers its target."""
    match = game_of(chosen).rules.match
    if match.target:
        return [f"target={target(match.target)}"]
    return ["hands=5-4"] if chosen["game"] == "ohhell" else []


def test_a_policy_plays_the_same_match_inside_the_kernel_and_outside_it(chosen, tmp_path):
    table = ["strong", "basic", "strong", "strong"]
    match = chosen | {"rule": short_match(chosen, lambda target: target // 4), "deals": 1}
    fast = cbsim.arena(table, **match, save=tmp_path / "fast")
    outside = [Wrapped(table[0]), table[1], WrappedMany(table[2]), table[3]]
    assert fast.to_dict() == cbsim.arena(outside, **match, save=tmp_path / "outside").to_dict()
    assert (tmp_path / "fast").read_text() == (tmp_path / "outside").read_text()
    winners = 1 + game_of(chosen).rules.seating.partners
    assert sum(player.win for player in fast.players) == pytest.approx(winners)


def test_a_batch_and_a_plot_agree_with_advice(chosen, cli, tmp_path):
    game, lines, best = game_of(chosen), [], []
    for hand, flags, view, move in positions_of(game).values():
        plot = tmp_path / f"{len(best)}.svg"
        # Drawing is slow, and a card's chart is alike in every game, so only Whist draws one.
        is_drawn = view.decision != "card" or not game.rules.decisions
        extras = ["--plot", plot] if is_drawn else []
        status, out, err = cli("advise", hand, *flags_of(chosen | flags), "--deals", 64, "--json", *extras)
        assert status == 0 and (not is_drawn or "<svg" in plot.read_text("utf-8")), err
        best.append(json.loads(out)["best"])
        lines.append(json.dumps({"hand": hand, "chosen": move, **flags}))
    (tmp_path / "hands").write_text("\n".join(lines))
    status, out, err = cli("batch", tmp_path / "hands", *flags_of(chosen), "--deals", 64, "--json")
    assert status == 0 and ("1 chosen" in err or not game.rules.decisions), err
    assert [json.loads(line)["best"] for line in out.splitlines()] == best


def test_review_judges_every_choice_in_a_record(chosen, cli, tmp_path):
    spy, file = Wrapped("random"), tmp_path / "deals"
    cbsim.arena([*["random"] * 3, spy], **chosen, rule=short_match(chosen, lambda _: 1), deals=1, save=file)
    status, out, err = cli("review", file, "--record", 1, "--seat", 4, "--deals", 32, "--json")
    assert status == 0, err
    review = json.loads(out)
    turns = itertools.takewhile(lambda view: view.round == 1 and view.seat == 4, spy.views)
    choices = [view.decision for view in turns if len(view.options) > 1]
    assert [verdict["decision"] for verdict in review["decisions"]] == choices
    assert review["players"][0]["result"] is not None and review["game"] == chosen["game"]


def test_search_plays_every_decision(chosen):
    search = cbsim.player("search:playouts=200")
    for _, _, view, _ in positions_of(game_of(chosen)).values():
        assert search.act(view) in view.options


def test_an_experiment_finds_strong_ahead_of_basic_and_basic_ahead_of_random(name, tmp_path):
    spec = tmp_path / "spec.toml"
    spec.write_text(
        f'game = "{name}"\nplayers = ["random", "basic", "strong"]\nopponents = "basic"\ndeals = 4000'
    )
    table = cbsim.experiment(spec)["results"].set_index("player")
    assert table.margin["random"] < -3 * table.margin_stderr["random"] and table.margin["basic"] == 0
    assert table.margin["strong"] > 3 * table.margin_stderr["strong"], "strong needs more training"
    assert table.gain.tolist() == pytest.approx((table.margin - table.margin["random"]).tolist())
