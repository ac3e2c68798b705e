import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cbsim.errors import InputError
from cbsim.formats.notation.standing import read_followed_standing, read_standing, write_standing
from cbsim.games.registry import load_game
from cbsim.rules.match import Standing
from cbsim.rules.scoreboard import Placing, Scoreboard
from cbsim.rules.scoring import MADE, DealResult
from cbsim.rules.totals import bags_shown_by, round_shown_by, setup_shown_by, with_round_of_hand

NONE = (0, 0, 0, 0)


def rules_of(name, house=None):
    return load_game(name, house).rules


def deal(*scores, events=NONE, bags=NONE):
    return DealResult(scores, events, bags)


def joined(rules, scores=None, round=None, bags=None, me=0):
    return Scoreboard.joining(rules, read_followed_standing(rules, scores, round, bags), me)


def test_totals_and_bags_follow_the_players_as_the_deal_passes():
    start = Scoreboard.start(rules_of("spades"))
    board = start.after(deal(52, -40, 52, -40, bags=(2, 0, 2, 0)))
    assert board.standing() == Standing((-40, 52, -40, 52), 2, None, (0, 2, 0, 2))
    assert (board.seated(), board.seat_of(0), board.placing(0)) == ((1, 2, 3, 0), 3, None)
    assert start.standing() == Standing(NONE, 1, None)


def test_players_keep_their_seats_if_the_deal_does_not_pass():
    board = Scoreboard.start(rules_of("callbreak"), deal_passes=False).after(deal(10, 20, 30, 40))
    assert (board.standing().totals, board.seated()) == ((10, 20, 30, 40), (0, 1, 2, 3))


def test_a_match_of_fixed_length_goes_to_the_leader_and_ties_share_it():
    board = Scoreboard.start(rules_of("callbreak", "rounds=2")).after(deal(30, 10, 20, 0))
    assert not board.is_over
    board = board.after(deal(20, 0, 0, 0))  # player 1 now has seat 0
    assert [board.placing(player) for player in range(4)] == [
        Placing(0, True, 0.5, 2, True),
        Placing(0, True, 0.5, 2, True),
        Placing(2, False, 0, 2, True),
        Placing(3, False, 0, 2, True),
    ]


def test_the_lowest_total_wins_at_hearts():
    board = joined(rules_of("hearts"), "95,10,40,11").after(deal(5, 21, 0, 0))
    assert [board.placing(player).place for player in range(4)] == [3, 1, 2, 0]


def test_sides_that_reach_the_target_level_play_on():
    board = joined(rules_of("spades"), "450,450").after(deal(60, 60, 60, 60))
    assert not board.is_over
    assert board.after(deal(40, 50, 40, 50)).placing(0).win_share == 1


def test_the_declarer_wins_at_pinochle_if_both_sides_go_out():
    rules = rules_of("pinochle")
    near = rules.match.target - 1
    board = joined(rules, f"{near},{near}").after(deal(20, 40, 20, 40, events=(MADE, 0, MADE, 0)))
    assert (board.placing(0).win_share, board.placing(1).win_share) == (1, 0)


@pytest.mark.parametrize(("name", "rules"), [("pinochle", None), ("whist", "honours=on")])
def test_typed_totals_with_both_sides_out_give_the_match_to_the_leader(name, rules):
    rules = load_game(name, rules).rules
    target = rules.match.target
    assert rules.match.declarer_wins_ties
    board = Scoreboard.start(rules).after_totals((target, target + 1) * 2, (0,) * 4)
    assert board.is_over and [board.placing(player).win_share for player in range(4)] == [0, 1, 0, 1]
    assert not Scoreboard.start(rules).after_totals((target,) * 4, (0,) * 4).is_over


def test_a_deal_that_is_dealt_again_keeps_its_round_and_dealer():
    rules = rules_of("callbreak", "min-total=8,rounds=5")
    board, again = Scoreboard.start(rules, 2), rules.scoring.redeal_event
    scores, events = np.array([[1, 2, 3, 4]] * 2), np.array([[again] * 4, NONE])
    board = board.after_deals(np.arange(2), scores, events, scores * 0)
    assert [board.standing(0), board.standing(1)] == [Standing(NONE, 1, 5), Standing((2, 3, 4, 1), 2, 5)]
    assert (board.seat_of(0, 0), board.seat_of(0, 1)) == (0, 3)
    assert (board.redeal_key(0), board.redeal_key(1)) == ((1,), ())
    assert board.after(deal(1, 2, 3, 4)).redeal_key() == ()


