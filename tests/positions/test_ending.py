"""Endings that are posed without their history."""

import json
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cbsim
from cbsim.games.registry import GAMES, load_game
from cbsim.rules.actions import names_of
from cbsim.rules.cards import without
from cbsim.rules.scoring import TOOK
from tests.helpers import every_variant, games, played_deals, seeds, turns_of
from tests.positions.asking import question, quick_advice

ENDING = {
    "hand": "QS 9S 4H",
    "seat": 1,
    "calls": "3,2,3,4",
    "won": "3,2,2,3",
    "unseen": "KS 2S JH 8H 5H TD 3D 6C 5C",
}


def ending_in(state, every_hand_known=False):
    """Return the keywords that pose a state in the play as an ending."""
    play, me, rules = state.play, state.to_move, state.rules
    others = [seat for seat in rules.seating.seats if seat not in (me, *play.absent)]
    keywords = {
        "hand": state.held(me),
        "game": rules.spec.name,
        "rules": dict(rules.house.values),
        "seat": me + 1,
        "won": play.won,
        "unseen": [card for seat in others for card in state.held(seat)],
        "trick": play.trick,
        "calls": names_of(state.calls),
        **{part: value for part, value in state.public_parts.items() if part in rules.parts},
    }
    if play.rules.has_points:
        keywords["points"] = [rules.scoring.point_value * points for points in play.points]
    if melds := rules.meld(state):
        keywords["meld"] = {seat: cards or "none" for seat, cards in enumerate(melds, 1)}
    gone = without(play.cards, play.trick)
    for card, verb in rules.scoring.cards_to_credit(state.trump).items():
        if card in gone:
            seat = play.bonus_taker if verb == TOOK else play.seats[gone.index(card)]
            keywords.setdefault("gone", []).append(f"{seat + 1}:{card}")
    if every_hand_known:
        keywords["known"] = {seat + 1: state.held(seat) for seat in others if state.held(seat)}
    return keywords


def deals_played(game, seed, number):
    """Yield the states in the play of each of some deals, with the state at its end."""
    batch = played_deals(game, ["casual"] * 4, 32, seed)
    for lane in range(number):
        states = [state for state, _ in turns_of(game, batch, lane)]
        yield [state for state in states if state.play and state.decision], states[-1]


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=5)
@given(data=st.data(), seed=seeds)
def test_any_real_position_can_be_posed_and_has_its_legal_cards(name, data, seed):
    ((states, _),) = deals_played(data.draw(games(name)), seed, 1)
    for state in states[seed % 3 :: 3]:
        assert set(question(**ending_in(state)).actions) == set(state.legal_actions())
    for state in [states[seed % len(states)]] if states else []:
        best = quick_advice(**ending_in(state), deals=32, opponents="basic").options[0]
        won = state.play.won[state.to_move]
        assert sum(best.suit_tricks.values()) == pytest.approx(best.mean_tricks - won)
        assert not any(best.tricks[:won])


@every_variant
def test_the_last_trick_with_every_hand_known_scores_as_the_real_deal_did(variant):
    game = load_game(variant["game"], variant["rules"])
    finished = [(states, end) for states, end in deals_played(game, 0, 6) if states]
    assert finished
    for number, (states, end) in enumerate(finished):
        state = states[-1 - number % end.play.trick_size]  # each place in the trick in turn
        position = ending_in(state, every_hand_known=True)
        (only,) = quick_advice(**position, deals=32, opponents="basic", me="basic").options
        assert only.expected_score == pytest.approx(
            end.result().scores[state.to_move] / game.rules.scoring.unit
        )


def test_two_tricks_agree_with_counting_every_layout():
    """Leading the queen from Q2 wins unless the king is out, so only the two's trick is in doubt."""
    unseen = ["KS", "3H", "4H", "5H", "6H", "7H"]
    advice = quick_advice("QS 2S", seat=1, calls="3,2,3,4", won="3,2,3,3", unseen=unseen, deals=2000)
    assert advice.options[0].mean_tricks == 4  # the king takes one trick, and the other spade ruffs or wins
    layouts = [hand for hand in combinations(unseen, 2) if "KS" in hand]
    assert advice.holders["KS"][1] == pytest.approx(len(layouts) / 15, abs=0.04)


