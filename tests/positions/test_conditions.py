"""Deals that are dealt to a condition all fit it, and each that fits is as likely as it should be."""

import math
import random
from collections import Counter
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings

import cbsim
from cbsim import InputError
from cbsim.formats.notation.position import read_position
from cbsim.games.registry import GAMES, load_game
from cbsim.positions import conditions, direct_dealing
from cbsim.positions.fresh import deals_where
from cbsim.positions.question import question_of
from cbsim.rules.cards import without
from tests.helpers import HAND, hands_in_worlds, seeds

C = math.comb
HANDS = C(52, 13)
ONE_IN_A_MILLION = 'spades == 7 and next.hearts >= 6 and "AD KD" in across and prev.diamonds == 0'


def agree(rows, expected, errors=4):
    """Return whether each row's mean is within so many standard errors of its figure."""
    return (abs(rows["mean"] - np.array(expected, float)) <= errors * rows["stderr"] + 1e-12).all()


@pytest.mark.parametrize(
    ("keywords", "of", "exact"),
    [
        ({}, "spades == 5", C(13, 5) * C(39, 8) / HANDS),
        ({}, "aces == 0 and kings == 0", C(44, 13) / HANDS),
        ({}, '"AS KS" in next', 13 * 12 / 52 / 51),
        (
            {"hand": HAND},
            "max(next.spades, across.spades, prev.spades) <= 3",
            3 * C(13, 3) ** 2 * C(13, 2) / C(39, 8),
        ),
        ({"hand": "AS KS ..."}, "spades", 2 + 11 * 11 / 50),
        ({"game": "whist", "seat": 4}, "trumps", 1 + 12 * 12 / 51),
        ({"game": "whist"}, "dealer.trumps", 1 + 12 * 12 / 51),
        ({"game": "euchre", "turned": "9H"}, "bowers == 2", C(21, 3) / C(23, 5)),
        ({"game": "euchre"}, "trumps", 5 * (6 / 23)),
        ({"game": "pinochle"}, '"AS AS" in me', 12 * 11 / 48 / 47),
        ({"game": "pinochle"}, '"QS JD" in me', 1 - (2 * C(46, 12) - C(44, 12)) / C(48, 12)),
        ({"game": "ohhell", "round": 10}, "trumps == 0", C(39, 3) / C(51, 3)),
        (
            {"game": "hearts"},
            '"QS" in me and spades <= 3',
            sum(C(12, n) * C(39, 12 - n) for n in range(3)) / HANDS,
        ),
    ],
)
def test_a_chance_agrees_with_the_exact_count(keywords, of, exact):
    assert agree(cbsim.odds(of=of, deals="400k", **keywords), [exact])


def test_a_condition_that_one_deal_in_a_million_fits_is_dealt_directly_and_fairly():
    def ways(my_hearts, their_hearts):
        """Count the deals in which I have seven spades, and these are the hearts of me and the next seat."""
        total = 0
        for my_diamonds, their_diamonds in np.ndindex(7, 8):
            mine = 6 - my_hearts - my_diamonds, 13 - their_hearts - their_diamonds  # clubs; and black cards
            left = 11 - my_diamonds - their_diamonds  # the small diamonds, all of which are across
            if min(*mine, left) >= 0:
                me = C(13, 7) * C(13, my_hearts) * C(11, my_diamonds) * C(13, mine[0])
                them = (
                    C(13 - my_hearts, their_hearts)
                    * C(11 - my_diamonds, their_diamonds)
                    * C(19 - mine[0], mine[1])
                )
                total += me * them * C(24 - left, 11 - left)
        return total

    by_hearts = {(mine, theirs): ways(mine, theirs) for mine in range(7) for theirs in range(6, 14 - mine)}
    fitting = sum(by_hearts.values())
    condition = deals_where(load_game(), ONE_IN_A_MILLION).condition
    assert condition.share == pytest.approx(fitting / (HANDS * C(39, 13) * C(26, 13)), rel=0.05)
    assert condition.share < 2e-6 and condition.kept > 0.1
    expected = [
        sum(lengths[seat] * count for lengths, count in by_hearts.items()) / fitting for seat in (0, 1)
    ]
    rows = cbsim.odds(where=ONE_IN_A_MILLION, of=[ONE_IN_A_MILLION, "hearts", "next.hearts"], deals="200k")
    assert agree(rows, [1, *expected])


