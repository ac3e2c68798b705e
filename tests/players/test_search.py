import numpy as np
import pytest

import cbsim
from cbsim.advice.search.evaluation import evaluate
from cbsim.advice.search.settings import Settings
from cbsim.games.registry import load_game
from cbsim.positions.question import narrowed, question_of
from cbsim.rules.actions import action_named
from cbsim.rules.view import position_of
from tests.helpers import Wrapped


def test_search_improves_on_the_choices_of_the_policy_that_it_starts_from():
    """Wherever it overrules `strong`, a long evaluation with other random numbers says what that gained."""
    search, strong, game = (
        cbsim.player("search:playouts=4000,opponents=strong"),
        Wrapped("strong"),
        load_game(),
    )
    cbsim.arena([strong, "strong", "strong", "strong"], deals=7)
    gains = []
    for view in strong.views:
        if (chosen := search.act(view)) != (usual := strong.inner.act(view)):
            question = question_of(game, position_of(game.rules, view))
            pair = [action_named(name, question.actions) for name in (chosen, usual)]
            statistics = evaluate(
                narrowed(question, pair),
                Settings(objective="margin", opponents="strong", deals=10_000, seed=99),
            ).statistics
            gains.append(statistics[pair[1]].loss - statistics[pair[0]].loss)
    assert len(gains) > 20
    # A rare huge gain would inflate the standard error. Capping the gains, and not the losses, prevents that.
    gains = np.minimum(gains, 0.3)
    assert np.mean(gains) > 3 * np.std(gains) / np.sqrt(len(gains))


def test_search_repeats_itself():
    players = ["search:playouts=300", "basic", "basic", "basic"]
    assert cbsim.arena(players, deals=1).to_dict() == cbsim.arena(players, deals=1).to_dict()


@pytest.mark.parametrize(
    "rules", ["bhoos rounds=2", "call-bridge", "ruff=always spade-lead=broken min-call=3 max-call=3"]
)
def test_search_plays_legally_under_any_rules(rules):
    result = cbsim.arena(["search:playouts=200,objective=win", *["random"] * 3], rules=rules, deals=1)
    assert result.players[0].mean_tricks > 0


def test_a_misspelt_setting_is_named():
    with pytest.raises(cbsim.InputError, match="Did you mean playouts"):
        cbsim.player("search:playout=5")


def test_in_a_first_deal_it_allows_for_a_table_of_strong_players(monkeypatch):
    """Given all the weight, that table makes it call as it does when told that the others are `strong`."""
    calls = Wrapped("strong")
    cbsim.arena([calls, "strong", "strong", "strong"], deals=12)
    views = [view for view in calls.views if view.decision == "call"]

    def differences_from_knowing(hedge):
        monkeypatch.setattr("cbsim.players.search.HEDGE", hedge)
        guessing, knowing = (
            cbsim.player(f"search:playouts=1k,opponents={each}") for each in ("mixed", "strong")
        )
        return sum(guessing.act(view) != knowing.act(view) for view in views)

    assert differences_from_knowing(1) == 0 < differences_from_knowing(0.01)