def test_only_a_simulated_match_is_stopped_for_being_long():
    rules = rules_of("euchre")
    simulated, real = Scoreboard.start(rules).after(deal(1, 0, 1, 0)), joined(rules, "1,0")
    for _ in range(rules.match.longest - 1):
        assert not simulated.is_over
        simulated, real = simulated.after(deal(*NONE)), real.after(deal(*NONE))
    assert simulated.placing(0) == Placing(0, True, 1, rules.match.longest, False)
    assert not real.after(deal(*NONE)).is_over


def test_a_joined_match_takes_the_users_length_and_seat():
    board = joined(rules_of("callbreak"), "me=4,next=1,across=2,prev=3", "2/3", me=2)
    assert board.standing() == Standing((20, 30, 40, 10), 2, 3)
    board = board.after_totals((20, 30, 50, 10), NONE)
    assert (board.standing(), board.seat_of(2)) == (Standing((30, 50, 10, 20), 3, 3), 1)
    assert board.after(deal(*NONE)).placing(2).win_share == 1


def test_rules_for_a_single_deal_set_no_end_to_a_joined_match():
    assert not joined(rules_of("callbreak", "rounds=1")).after(deal(1, 2, 3, 4)).is_over


def test_a_hand_and_the_totals_show_the_round_of_oh_hell():
    game = load_game("ohhell", "hands=1-7-1")
    assert joined(game.rules).in_round_with({"hand_size": 3}).standing().round == 3
    late = joined(game.rules, "60,60,60,60")
    assert late.in_round_with({"hand_size": 3}).standing().round == 11
    three_cards = game.for_round(3).rules
    assert with_round_of_hand(three_cards, late.standing()).round == 11
    with pytest.raises(InputError, match="round 2 deals 2 cards, but the hand has 3"):
        with_round_of_hand(three_cards, Standing(NONE, 2, 13))
    with pytest.raises(InputError, match=r"round 6 or round 8\. Say which, as in --round 6"):
        with_round_of_hand(game.for_round(6).rules, read_standing(game.rules, "35,35,35,35", None, None))


def test_the_last_digit_of_a_spades_total_shows_its_bags():
    assert bags_shown_by(rules_of("spades"), (123, -37) * 2) == (3, 3, 3, 3)
    assert bags_shown_by(rules_of("hearts"), (13, 13, 0, 0)) == NONE


@pytest.mark.parametrize(
    ("written", "field"),
    [
        (("x,1", None, None), "scores"),
        (("500,1", None, None), "scores"),
        ((None, "3", None), "round"),
        (("1,1", None, "1,99"), "bags"),
    ],
)
def test_a_fault_in_a_standing_names_its_field(written, field):
    with pytest.raises(InputError) as raised:
        read_standing(rules_of("spades"), *written)
    assert raised.value.field == field


@given(st.sampled_from(["callbreak", "spades", "hearts"]), st.integers(0, 3), st.randoms())
def test_a_written_standing_is_read_back(name, me, random):
    rules = rules_of(name, "rounds=5" if name == "callbreak" else None)
    totals, bags = (
        tuple(random.randrange(top) for _ in range(rules.seating.sides)) * (4 // rules.seating.sides)
        for top in (99, rules.scoring.bag_limit or 1)
    )
    standing = Standing(totals, 3 if rules.match.rounds else 1, rules.match.rounds, bags)
    written = {field: text or None for field, text in write_standing(rules, standing, me).items()}
    assert read_followed_standing(rules, **written).by_seat(me) == standing


@given(st.sampled_from(["ohhell", "euchre", "hearts"]), st.integers(0, 99))
def test_many_matches_on_one_board_go_as_each_would_alone(name, seed):
    rules, rng = rules_of(name), np.random.default_rng(seed)
    together, alone = Scoreboard.start(rules, 3), [Scoreboard.start(rules)] * 3
    while not together.is_over:
        (matches,) = (together.live & (rng.random(3) < 0.7)).nonzero()
        scores = np.tile(rng.integers(0, (rules.match.target or 99) // 2, (len(matches), 2)), 2)
        together = together.after_deals(matches, scores, scores * 0, scores * 0)
        for match, row in zip(matches, scores.tolist(), strict=True):
            alone[match] = alone[match].after(deal(*row))
    for match, board in enumerate(alone):
        assert (together.standing(match), together.placing(0, match)) == (board.standing(), board.placing(0))
    assert together.restarted().standing(2) == Scoreboard.start(rules).standing()


def test_hearts_totals_show_the_pass_and_a_known_pass_rules_out_a_round_without_one():
    rules = rules_of("hearts")
    assert setup_shown_by(rules, (13, 13, 20, 6)) == {"direction": "across"}
    assert round_shown_by(rules, (26, 26, 26, 0)) == 2  # one moon, and not three ordinary deals
    assert round_shown_by(rules, (52, 52, 52, 26)) == 8
    assert round_shown_by(rules, (52, 52, 52, 26), has_pass=True) == 6
    assert round_shown_by(rules, (1, 0, 0, 0)) is None