@pytest.mark.parametrize(
    ("game", "hand", "where"),
    [
        ("callbreak", "...", "max(longest, next.longest, across.longest, prev.longest) >= 7"),
        ("callbreak", "xS xS xH ...", 'max(spades, next.spades, prev.spades) == 6 and "AS" not in me'),
        ("hearts", "QS ...", "min(next.shortest, across.shortest, prev.shortest) < 1"),
        ("pinochle", "...", "aces > 4 or next.hearts > 6 or across.hearts == 0 and across.aces > 1"),
    ],
)
def test_where_any_seat_could_fit_a_deal_in_which_several_do_is_not_counted_twice(
    game, hand, where, monkeypatch
):
    asked = {"game": game, "of": ["voids + next.voids + across.voids + prev.voids", "next.hearts", "aces"]}
    at_random = cbsim.odds(hand, by=where, deals="3M", **asked).query("by == True")
    monkeypatch.setattr(conditions, "deal_directly", lambda *arguments, **keywords: None)
    monkeypatch.setattr(conditions, "COMMON", 2)
    recipes = []
    monkeypatch.setattr(
        conditions,
        "deal_by_cases",
        lambda *each: recipes.append(direct_dealing.deal_by_cases(*each)) or recipes[-1],
    )
    direct = cbsim.odds(hand, where=where, deals="300k", **asked)
    errors = np.hypot(direct["stderr"].to_numpy(), at_random["stderr"].to_numpy())
    assert recipes[0] and (abs(direct["mean"].to_numpy() - at_random["mean"].to_numpy()) <= 4 * errors).all()


def random_condition(game, rng):
    size, cards = game.rules.trick_rules.hand_size, list(game.rules.pack.bit)

    def term():
        seat = rng.choice(["me", "next", "across", "seat2", "us"])
        comparison = rng.choice([">=", "<=", "=="])
        names = [
            "spades",
            "hearts",
            "aces",
            "honours",
            "longest",
            "voids",
            *["trumps"] * (game.spec.name in ("whist", "euchre")),
        ]
        return rng.choice(
            [
                f'"{rng.choice(cards)}" {rng.choice(["in", "not in"])} {seat}',
                f"{seat}.{rng.choice(names)} {comparison} {rng.randint(1, size // 4 + 1)}",
                f"{seat}.{rng.choice(names)} > prev.{rng.choice(names)}",
            ]
        )

    return f"{term()} and ({term()} or {term()}) and {term()}", [term() for _ in range(3)]


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("most_ways", [40, direct_dealing.MOST_WAYS])
@settings(max_examples=4)
@given(seed=seeds)
def test_dealing_to_a_condition_gives_what_picking_from_random_deals_does(name, most_ways, seed):
    rng, game = random.Random(seed), load_game(name)
    where, measures = random_condition(game, rng)
    hand = rng.choice(["...", "AS KH ...", "xS xS xH ..." if len(game.rules.pack.ranks) == 13 else "9C ..."])
    keywords = {"game": name, "of": measures, "deals": "60k"}
    at_random = cbsim.odds(hand, by=where, **keywords | {"deals": "300k"}).query("by == True")
    if at_random.empty or at_random["deals"].min() < 300:
        return
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(direct_dealing, "MOST_WAYS", most_ways)  # with few, most ways are left to chance
        patch.setattr(conditions, "COMMON", 2)
        direct = cbsim.odds(hand, where=where, **keywords)
    errors = (
        np.hypot(direct["stderr"].to_numpy(), at_random["stderr"].to_numpy()) + 2 / at_random["deals"].min()
    )
    assert (abs(direct["mean"].to_numpy() - at_random["mean"].to_numpy()) <= 4.5 * errors).all(), where


