from dataclasses import replace

import pytest

import cbsim
from cbsim.games.choices import PausedStep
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
from tests.helpers import STORED, legal_names, played_deals, sampled_hands, turns_of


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


@pytest.mark.parametrize("name", GAMES)
def test_strong_is_ahead_of_basic_under_every_preset(name):
    for rules in load_game(name).spec.rulebook.presets:
        first = cbsim.arena(["strong", "basic"] * 2, game=name, rules=rules, deals=2000).players[0]
        assert first.margin > 4 * first.margin_stderr, rules


def test_a_hand_of_small_cards_bids_nil_and_makes_it():
    ask = {"game": "spades", "rules": "nil", "bids": "3,6,2", "deals": 10_000}
    advice, casual = (cbsim.advise("963.T852.J74.Q53", me=me, **ask) for me in ("strong", "basic"))
    assert advice.best == casual.best == "nil"
    assert advice.options[0].make > casual.options[0].make > 0.75
    assert advice.options[0].make > 0.84


def test_partners_nil_is_believed():
    def partners_high_spades(bids):
        worlds = sampled_hands(load_game("spades", "nil"), "8652.AK4.KQ9.A83", 200, calls=bids)
        return sum(card in ("AS", "KS", "QS") for hands in worlds for card in hands[0])

    assert partners_high_spades("nil,3") < partners_high_spades("3,3") / 4


def test_strong_covers_its_partners_nil_and_attacks_an_opponents():
    """The same nils, made with the same hands, meet other players of the cards."""
    game = load_game("spades", "nil")
    deals = played_deals(game, ["strong"] * 4, 20_000)
    is_nil = deals.bids[:, 0] == 0

    def share_made(partner, opponents):
        simulator = Simulator(
            game, [read_policy(game, each) for each in ("strong", opponents, partner, opponents)]
        )
        deals.set_policies(simulator.indices)
        simulator.play_out(deals, rng_stream(0), steps=())
        return (deals.tricks[is_nil, 0] == 0).mean()

    assert (
        share_made("basic", "strong") + 0.04
        < share_made("strong", "strong")
        < share_made("strong", "basic") - 0.04
    )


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
    batch.set_dealt([f"AH AH TH TH KH KH QH QH JH JH {rest}".split()] * 4, game.rules.pack)
    values = PausedStep(Simulator(game, [read_policy(game, "strong")]), batch, 0).scores[0]
    assert SUITS[values.argmax()] == "H" and abs(values).max() < 24


def test_a_spades_side_near_the_penalty_takes_fewer_bags():
    def bags_taken(carried):
        rows = standing_rows(Standing((0,) * 4, bags=(carried, 4) * 2), 0)
        deals = played_deals(load_game("spades"), ["strong"] * 4, 20_000, known_rows=rows)
        return ((deals.next_bags[:, 0] - carried) % 10).mean()

    assert bags_taken(9) < bags_taken(0) - 0.05


def test_a_hearts_player_remembers_its_pass():
    """Its choices in the kernel's own deals are those that it makes when told its pass, and only then."""
    game, strong = load_game("hearts"), cbsim.player("strong")
    deals, changed = played_deals(game, ["strong"] * 4, 15), 0
    for index in range(15):
        for state, action in turns_of(game, deals, index)[4:-1]:
            view = view_of(state)
            assert strong.act(view) == str(action)
            changed += strong.act(replace(view, passed=())) != str(action)
    assert changed > 3


@pytest.mark.parametrize(
    ("name", "rules", "policy", "is_sound"),
    [
        ("spades", "nil", "strong", True),
        ("euchre", "stick-the-dealer=on", "strong", True),
        ("euchre", "standard", str(STORED / "weights-1-euchre.npz"), False),
    ],
    ids=["spades", "euchre", "barely trained"],
)
def test_the_audit_of_forced_options_finds_faults_only_in_a_poor_player(
    bench_script, name, rules, policy, is_sound
):
    audit = bench_script("audit")
    comparisons = list(audit["audit"](load_game(name, rules), policy, deals=1024))
    faults = [what for what, gain, error in comparisons if gain > audit["CLEARLY"] * error]
    assert comparisons and (not faults) == is_sound, faults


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
