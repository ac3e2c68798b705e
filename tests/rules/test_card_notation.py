import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from cbsim import InputError
from cbsim.rules.card_notation import read_hand
from tests.helpers import EVERY_CARD


@pytest.mark.parametrize(
    "text",
    [
        "AS TS 9S AH 4H 7D",
        "as,10s;9s, ah 4h\t7d",
        "1S TS 9S 1H 4H 7D",
        "14S 10S 9S 14H 4H 7D",
        "SA S10 S9 HA H4 D7",
        "A♠ 10♠ 9♠ A♥ 4♥ 7♦",
        "A♤ T♤ 9♤ A♡ 4♡ 7♢",
        "A♠️ 10♠️ 9♠️ A❤️ 4♥️ 7♦️",
        "A ♠ 10 ♠ 9 ♠ A ♥ 4 ♥ 7 ♦",
        "AS10S9SAH4H7D",
        "SASTS9HAH4D7",
        "♠AT9 ♥A4 ♦7",
        "♠ A 10 9 ♥ A 4 ♦ 7 ♣ —",
        "AT9♠ A4♥ 7♦",
        "S:A109 H:A4 D:7 C:-",
        "S: A109 H: A4 D: 7 C:",
        "AT9.A4.7.",
        "A109.A4.7.-",
        ["AS", "TS", "9S", "AH", "4H", "7D"],
    ],
)
def test_every_spelling_reads_alike(text):
    assert str(read_hand(text)) == "AS TS 9S AH 4H 7D"


@pytest.mark.parametrize(
    ("text", "hand"),
    [
        ("Qxx.Ax..x", "QS xS xS AH xH xC"),
        ("xH AH…", "AH xH ..."),
        ("AH 4H ...", "AH 4H ..."),
        ("Q9.A4.K.6...", "QS 9S AH 4H KD 6C ..."),
        ("AKQ...", "AS KS QS"),
        ("...", "..."),
        ("13S 12S 11S", "KS QS JS"),
    ],
)
def test_patterns(text, hand):
    assert str(read_hand(text)) == hand


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("AH AH", "AH is given 2 times"),
        ("AH 1H", "1 means the ace"),
        ("AH ZZ", "'ZZ' is not a card"),
        ("0H", "not a rank"),
        ("AH 4 KD", "'4' has no suit"),
        ("♠AK♥", "two readings"),
        ("A♠K", "two readings"),
        ("S:K1432", "two readings"),
        ("98xxxxxxx.A..", "7 x in spades, but only 6"),
        ("AH ... KD", "dots"),
        ("AH " * 1000, "limit"),
        (7, "text"),
    ],
)
def test_bad_hands_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_hand(text)


def test_1_beside_a_gets_a_warning():
    assert "1S was read as an ace" in read_hand("1S AH").warnings[0]
    assert not read_hand("1S 1H").warnings


@given(
    st.lists(st.sampled_from(EVERY_CARD), unique=True, max_size=13),
    st.sampled_from(["", " ", ",", "; "]),
    st.booleans(),
)
def test_cards_keep_their_order(cards, separator, suit_first):
    text = separator.join(card[::-1] if suit_first else card for card in cards)
    assert read_hand(text.replace("T", "10").lower()).cards == tuple(cards)


@settings(max_examples=200)
@given(st.text("AKQJT019x4SHDC♠:.-, …\x00é٣", max_size=14))
@example("AK♠ 10H")
def test_any_text_is_a_hand_that_reads_back_the_same_or_a_named_error(text):
    try:
        hand = read_hand(text)
    except InputError as error:
        assert str(error).endswith((".", "?"))
    else:
        again = read_hand(str(hand))
        assert set(hand.cards) <= set(EVERY_CARD)
        assert (sorted(again.cards), sorted(again.small)) == (sorted(hand.cards), sorted(hand.small))


@pytest.mark.parametrize(
    "words",
    [
        "ace of hearts, ten of hearts, king of clubs, two of clubs",
        "The Ace and 10 of Hearts, and the king and deuce of clubs.",
        "A of H, T of ♥, KC, two of club",
        "ace hearts ten hearts king clubs 2 clubs",
        "An ace of hearts, a ten of hearts, a king of clubs and a two of clubs",
        "Hearts: ace, ten; Clubs: king, 2",
        ["Ace of hearts", "10 of hearts", "King of clubs", "2 of clubs"],
    ],
)
def test_cards_in_words(words):
    assert read_hand(words).cards == ("AH", "TH", "KC", "2C")


def test_words_may_leave_cards_to_chance_but_not_a_suit():
    hand = read_hand("ace and small of hearts, ...")
    assert (hand.cards, hand.small, hand.open_ended) == (("AH",), ("H",), True)
    assert str(read_hand("ace and three small spades")) == "AS xS xS xS"
    for words in "ace of hearts, king", "ace of harts", "hearts ace clubs", "a 5 of hearts", "five spades":
        with pytest.raises(InputError):
            read_hand(words)


@pytest.mark.parametrize(
    "written",
    [
        "SQ9753.HA4.DKQ7.C642",
        "♠Q9753.♥A4.♦KQ7.♣642",
        "c642. dKQ7. hA4. sQ9753",
        "Q9753S.A4H.KQ7D.642C",
        "S:Q9753.A4.KQ7.C:642",
        "QS.9S.7S.5S.3S.AH.4H.KD.QD.7D.6C.4C.2C.",
    ],
)
def test_dots_may_split_suits_that_are_also_named(written):
    assert sorted(read_hand(written).cards) == sorted(read_hand("Q9753.A4.KQ7.642").cards)


@pytest.mark.parametrize("written", ["SAK.H.D-.C2", "SAK..D.C2", "SAK...C2", "SAK.-.-.C2"])
def test_a_named_suit_between_dots_may_be_void(written):
    assert read_hand(written).cards == ("AS", "KS", "2C")


def test_a_suit_that_is_named_out_of_its_place_among_unnamed_ones_is_refused():
    with pytest.raises(InputError, match="dots"):
        read_hand("HQ9753.A4.KQ7.642")