def test_voids_and_known_cards_shape_the_layouts():
    advice = quick_advice(**ENDING, void=["2:H", "3:hearts"], known="2:KS", deals=500)
    assert advice.holders["JH"] == [0, 0, 0, 1] and advice.holders["KS"] == [0, 1, 0, 0]
    assert set(advice.holders) == set(ENDING["unseen"].split())


def test_a_trick_that_was_not_beaten_shows_that_nothing_could():
    position = ENDING | {"seat": 3, "unseen": "KS 2S JH TD 3D 6C 5C", "trick": "8H 5H"}
    assert quick_advice(**position, deals=500).holders["JH"][1] == 0


def test_the_answer_says_what_it_assumed(cli):
    flags = "--seat", 1, "--won", "3,2,2,3", "--unseen", "KS 2S JH 8H 5H TD 3D 6C 5C", "--deals", 100
    status, out, _ = cli("advise", "QS 9S 4H", "--game", "hearts", *flags)
    assert (
        status == 0
        and "every layout" in out
        and "as 3,2,2,2. To say otherwise, give --points" in out
        and "Unseen: ♠K2" in out
    )
    given = json.loads(
        cli("advise", "QS 9S 4H", "--game", "hearts", "--points", "9,0,0,0", *flags, "--json")[1]
    )
    assert len(given["assumed"]) == 1 and given["options"][0]["mean_points"] >= 9


def test_a_pinochle_ending_without_meld_is_still_a_contest():
    advice = quick_advice(
        "AH 9C",
        game="pinochle",
        bids="30,pass,pass,pass",
        trump="H",
        seat=1,
        won="5,5",
        points="10,10",
        unseen="TH KC AC 9D JD QD",
        deals=500,
    )
    assert "17 for seat 1" in advice.to_dict()["assumed"][-1] and 0 < advice.options[0].make < 1
    assert (
        "Meld with" not in advice._repr_html_() and "your side won 5 with 10 points" in advice._repr_html_()
    )


JACK_HAS_GONE = {
    "hand": "2S 3S",
    "game": "hearts",
    "rule": "jack=on",
    "seat": 1,
    "won": "3,3,3,2",
    "points": "5,8,13,0",
    "unseen": "4S 5S 6S 7S 8S 9S",
    "scores": "50,95,60,50",
    "deals": 32,
}
HONOURS_HAVE_GONE = {
    "hand": "AS",
    "game": "whist",
    "rule": "honours=on",
    "turned": "KS",
    "seat": 1,
    "won": "6,6",
    "unseen": "2H 3H 4H",
    "deals": 32,
}


def test_the_jack_that_has_gone_scores_for_the_seat_that_took_it():
    ours, theirs = (quick_advice(**JACK_HAS_GONE, gone=gone).options[0] for gone in ("1:JD", "4:JD"))
    assert (ours.expected_score, ours.win) == (-5, 1) and (theirs.expected_score, theirs.win) == (5, 0)


def test_honours_that_have_gone_score_for_the_side_that_held_them():
    """The dealer turned up the king, so only the queen and the jack need to be placed."""
    for gone, score in ("1:QS 3:JS", 3), ("1:QS 2:JS", 1):
        assert quick_advice(**HONOURS_HAVE_GONE, gone=gone).options[0].expected_score == score


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        (JACK_HAS_GONE, "depends on who took JD. Add the seat, as in --gone 1:JD"),
        (JACK_HAS_GONE | {"gone": "4:JD", "won": "3,3,5,0"}, "seat 4 took JD, but it has won no trick"),
        (JACK_HAS_GONE | {"gone": "1:JD 2:JD"}, "JD is given as gone 2 times"),
        (JACK_HAS_GONE | {"gone": "1:4S"}, "4S is still in play"),
        (JACK_HAS_GONE | {"gone": "1:JD", "rule": ()}, "JD does not score once it has gone.*jack=on"),
        (
            JACK_HAS_GONE | {"gone": "1:JD 3:QS"},
            r"QS does not score once it has gone. Leave it out of --gone.$",
        ),
        (JACK_HAS_GONE | {"gone": "1:JD", "points": None}, "match depends on who has taken the points"),
        (HONOURS_HAVE_GONE, "depends on who held QS and JS"),
        (HONOURS_HAVE_GONE | {"gone": "1:KS QS JS"}, "seat 1 held KS, but seat 4 turned it up"),
        (
            {"hand": "AH", "game": "pinochle", "bids": "30,pass,pass,pass", "trump": "H", "seat": 1}
            | {"won": "6,5", "points": "12,10", "unseen": "TH 9D JD", "scores": "100,90", "meld": "1:none"},
            "match depends on each seat's meld, and seat 2's is not given",
        ),
    ],
)
def test_an_ending_asks_for_whatever_has_already_scored(position, cause):
    with pytest.raises(cbsim.InputError, match=cause) as refused:
        question(**position)
    assert refused.value.field in ("gone", "points", "meld")


