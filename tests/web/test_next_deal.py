import msgspec
import pytest

import cbsim
from cbsim.advice.search.settings import Settings
from cbsim.games.registry import load_game
from cbsim.play.match import MatchInProgress
from cbsim.rules.view import view_of
from cbsim.web.address import Address, address_of, rules_in_words
from cbsim.web.analysis import analysis_at
from cbsim.web.fields import FieldError
from cbsim.web.next_deal import after_deal
from tests.helpers import HAND
from tests.play.test_match import play_deal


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
        ("hearts", "target=60 passes=left,left,right"),
        ("spades", "target=250 bag-limit=3 bag-penalty=25"),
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
        assert analysis.deal.game.rules.public_setup == match.game.rules.public_setup
        then, placing = after_deal(analysis)
        if match.over:
            break
        match.next_deal()
    assert placing[:3] == match.placing[:3]
    assert then == Address(game=name, rules=rules_in_words(game), seat=str((match.my_seat - 1) % 4 + 1))


def first_deal(name="callbreak", rules=None):
    match = MatchInProgress(load_game(name, rules), "basic", seed=1, seat=0)
    play_deal(match)
    return match


@pytest.mark.parametrize(
    ("start", "before", "round"),
    [
        ({}, 0, "2"),
        ({"round": "2"}, 0, "3"),
        ({"scores": "5,5,5,5"}, 5, "2"),
        ({"scores": "5,5,5,5", "round": "7"}, 5, "8"),
    ],
)
def test_with_no_match_in_the_rules_the_scores_carry_on_and_each_deal_is_played_for_points(
    start, before, round
):
    match = first_deal()
    then, placing = after_deal(told(match, Address(**start)))
    following = analysis_at(msgspec.structs.replace(then, hand=HAND))
    assert (placing, then.seat, then.round) == (None, "4", round)
    assert following.deal.standing.totals_from(3) == tuple(
        10 * before + each for each in match.state.result().scores
    )
    request = following.request()
    assert request.settings.objective is None and not request.question.position.standing.in_match


def test_playing_to_win_with_no_last_round_takes_this_deal_as_the_last():
    address = Address(hand=HAND, scores="9,0,2,3", round="3", objective="win")
    standing = analysis_at(address).request().question.position.standing
    assert (standing.totals, standing.round, standing.rounds) == ((90, 0, 20, 30), 1, 1)


@pytest.mark.parametrize(("scores", "round", "cards_next"), [("9,8,7,6", 2, 10), ("150,140,160,150", 22, 12)])
def test_oh_hell_takes_its_round_from_the_hand_and_the_scores(scores, round, cards_next):
    match = first_deal("ohhell", "hands=11")
    analysis = told(match, Address(game="ohhell", scores=scores))
    then, placing = after_deal(analysis)
    assert (analysis.deal.standing.round, placing, then.round) == (round, None, f"{round + 1}/23")
    assert analysis_at(then).sizes == (cards_next,)


def test_a_round_of_oh_hell_that_the_scores_leave_open_is_asked_for():
    with pytest.raises(FieldError, match="round 11 or round 13") as refusal:
        analysis_at(Address(game="ohhell", hand="AS KS", scores="74,74,74,74"))
    assert refusal.value.field == "round"


def test_a_hand_must_have_the_size_of_its_round():
    address = Address(game="ohhell", round="21/23", hand="AKQJT98.AK..")
    assert analysis_at(address).deal.hand is None
    with pytest.raises(cbsim.InputError, match="11 cards, and this deal has 10"):
        analysis_at(msgspec.structs.replace(address, hand="AKQJT98.AKQJ.."))


@pytest.mark.parametrize(("scores", "direction"), [("26,0,0,0", "right"), ("26,26,13,13", "none")])
def test_hearts_takes_its_pass_from_the_scores(scores, direction):
    assert analysis_at(Address(game="hearts", scores=scores)).deal.game.rules.direction == direction


def test_only_the_meld_that_was_shown_is_scored_and_its_record_says_so(read_deals):
    match = first_deal("pinochle")
    state, address = match.state, told(match, Address(game="pinochle")).address
    defender = next(
        seat for seat in (1, 2, 3) if not state.result().events[seat] & 2 and state.rules.meld(state)[seat]
    )
    meld = state.rules.meld(state)[defender]
    moves = " ".join("none" if move == "".join(meld) else move for move in address.moves.split())
    forgetful = analysis_at(msgspec.structs.replace(address, moves=moves))
    expected = state.result().scores[defender] - state.rules.meld_points(meld, state.trump)
    assert forgetful.refusal is None and forgetful.deal.overlooked == {defender}
    assert analysis_at(after_deal(forgetful).address).score.standing.totals[defender - 1] == expected
    assert forgetful.deal.record.scores[defender] == expected < state.result().scores[defender]
    (reread,), warnings = read_deals(forgetful.deal.record.line())
    assert (reread.scores, warnings) == (forgetful.deal.record.scores, "")
