import runpy
from dataclasses import replace
from pathlib import Path

import pytest

import cbsim
from cbsim.games.choices import PosedStep
from cbsim.games.dealer import draw_fresh_deals
from cbsim.games.named_policies import read_policy
from cbsim.games.registry import GAMES, load_game
from cbsim.games.shipped_weights import shipped_weights_path
from cbsim.games.simulator import Simulator
from cbsim.kernel.batch import standing_rows
from cbsim.kernel.simd.rng import rng_stream
from cbsim.rules.cards import SUITS, rank_of, suit_of
from cbsim.rules.match import Standing
from cbsim.rules.view import view_of
from tests.helpers import legal_names, played_deals, turns_of


@pytest.mark.parametrize("rules", ["standard", "bhoos", "call-bridge"])
def test_strong_never_wastes_a_high_card(rules):
    """A card that loses, or that wins from the last seat, is the cheapest of its suit that does so."""
    game = load_game(rules=rules)
    deals = played_deals(game, ["strong"] * 4, 100)
    for index in range(100):
        for state, action in turns_of(game, deals, index):
            if trick := state.play and state.play.trick:
                played = action.card
                wins = {card: state.play.winning_card([*trick, card]) == card for card in legal_names(state)}
                alike = [
                    card for card in wins if suit_of(card) == suit_of(played) and wins[card] == wins[played]
                ]
                if not wins[played] or len(trick) == 3:
                    assert played == min(alike, key=rank_of)


def test_every_preset_of_strong_is_ahead_of_strong_1():
    for name in GAMES:
        for rules in load_game(name).spec.rulebook.presets:
            partner = "strong" if load_game(name).rules.trick_rules.partners else "strong-1"
            first = cbsim.arena(
                ["strong", "strong-1", partner, "strong-1"], game=name, rules=rules, deals=30_000
            ).players[0]
            assert first.margin > 2 * first.margin_stderr, (name, rules)


def test_a_hand_of_small_cards_bids_nil_and_makes_it():
    ask = {"game": "spades", "rules": "nil", "bids": "3,6,2", "deals": 10_000}
    advice, casual = (cbsim.advise("963.T852.J74.Q53", me=me, **ask) for me in ("strong", "basic"))
    assert advice.best == casual.best == "nil"
    assert advice.options[0].make > casual.options[0].make > 0.75
    assert advice.options[0].make > 0.84


def test_partners_nil_is_believed_and_covered():
    ask = {"game": "spades", "rules": "nil", "bids": "nil,3", "only": "7", "deals": 4000}
    assert cbsim.advise("AKQ5.AK4.KQ9.A83", **ask).options[0].expected_score > 126
    # `strong` gives up tricks to set a nil. Opponents who do not leave about 150.
    assert cbsim.advise("AKQ5.AK4.KQ9.A83", opponents="basic", **ask).options[0].expected_score > 140


def test_strong_bids_nil_now_and_then_and_mostly_makes_it():
    deals = played_deals(load_game("spades", "nil"), ["strong"] * 4, 4000)
    nils = deals.bids == 0
    assert 0.03 < nils.mean() < 0.15 and (deals.tricks[nils] == 0).mean() > 0.7


def test_a_hooked_dealer_with_a_sure_trick_does_not_bid_zero():
    ask = {"game": "ohhell", "turned": "8H", "rule": "hook=on", "bids": "2,1,2", "deals": 4000}
    advice, at_random = (cbsim.advise("AH 2C 3C 4C 5C 6C", me=me, **ask) for me in ("strong", "random"))
    assert advice.best != "0"
    of_two = [each.table.set_index("option").expected_score["2"] for each in (advice, at_random)]
    assert of_two[0] > of_two[1]


def test_seven_passes_in_euchre_are_an_auction_like_any_other():
    ask = {"game": "euchre", "turned": "AH", "rule": "stick-the-dealer=on", "calls": ["pass"] * 7}
    advice = cbsim.advise("KS QS AC 9D TH", deals=4000, **ask)
    assert advice.best == "S" and not advice.warnings


@pytest.mark.parametrize("rest", ["9H 9H", "AS AD", "AS AS", "AC TC", "QS JD"])
def test_a_double_run_names_its_suit_with_a_value_far_from_wrapping(rest):
    game = load_game("pinochle")
    batch = draw_fresh_deals(game, 1, rng_stream(0))
    batch.set_dealt([f"AH AH TH TH KH KH QH QH JH JH {rest}".split()] * 4, game.spec.pack)
    values = PosedStep(Simulator(game, [read_policy(game, "strong")]), batch, 0).scores[0]
    assert SUITS[values.argmax()] == "H" and abs(values).max() < 24


def test_a_spades_side_near_the_penalty_takes_fewer_bags():
    def bags_taken(carried):
        rows = standing_rows(Standing(bags=(carried, 4) * 2), 0)
        deals = played_deals(load_game("spades"), ["strong"] * 4, 20_000, known_rows=rows)
        return ((deals.next_bags[:, 0] - carried) % 10).mean()

    assert bags_taken(9) < bags_taken(0) - 0.05


def test_a_hearts_player_remembers_its_pass():
    """Its choices in the kernel's own deals are those that it makes when told its pass, and only then."""
    game, strong = load_game("hearts"), cbsim.player("strong")
    deals, changed = played_deals(game, ["strong"] * 4, 30), 0
    for index in range(30):
        for state, action in turns_of(game, deals, index)[4:-1]:
            view = view_of(state)
            assert strong.act(view) == str(action)
            changed += strong.act(replace(view, passed=())) != str(action)
    assert changed > 3


@pytest.mark.parametrize(
    ("name", "rules", "strong_1_fails"), [("spades", "nil", True), ("euchre", "stick-the-dealer=on", False)]
)
def test_the_audit_of_forced_options_is_clean_and_can_find_faults(name, rules, strong_1_fails):
    audit = runpy.run_path(str(Path(__file__).parents[2] / "benches/audit.py"))

    def faults(policy):
        comparisons = audit["audit"](load_game(name, rules), policy)
        return [what for what, gain, error in comparisons if gain > audit["CLEARLY"] * error]

    assert not faults("strong")
    assert bool(faults("strong-1")) == strong_1_fails


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("callbreak", "overtrick-limit=1"),
        ("callbreak", "call-bridge overtrick-limit=2"),
        ("hearts", "jack=on"),
        ("spades", "partners=off"),
        ("whist", "trump=none"),
        ("ohhell", "hands=13"),
        ("pinochle", "pass-cards=0"),
    ],
)
def test_under_a_rule_that_changes_the_play_it_beats_the_weights_that_ignore_it(name, rules):
    ignoring = str(shipped_weights_path(load_game(name)))
    partner = "strong" if load_game(name, rules).rules.trick_rules.partners else ignoring
    first = cbsim.arena(["strong", ignoring, partner, ignoring], game=name, rules=rules, deals=1000).players[
        0
    ]
    assert first.margin > 4 * first.margin_stderr
