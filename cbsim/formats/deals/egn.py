"""Reading Euchre Game Notation 1.x, and Euchre Match Notation, which holds several such games.

Both are JSON. They list players and hands by chair, a number that a player keeps for the whole game.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import takewhile
from typing import Annotated, Any

import msgspec

from cbsim.errors import InputError, NotReviewable
from cbsim.formats.deals.written import DealInFile, GameChooser, WrittenDeal, chairs_by_seat
from cbsim.formats.notation.actions import read_calls
from cbsim.reading.shapes import with_shape
from cbsim.rules.actions import DEFEND_ALONE, PASS
from cbsim.rules.card_notation import read_cards
from cbsim.rules.cards import Card, Pack
from cbsim.rules.numbers import read_count
from cbsim.words import quoted

GAME_TYPE, MATCH_TYPE = "Euchre Game Notation", "Euchre Match Notation"
CHAIRS = 4

# The notation's rules that are fixed in cbsim, with the value that it plays by. Any other value gets a
# warning, and so does any rule that is switched on and is not named here or in `_READ_ELSEWHERE`.
_AS_IN_CBSIM = {"min_rank": 9, "loner_march_score": 4, "loner_euchred_score": 2, "num_players": CHAIRS}
_SWITCHES = {"canadian": "canadian-loner", "defend_alone": "defend-alone"}  # each with cbsim's name for it
_READ_ELSEWHERE = ("std", "winning_score", "num_deals", "loner_lead", *_SWITCHES)
_SAME_COLOUR = {"S": "C", "C": "S", "H": "D", "D": "H"}


class _Player(msgspec.Struct):
    name: str
    id: str = ""


class _Metadata(msgspec.Struct):
    players: list[str | _Player] = []
    ruleset: dict[str, Any] = {}


class _Game(msgspec.Struct):
    version: str
    deals: list[Any]
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)


class _GameOfMatch(msgspec.Struct, rename="camel"):
    game_data: _Game
    players: list[str] = []


class _Match(msgspec.Struct):
    metadata: _Metadata
    games: list[_GameOfMatch]


_Hands = Annotated[list[list[str]], msgspec.Meta(max_length=CHAIRS)]


class _InitialState(msgspec.Struct, rename="camel"):
    dealer: int | float | str
    up_card: str
    player_cards: _Hands = []
    early_player_cards: _Hands = msgspec.field(default_factory=list, name="player_cards")  # in version 1.0


class _Bidding(msgspec.Struct, rename="camel", tag="EUCHRE_BIDDING"):
    calls: list[str]
    is_alone: bool = False
    alone_defender: int = -1
    discard: str | None = None
    card_exchanges: list[Any] = []


class _Play(msgspec.Struct, rename="camel", tag="TRICK_PLAY"):
    tricks: list[list[str]]
    is_alone: bool = False


class _Deal(msgspec.Struct, rename="camel"):
    initial_state: _InitialState
    phases: list[_Bidding | _Play]


def is_egn(value: Mapping[str, Any]) -> bool:
    return "fileType" in value or {"version", "deals"} <= value.keys()


def egn_deals(value: Mapping[str, Any]) -> Iterator[DealInFile]:
    """Yield the deals as they were played. Annotations and alternative lines are passed over."""
    kind = " ".join(str(value.get("fileType", GAME_TYPE)).split()).title()
    if kind not in (GAME_TYPE, MATCH_TYPE):
        raise InputError(f"its fileType is {quoted(value['fileType'])}, and not {GAME_TYPE} or {MATCH_TYPE}.")
    if kind == GAME_TYPE:
        game = with_shape(value, _Game)
        yield from _deals_of(game, game.metadata.players, "")
        return
    match = with_shape(value, _Match)
    by_id = {player.id: player for player in match.metadata.players if isinstance(player, _Player)}
    for number, each in enumerate(match.games, 1):
        yield from _deals_of(each.game_data, [by_id.get(id, id) for id in each.players], f"game {number}, ")


def _deals_of(game: _Game, players: Sequence[str | _Player], place: str) -> Iterator[DealInFile]:
    if game.version.partition(".")[0] != "1":
        raise InputError(f"this is version {quoted(game.version)} of {GAME_TYPE}, and cbsim reads version 1.")
    given = {chair: each if isinstance(each, str) else each.name for chair, each in enumerate(players)}
    names = [given.get(chair) or f"player {chair}" for chair in range(CHAIRS)]
    for number, deal in enumerate(game.deals, 1):
        yield DealInFile(f"{place}deal {number}", partial(_read_deal, deal, names, game.metadata.ruleset))


def _read_deal(
    value: object, names: Sequence[str], ruleset: Mapping[str, Any], choose_game: GameChooser
) -> WrittenDeal:
    if isinstance(value, str):
        raise NotReviewable(
            "it is in the condensed form, which cbsim does not read. Expand it with egn-convert."
        )
    if (
        ruleset.get("num_players", CHAIRS) != CHAIRS
        or ruleset.get("min_rank", 9) != 9
        or ruleset.get("joker")
    ):
        raise NotReviewable("it is not for four players and the pack of 24, as Euchre is in cbsim.")
    deal = with_shape(value, _Deal)
    start = deal.initial_state
    bidding = next((phase for phase in deal.phases if isinstance(phase, _Bidding)), _Bidding([]))
    play = next((phase for phase in deal.phases if isinstance(phase, _Play)), _Play([]))
    if bidding.card_exchanges or {"n", "x"}.intersection(bidding.calls):
        raise NotReviewable("it has an exchange, or a call that is not of a suit, and cbsim has neither.")

    bids = [call for call in bidding.calls if call.lower() != "pass"]
    tricks = [card for trick in play.tricks for card in trick]
    game = choose_game("euchre", _house_rules(ruleset, bidding, start.up_card, tricks))
    seating = game.rules.seating
    # A card may be written relative to trump, as Jt is. Trump is the suit named, or else the one turned up.
    # If neither is a real suit, then the whole deal is written that way, and any suit will do.
    suits = (suit.upper() for suit in (*bids[-1:], start.up_card[1:]) if suit.upper() in _SAME_COLOUR)
    cards_of = partial(_cards_of, trump=next(suits, "S"), pack=game.rules.pack)
    turned = cards_of([start.up_card])
    if not turned:
        raise NotReviewable("the card that was turned up is not known.")

    alone = bool(bids) and (bidding.is_alone or play.is_alone)
    calls = [*bidding.calls[:-1], f"{bidding.calls[-1]}-alone"] if alone else bidding.calls
    chairs = chairs_by_seat(start.dealer, seating)
    maker = (len(calls) - 1) % CHAIRS
    if alone and bidding.alone_defender >= 0:
        calls = [*calls, *_calls_of_defenders(chairs[maker], bidding.alone_defender)]
    hands = [*(start.player_cards or start.early_player_cards), *seating.hands()]
    return WrittenDeal(
        game,
        players=tuple(names[chair] for chair in chairs),
        hands=tuple(cards_of(hands[chair]) for chair in chairs),
        calls=read_calls(game, calls),
        played=cards_of(takewhile(_is_known, tricks)),
        gave=seating.hands({seating.dealer: cards_of([bidding.discard] if bidding.discard else [])}),
        public_parts={"turned": turned[0]},
        leader=(maker + 1) % CHAIRS if alone and ruleset.get("loner_lead") == "LEFT_OF_LONER" else None,
        other_rules=tuple(
            name
            for name, set_to in ruleset.items()
            if name not in _READ_ELSEWHERE and set_to != _AS_IN_CBSIM.get(name, False)
        ),
    )


def _house_rules(
    ruleset: Mapping[str, Any], bidding: _Bidding, turned: str, played: Sequence[str]
) -> dict[str, Any]:
    """Return the house rules that the file states, and those that the deal shows must have applied."""
    thrown_in = [call.lower() for call in bidding.calls] == ["pass"] * 2 * CHAIRS
    # `std` is short for stick the dealer, and is on by default.
    rules = {"stick-the-dealer": "on" if ruleset.get("std", True) and not thrown_in else "off"}
    rules |= {rule: "on" for name, rule in _SWITCHES.items() if ruleset.get(name)}
    if bidding.alone_defender >= 0:
        rules["defend-alone"] = "on"
    if bidding.discard == turned and turned not in played:
        rules["discard-turned"] = "on"
    if ruleset.get("winning_score"):
        rules["target"] = ruleset["winning_score"]
    return rules


def _calls_of_defenders(maker: int, lone_defender: int) -> list[str]:
    """Return the defenders' calls, which the notation leaves out. Both arguments are chairs."""
    turns_after = (read_count(lone_defender, "the lone defender", 0, CHAIRS - 1) - maker) % CHAIRS
    if turns_after % 2 == 0:
        raise InputError("its lone defender is on the maker's side.")
    return [str(DEFEND_ALONE)] if turns_after == 1 else [str(PASS), str(DEFEND_ALONE)]


def _is_known(card: str) -> bool:
    return "x" not in card.lower()


def _cards_of(written: Iterable[str], trump: str, pack: Pack) -> tuple[Card, ...]:
    """Read a list of cards, leaving out any that is written with an x for unknown.

    R and L are the right and left bowers, and the rank N is a nine. The suit t is trump, n ("next") is the
    other suit of its colour, and g ("green") is a suit of the other colour.
    """
    other_colour = "D" if trump in "SC" else "C"
    bowers = {"R": "J" + trump, "L": "J" + _SAME_COLOUR[trump]}
    ranks, suits = {"N": "9"}, {"t": trump, "n": _SAME_COLOUR[trump], "g": other_colour}
    cards = [
        bowers.get(card) or ranks.get(card[:1], card[:1]) + suits.get(card[1:], card[1:])
        for card in filter(_is_known, written)
    ]
    return read_cards(cards, "a list of cards", pack)
