import pytest

from cbsim.api.address import Address, address_of, rules_in_words
from cbsim.api.analysis import analysis_at
from cbsim.api.match import MatchInProgress
from cbsim.api.next_deal import after_deal
from cbsim.core.view import view_of
from cbsim.games.registry import load_game
from cbsim.search.settings import Settings
from tests.api.test_match import play_deal


def told(match, address):
    """Return a finished deal as it would be told at an address that has its seat and scores."""
    cards = address_of(view_of(match.state, match.my_seat), Settings())
    keys = {name: getattr(address, name) for name in address.__struct_fields__}
    return analysis_at(Address(**keys | {"hand": cards.hand, "moves": cards.moves}))


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("callbreak", "rounds=3"),
        ("spades", "target=200"),
        ("hearts", "target=50"),
        ("whist", None),
        ("ohhell", None),
        ("euchre", "target=4"),
        ("pinochle", "target=60"),
        ("callbreak", "rounds=4 min-total=11"),
        ("spades", "app target=200 partners=off"),
        ("hearts", "target=50 jack=on passes=right,none"),
        ("whist", "app trump=rotating honours=on"),
        ("ohhell", "hands=11-13 scoring=penalty"),
        ("euchre", "target=6 defend-alone=on discard-turned=on"),
        ("pinochle", "scale=10 target=900 marriage=on pass-cards=0"),
    ],
)
def test_deal_after_deal_comes_to_the_match_that_was_played(name, rules):
    game = load_game(name, rules)
    match = MatchInProgress(game, "basic", seed=1, seat=0)
    then = Address(game=name, rules=rules_in_words(game))
    while True:
        assert then.seat == str(match.my_seat + 1)
        play_deal(match)
        analysis = told(match, then)
        assert analysis.deal.standing.totals == match.state.standing.totals
        assert analysis.deal.standing.bags == match.state.standing.bags
        then = after_deal(analysis)
        if match.over:
            break
        match.next_deal()
    assert then[:3] == match.placing[:3]


def test_with_no_match_each_deal_counts_by_itself():
    match = MatchInProgress(load_game(), "basic", seed=1, seat=0)
    play_deal(match)
    assert after_deal(told(match, Address(opponents="good"))) == Address(seat="4", opponents="good")
