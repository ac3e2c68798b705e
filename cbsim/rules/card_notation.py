"""Reading cards and hands in the ways that people write them.

These are all the same cards: "AS KS 4H", "AK♠ 4♥", "S:AK H:4", the PBN form "AK.4.." and "ace and king of
spades, four of hearts". The text is first normalised (`_plain`) and its words turned into letters
(`_without_words`). It is then split into **runs**, each some ranks of one suit (`_runs`), and each run
into ranks (`_ranks`). Text that could mean two things is refused, never guessed at.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle

from cbsim.errors import InputError, NotReviewable, check_length
from cbsim.rules.cards import (
    FULL_PACK,
    RANKS,
    SMALL,
    SUIT_NAMES,
    SUIT_SYMBOLS,
    SUITS,
    Card,
    Hand,
    Pack,
    check_small_cards,
    suit_named,
    suit_of,
)
from cbsim.rules.position import Cards
from cbsim.words import listed, quoted

LONGEST_TEXT = 2000  # characters, in one list of cards or one typed line
DOUBLE_PACK_HAND = 20  # a Pinochle hand of this many cards comes from a double pack
DOUBLE_PACK = "it is double-pack Pinochle, with hands of 20 cards, which cbsim does not play."

_PLAIN = str.maketrans(
    {symbol: suit for suit, symbols in SUIT_SYMBOLS.items() for symbol in symbols}
    | dict.fromkeys("–—−", "-")
    | dict.fromkeys(",;|[]\"'“”‘’", " ")
    | dict.fromkeys("\ufe0e\ufe0f\ufeff\u200b", "")  # emoji selectors and other invisible marks
)
_RUN = "[0-9TJQKAX-]"  # one character of a run of ranks, such as A1098 or Kxx, or - for a void
_SUIT_LAST = re.compile(f"({_RUN}+)([SHDC])")
_SUIT_FIRST = re.compile(f"([SHDC]):?({_RUN}*)")
# A word that can be read alone, because each of its runs has a suit.
_WHOLE_WORD = re.compile(f"(?:{_RUN}+[SHDC])+|(?:[SHDC]:?{_RUN}+)+")
_BARE_X = re.compile(r"(?<!\S)X(?!\S| [SHDC](?!\S))")  # an x with no suit after it
BARE_RANK = re.compile(f"10|[{RANKS}]", re.IGNORECASE)  # in a game, this is a card of the suit that was led
# A joker, by name or abbreviated, as in BJ, LJ and RJ for the big, little and red ones.
_JOKER = re.compile(r"\w*JOKERS?\b|🃏|(?<!\S)(?:[BLR]J|JL|JKR|JO)(?!\S)")
_NUMBERED = {"11": "J", "12": "Q", "13": "K", "14": "A"}

_RANK_WORDS = "TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN JACK QUEEN KING ACE".split()  # noqa: SIM905
_WORDS = (
    dict(zip(_RANK_WORDS, RANKS, strict=True))
    | {"DEUCE": "2", "TREY": "3", "KNAVE": "J", "SMALL": "X", "VOID": "-", "THE": "", "AND": ""}
    | {form.upper(): suit for suit, name in SUIT_NAMES.items() for form in (name, name[:-1])}
)
_A_COUNT = "|".join([*_RANK_WORDS[:7], "[2-8]"])  # of cards in one suit, as in three small spades
# "Five hearts" could be one card or five.
_COUNT_OF_SUIT = re.compile(
    rf"\b(?:{'|'.join(_RANK_WORDS[:7])}) (?:{'|'.join(SUIT_NAMES.values()).upper()})\b"
)
_RANKS_OF_SUIT = re.compile(rf"(?<!\S)((?:{_RUN}+ )+)OF ([SHDC])\b")


def read_hand(cards: Cards, pack: Pack = FULL_PACK) -> Hand:
    """Read a hand in any spelling. How many cards it should have is for the game to say."""
    text = _without_words(_plain(cards))
    # A PBN hand of spades alone ends in three dots too, but has no others.
    open_ended = text.endswith("...") and not re.fullmatch(rf"{_RUN}+\.\.\.", text)
    if open_ended:
        text = text[:-3].strip()
    written = _cards_as_written(text)
    named = tuple(card.replace("1", "A") for card in written if card[0] != "X")
    small = tuple(suit_of(card) for card in written if card[0] == "X")
    ones = [card for card in written if card[0] == "1"]  # aces, unless the writer meant tens
    _check_in_pack(written, pack)
    if small and pack.ranks != RANKS:
        raise InputError("x is a card from two to nine, and this game's pack starts at the nine. Name it.")
    check_small_cards(small, FULL_PACK.mask_of(named))
    warnings = []
    if ones and any(card[0] == "A" for card in written):
        warnings.append(f"{ones[0]} was read as an ace. If you meant the ten, write T or 10.")
    return Hand(named, small, open_ended, tuple(warnings), pack)


def read_cards(cards: Cards, what: str, pack: Pack = FULL_PACK) -> tuple[Card, ...]:
    """Read cards that must all be named, and return them in the order given. Errors call them `what`."""
    hand = read_hand(cards, pack)
    if not hand.exact:
        raise InputError(f"{what} must name every card: x and ... cannot stand for one.")
    return hand.cards


def read_played(cards: Cards, pack: Pack = FULL_PACK) -> tuple[Card, ...]:
    """Read cards in the order played. A small card may be written xH, or just x if it followed suit."""
    text = _without_words(_plain(cards))
    if text.endswith("..."):
        raise InputError("the cards played must be given one by one: ... cannot stand for any.")
    written = []
    for number, named in enumerate(_BARE_X.split(text)):
        written += (["X"] if number else []) + _cards_as_written(named.strip())
    _check_in_pack(written, pack)
    return tuple(card.replace("1", "A").replace("X", SMALL) for card in written)


def _cards_as_written(text: str) -> list[str]:
    """Return each card as a rank and a suit. The rank may still be 1, for an ace, or X."""
    if joker := _JOKER.search(text):
        raise NotReviewable(f"{quoted(joker[0])} is a joker, and cbsim does not play with jokers.")
    return [rank + suit for run, suit in _runs(text) for rank in _ranks(run)]


def _check_in_pack(written: Sequence[str], pack: Pack) -> None:
    for card, copies in Counter(card.replace("1", "A") for card in written if card[0] != "X").items():
        if card not in pack.bit:
            raise InputError(f"this game's pack has no {card}: its ranks are {listed(pack.ranks)}.")
        if copies > pack.copies > 1 and len(written) == DOUBLE_PACK_HAND and "9" not in "".join(written):
            raise NotReviewable(DOUBLE_PACK)
        if copies > pack.copies:
            hint = " 1 means the ace; write the ten as T or 10." if "1" + card[1] in written else ""
            only = "one" if pack.copies == 1 else "two"
            raise InputError(f"{card} is given {copies} times, but the pack has only {only}.{hint}")


def read_suit(written: object) -> str:
    """Read a suit from its letter, its symbol or its name, and return its letter."""
    if suit := suit_named(_plain(str(written))):
        return suit
    raise InputError(f"a suit is S, H, D or C, or its name, not {quoted(written)}.")


def _plain(cards: Cards) -> str:
    """Return the text in capitals, with letters for suit symbols and spaces for separators."""
    if not isinstance(cards, Iterable) or isinstance(cards, bytes):
        raise InputError(f"cards are written as text, such as 'AH KD', not {quoted(cards)}.")
    text = cards if isinstance(cards, str) else " ".join(map(str, cards))
    check_length(text, "the list of cards", LONGEST_TEXT)
    return unicodedata.normalize("NFKC", text).upper().translate(_PLAIN).strip()


def _without_words(text: str) -> str:
    """Return text with letters for words, so that ACE AND TEN OF HEARTS becomes A-TH.

    The dash only separates the ranks, so that two numbers are not read as one.
    """
    if "OF" not in text and not _WORDS.keys() & re.findall("[A-Z]{3,}", text):
        return text
    text = re.sub(r"(?<!\.)\.$", "", " ".join(text.split()))  # drop a sentence's full stop
    # Drop the article in "a king", and write "three small" as X X X.
    text = re.sub(rf"\bAN? (?=(?:{'|'.join(_RANK_WORDS)}|SMALL)\b)", "", text)
    text = re.sub(
        rf"\b({_A_COUNT}) SMALL\b", lambda cards: " ".join("X" * int(_WORDS.get(cards[1], cards[1]))), text
    )
    suits_come_first = text.startswith(tuple(name[:-1].upper() for name in SUIT_NAMES.values()))
    two_ways = re.search(r"\bA \w\w? OF\b", text) or (not suits_come_first and _COUNT_OF_SUIT.search(text))
    if two_ways:
        raise InputError(
            f"{quoted(two_ways[0].lower())} has two readings, as one card or as several. "
            "Write each card in full, such as five of hearts or 5H."
        )
    lettered = " ".join(re.sub("[A-Z]{3,}", lambda word: _WORDS.get(word[0], word[0]), text).split())
    return _RANKS_OF_SUIT.sub(lambda cards: "-".join(cards[1].split()) + cards[2], lettered)


def _runs(text: str) -> Iterator[tuple[str, str]]:
    """Yield each run of ranks with its suit."""
    if "." in text:
        yield from _pbn_runs(text)
        return
    words = text.split()
    for word in words:
        if not re.fullmatch(f"(?:{_RUN}|[SHDC]:?)+", word):
            raise InputError(f"{quoted(word)} is not a card. Write a rank and a suit, such as AH, TD or 7S.")
    loose = [word for word in words if not _WHOLE_WORD.fullmatch(word)]
    if loose:
        words = [_joined(words, loose[0])]
    for word in words:
        if word[0] in SUITS:
            yield from ((run, suit) for suit, run in _SUIT_FIRST.findall(word))
        else:
            yield from _SUIT_LAST.findall(word)


def _joined(words: list[str], loose: str) -> str:
    """Join text such as "S A K H 4" or "A K S 4 H" into one word, if it has only one reading.

    `loose` is the first word that cannot be read alone, which an error quotes.
    """
    # A dash marks each gap, so that 1 4 does not become 14.
    joined = "-".join(words)
    suits = [letter for letter in joined if letter in SUITS]
    if joined[0] in SUITS:
        ends_void = joined[-1] in SUITS and len(suits) < len(SUITS)
        each_heads_a_word = all(word[0] in SUITS or not set(word) & set(SUITS) for word in words)
        if len(set(suits)) == len(suits) and not ends_void and each_heads_a_word:
            return joined
    elif joined[-1] in SUITS and sum(word in SUITS for word in words) == len(suits):
        return joined
    if not set(loose) & set(SUITS):
        raise InputError(f"{quoted(loose)} has no suit of its own. Write a rank and a suit, such as 7S.")
    raise InputError(
        f"{quoted(loose)} has two readings: a suit may go with the ranks before it or after it. "
        "Write each card as a rank and a suit, such as AH."
    )


def _pbn_runs(text: str) -> Iterator[tuple[str, str]]:
    """Return each run with its suit, for a hand with dots between its suits, such as Q9753.A4.KQ7.642."""
    runs = [run.strip() for run in text.split(".")]
    named = [run for run in runs if run.strip("-")]
    if named and "..." not in text and all(set(run) & set(SUITS) for run in named):
        # Each part names its own suit, so the dots only separate them.
        return (each for run in named if run.strip("-:" + SUITS) for each in _runs(run))
    runs = [re.sub(f"^{suit}:?", "", run).replace(" ", "-") for run, suit in zip(runs, cycle(SUITS))]
    if len(runs) != len(SUITS) or not all(re.fullmatch(f"{_RUN}*", run) for run in runs):
        raise InputError(
            f"the dots in {quoted(text)} cannot be read. Dots split the four suits of a PBN hand, "
            "as in Q9753.A4.KQ7.642, or close a short hand as ..."
        )
    return zip(runs, SUITS, strict=True)


def _ranks(run: str) -> Iterator[str]:
    """Yield the ranks in a run such as A1098, leaving an ace written 1 as it is."""
    for part in run.split("-"):
        if part in _NUMBERED:
            yield _NUMBERED[part]
            continue
        if two_ways := re.search("1[1-4]", part):
            raise InputError(
                f"{two_ways[0]} in {quoted(part)} has two readings: one card, or an ace and another. "
                "Write A, K, Q, J and T as letters."
            )
        for rank in part.replace("10", "T"):
            if rank not in RANKS + "1X":
                raise InputError(f"{quoted(part)} is not a rank. Ranks are 2 to 9, T or 10, J, Q, K and A.")
            yield rank