def test_an_ending_does_not_ask_what_its_tricks_already_show():
    only_taker = JACK_HAS_GONE | {"won": "11,0,0,0", "points": None}
    assert quick_advice(**only_taker).options[0].expected_score == -26 - 10


def test_euchre_may_list_the_undealt_cards_as_unseen():
    unseen = without(load_game("euchre").rules.pack.bit, ["JH", "AS", "9H", "AC", "KC", "QC", "JC", "TC"])
    position = {"game": "euchre", "turned": "9H", "calls": "order", "seat": 1, "won": "2,1"}
    advice = quick_advice("JH AS", **position, unseen=unseen[:10], deals=2000)
    assert sum(map(sum, advice.holders.values())) == pytest.approx(6)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"won": "3,2,2,4"}, "11 tricks won and 3 cards in your hand come to 14, not 13"),
        ({"won": "3,7"}, "won needs four numbers"),
        ({"won": "0,5,2,3"}, "you lead to this trick, and so won the last, but seat 1 is given no tricks"),
        ({"won": None}, "needs the tricks that each seat has won. Add --won"),
        ({"seat": None}, "an ending needs your seat. Add --seat"),
        ({"unseen": None}, "needs the cards in the other hands. Add --unseen"),
        ({"unseen": "KS 2S"}, "the other hands hold 9 cards, but the unseen cards come to 2"),
        ({"unseen": "QS 2S JH 8H 5H TD 3D 6C 5C"}, "QS is given 2 times.*in your hand and unseen"),
        ({"trick": "2H 3H 6H 7H"}, "a trick of 4 cards is over"),
        ({"played": "2H"}, "Give one or the other"),
        ({"calls": "3,2"}, "give all four calls"),
        ({"points": "1,2,3,4"}, "carry no points"),
        ({"void": "1:H"}, "seat 1 has 4H, so it is not out of hearts"),
        ({"void": "2:H", "known": "2:JH"}, "seat 2 has JH"),
        ({"void": "2:H 3:H 4:H"}, "seats 2, 3 and 4 are out of hearts, and must still hold 9 cards"),
        ({"void": "2:SHD"}, "seat 2 is out of spades, hearts and diamonds"),
        ({"void": "H"}, "a void is written with its seat"),
        ({"known": "2:KS 2S JH 8H"}, "seat 2 is given 4 cards, not 3"),
        ({"game": "hearts", "calls": None, "points": "1,2,3,4"}, "carry 9 points, not 10"),
        ({"game": "hearts", "calls": None, "won": "8,2,0,0", "points": "0,0,9,0"}, "9 points in 0 tricks"),
        ({"game": "whist", "calls": None, "turned": "QS"}, "QS cannot be with seat 1 and with seat 4"),
        ({"game": "ohhell", "won": "1,1,1,1", "turned": "KS"}, "KS was turned up"),
        (
            {"seat": 3, "trick": "8H 5H", "unseen": "KS 2S JH TD 3D 6C 5C", "known": "2:JH"},
            "in trick 11 seat 2 played 5H holding JH, but must beat 8H",
        ),
    ],
)
def test_an_ending_that_cannot_be_is_refused_with_the_cause(changes, cause):
    with pytest.raises(cbsim.InputError, match=cause) as refused:
        question(**ENDING | changes)
    assert "--" not in refused.value.cause  # flags belong in the remedy, which each front end spells


def test_batch_reads_an_endings_columns_only_beside_won_and_unseen(batch):
    status, (row,), _ = batch("hand,points,won\nQ9753.A4.KQ7.642,12.5,yes\n")
    assert status == 0 and row["best"] and row["points"] == "12.5"
    header, cells = ";".join(ENDING), ";".join(map(str, ENDING.values()))
    status, (row,), errors = batch(f"{header};void\n{cells};2:H\n")
    assert status == 0 and "Warning" not in errors and row["best"] in ENDING["hand"].split()
