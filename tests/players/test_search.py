import pytest

import cbsim


def test_search_beats_basic_and_repeats_itself():
    players = ["search:playouts=300", "basic", "basic", "basic"]
    first = cbsim.arena(players, deals=40).players[0]
    assert first.margin > 2 * first.margin_stderr
    assert cbsim.arena(players, deals=2).to_dict() == cbsim.arena(players, deals=2).to_dict()


@pytest.mark.parametrize(
    "rules", ["bhoos", "call-bridge", "ruff=always spade-lead=broken min-call=3 max-call=3"]
)
def test_search_plays_legally_under_any_rules(rules):
    result = cbsim.arena(["search:playouts=200,objective=win", *["random"] * 3], rules=rules, deals=2)
    assert result.players[0].mean_tricks > 0


def test_a_misspelt_setting_is_named():
    with pytest.raises(cbsim.InputError, match="Did you mean playouts"):
        cbsim.player("search:playout=5")