def test_an_ending_has_each_layout_that_fits_equally_often():
    unseen, game = ["KS", "2S", "JH", "8H", "5H", "TD", "3D", "6C", "5C"], load_game()
    where = 'next.spades >= 1 and "JH" not in across'
    parts = {"seat": 1, "calls": "3,2,3,4", "won": "3,2,2,3", "unseen": unseen, "void": "4:H", "where": where}
    layouts = [
        (set(second), set(third))
        for second in combinations(unseen, 3)
        for third in combinations(without(unseen, second), 3)
        if {"KS", "2S"} & set(second)
        and "JH" not in third
        and not any("H" in card for card in without(unseen, second + third))
    ]
    worlds = hands_in_worlds(question_of(game, read_position(game, "QS 9S 4H", **parts)), 4000)
    counts = Counter((frozenset(hands[1]), frozenset(hands[2])) for hands in worlds)
    assert set(counts) == {tuple(map(frozenset, layout)) for layout in layouts}
    each = Fraction(4000, len(layouts))
    assert sum((count - each) ** 2 / each for count in counts.values()) < len(layouts) + 5 * math.sqrt(
        2 * len(layouts)
    )


MID_DEAL = {
    "callbreak": {"hand": "Q9753.A4.KQ7.642", "calls": "3,2,3,4", "played": "5H 9H KH AH"},
    "an x": {"hand": "Q9753.A4.KQ7.642", "calls": "3,2,3,4", "played": "5H xH KH AH"},
    "hearts": {
        "hand": "9753.A84.KQ7.K64",
        "game": "hearts",
        "passed": "QS AC 3C",
        "received": "8H KC 4C",
        "seat": 2,
        "played": "2C",
    },
}


@pytest.mark.parametrize("position", MID_DEAL.values(), ids=MID_DEAL)
def test_in_mid_deal_a_condition_agrees_with_the_same_slice_of_all_the_worlds(position):
    where, of = 'next.diamonds <= 2 and "AS" in across', ["prev.diamonds", "across.spades"]
    sliced = cbsim.odds(of=of, by=where, deals="30k", **position).query("by == True")
    direct = cbsim.odds(of=[*of, where], where=where, deals="8k", **position)
    assert direct["mean"].iloc[2] == 1
    errors = np.hypot(direct["stderr"].to_numpy()[:2], sliced["stderr"].to_numpy())
    assert (abs(direct["mean"].to_numpy()[:2] - sliced["mean"].to_numpy()) < 4 * errors).all()
    holders = cbsim.advise(where=where, deals=500, plan="off", **position).holders
    assert max(holders["AS"]) == pytest.approx(1)


def test_after_a_pass_a_hand_is_the_one_that_began_the_play():
    rows = cbsim.odds(of=['"QS AC 3C" in next', '"8H" in me'], deals=500, **MID_DEAL["hearts"])
    assert rows["mean"].tolist() == [1, 1]


def test_advice_can_depend_on_calls_that_are_not_given():
    def score(where):
        return cbsim.advise("...", seat=4, where=where, only=2, deals=4000).options[0].expected_score

    assert score("calls <= 6") > score("calls >= 10") + 1
    with pytest.raises(InputError, match="random calls afresh"):
        cbsim.advise("...", seat=4, where="calls > 6", opponents="random")


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"where": "spades > 13"}, "no deal fits 'spades > 13'"),
        ({"where": "spades >= 7 and next.spades >= 7"}, "no deal fits"),
        ({"hand": HAND, "where": '"AH" in next'}, "no deal fits"),
        ({"where": "tricks + next.tricks > 13"}, "a search of 20,000 deals found none that fits"),
        ({"game": "pinochle", "where": "best_meld == 199"}, "a search of 100,000 deals found none"),
        (
            {"game": "pinochle", "where": "best_meld > 35"},
            r"a search of 100,000 deals found only \d+ to fit",
        ),
        ({"rules": "redeal=no-spade", "where": "spades == 0"}, "that the rules and the position allow"),
        (
            {"where": '"2H" in next', **MID_DEAL["an x"]},
            "particular small hearts, and one was played as an x",
        ),
    ],
)
def test_a_condition_that_no_deal_fits_says_just_that(keywords, cause, monkeypatch):
    monkeypatch.setattr(conditions, "LONGEST_SEARCH", 100_000)
    monkeypatch.setattr("cbsim.studies.odds.source.LONGEST_SEARCH", 20_000)
    with pytest.raises(InputError, match=cause):
        cbsim.odds(of="aces", me="basic", opponents="basic", **keywords)


@pytest.mark.parametrize("name", ["tricks", "next.call", "made", "score"])
def test_advice_takes_no_condition_on_how_the_deal_goes(name):
    with pytest.raises(
        InputError, match=r"at character \d+ .* is not known until more of the deal is played"
    ):
        cbsim.advise(HAND, where=f"{name} > 1")
