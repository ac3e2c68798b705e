"""The shared plain code takes the seats and the pack from the rules, as a toy game at other tables shows."""

import random

import numpy as np
import pytest

from cbsim.errors import InputError
from cbsim.games.bidding.rules import BiddingRules
from cbsim.games.inference import Constraints
from cbsim.positions.consistency import check_play
from cbsim.rules.actions import Decision, bid_of, names_of
from cbsim.rules.cards import Pack, suit_of
from cbsim.rules.deal_log import DealLog
from cbsim.rules.house_rules import Rulebook
from cbsim.rules.match import Match, MatchOdds
from cbsim.rules.numbers import read_seat
from cbsim.rules.played_cards import replay_cards
from cbsim.rules.rules import GameSpec
from cbsim.rules.scoreboard import Scoreboard
from cbsim.rules.scoring import ATTEMPTED, MADE, DealResult, Margins, Scoring
from cbsim.rules.seating import Seating
from cbsim.rules.trick_rules import TrickRules
from cbsim.rules.view import position_of, view_of

HAND_SIZE, ROUNDS = 6, 4


class ToyRules(BiddingRules):
    """Six cards each from a pack of 32, with spades as trumps. A trick scores 1, and an exact bid 10 more."""

    spec = GameSpec("toy", "Toy", Rulebook(()), decisions=(Decision.BID,), parts=("calls",), bids_tricks=True)
    pack = Pack("789TJQKA")
    trick_rules = TrickRules(HAND_SIZE, exact_bids=True)
    scoring = Scoring(stake=1)
    match = Match(ROUNDS, MatchOdds(floor=1, growth=1))
    bids = tuple(map(bid_of, range(HAND_SIZE + 1)))

    def __init__(self, players):
        super().__init__(self.spec.rulebook.choose(), {})
        self.players = players

    def result(self, state):
        made = [call.amount == tricks for call, tricks in zip(state.calls, state.play.won, strict=True)]
        scores = [tricks + 10 * exact for tricks, exact in zip(state.play.won, made, strict=True)]
        return DealResult(scores, [ATTEMPTED | (MADE if exact else 0) for exact in made])


@pytest.fixture(params=[3, 5])
def rules(request):
    return ToyRules(request.param)


def random_deal(rules, seed, standing=None):
    generator = random.Random(seed)
    cards = generator.sample(rules.pack.cards, rules.players * HAND_SIZE)
    log = DealLog.dealt(rules, [cards[seat :: rules.players] for seat in rules.seating.seats], None, standing)
    while not log.is_over:
        log = log.after(generator.choice(log.state.legal_actions()))
    return log


@pytest.mark.parametrize("seed", range(5))
def test_every_seat_bids_and_plays_in_turn_and_the_best_card_takes_each_trick(rules, seed):
    log, size = random_deal(rules, seed), rules.players
    assert [turn.state.to_move for turn in log.before_play.turns] == [*range(size)]
    play, leader, won = log.state.play, 0, [0] * size
    for start in range(0, size * HAND_SIZE, size):
        trick, seats = play.cards[start : start + size], play.seats[start : start + size]
        assert seats == tuple((leader + turn) % size for turn in range(size))
        strengths = [(suit == "S", suit == suit_of(trick[0]), "789TJQKA".index(rank)) for rank, suit in trick]
        leader = seats[strengths.index(max(strengths))]
        won[leader] += 1
    assert play.won == tuple(won)
    assert [sorted(play.played_by(seat)) for seat in range(size)] == list(map(sorted, log.start.dealt))
    assert [score % 10 for score in log.result().scores] == won and log.result().bags == (0,) * size


def test_a_view_has_a_figure_for_each_seat_and_only_its_own_cards(rules):
    for state, action in random_deal(rules, 0).turns:
        view = view_of(state)
        assert {len(each) for each in (view.won, view.scores, view.points, view.bags)} == {rules.players}
        assert view.hand == state.held(state.to_move) and str(action) in view.options
        position = position_of(rules, view)
        assert {len(each) for each in (position.known, position.void, position.meld)} == {rules.players}
        assert position.hand.pack is rules.pack


def test_a_deal_with_no_known_hand_is_replayed_from_its_calls_and_cards(rules):
    whole = random_deal(rules, 1)
    told = DealLog.dealt(rules).after_calls(names_of(whole.state.calls)).after_cards(whole.played)
    assert told.result() == whole.result()
    with pytest.raises(InputError, match=f"the auction ends after {rules.players} bids"):
        DealLog.dealt(rules).after_calls(["1"] * (rules.players + 1))


def test_the_last_seat_is_caught_holding_a_suit_that_it_did_not_follow(rules):
    last = rules.seating.dealer
    play, denials = replay_cards(rules.new_play(), [*("7H", "8H", "9H", "TH")[:last], "7C"])
    unseen = check_play(play, denials, Constraints(rules.seating.hands()), me=0)
    assert "AH" in unseen.denied[last] and unseen.mask.bit_count() == 32 - rules.players
    with pytest.raises(InputError, match=f"seat {rules.players} played 7C holding AH"):
        check_play(play, denials, Constraints(rules.seating.hands({last: ["AH"]})), me=0)


def test_a_match_passes_the_deal_round_the_table_and_keeps_each_players_total(rules):
    board, totals, dealers = Scoreboard.start(rules), [0] * rules.players, []
    while not board.is_over:
        result = random_deal(rules, len(dealers), board.standing()).result()
        for player, score in zip(board.seated(), result.scores, strict=True):
            totals[player] += score
        dealers.append(board.seated()[-1])
        board = board.after(result)
    assert dealers == [(round - 1) % rules.players for round in range(ROUNDS)]
    for player, total in enumerate(totals):
        assert board.standing().totals[board.seat_of(player)] == total
        assert board.placing(player).place == sum(other > total for other in totals)


def test_a_seat_is_read_within_the_table(rules):
    assert read_seat("Dealer", rules.seating) == read_seat(rules.players, rules.seating) == rules.players - 1
    with pytest.raises(InputError, match=f"{rules.players} or dealer"):
        read_seat(rules.players + 1, rules.seating)


@pytest.mark.parametrize(
    ("seating", "scores", "margins"),
    [
        (Seating(3), [6, 2, 1], [4.5, -1.5, -3]),
        (Seating(4), [6, 0, 0, 3], [5, -3, -3, 1]),
        (Seating(5), [8, 4, 0, 0, 0], [7, 2, -3, -3, -3]),
        (Seating(4, partners=True), [5, 2, 5, 2], [3, -3, 3, -3]),
        (Seating(6, partners=True), [6, 2, 1] * 2, [4.5, -1.5, -3] * 2),
    ],
)
def test_a_margin_is_the_lead_over_the_mean_of_the_other_sides(seating, scores, margins):
    assert Margins(seating, sign=1).in_points(np.array(scores)).tolist() == margins
    assert Margins(seating, sign=-1).in_points(-np.array(scores)).tolist() == margins
