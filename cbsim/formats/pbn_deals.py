"""What the tags of a PBN game say about a deal, including those that Trickster Cards adds for other games."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import takewhile
from typing import NamedTuple

from cbsim.errors import InputError, NotReviewable
from cbsim.formats.actions import read_calls
from cbsim.formats.cards import DOUBLE_PACK, DOUBLE_PACK_HAND, read_cards
from cbsim.formats.earlier_totals import with_earlier_totals
from cbsim.formats.lines import NumberedLines
from cbsim.formats.pbn import PbnGame, pbn_games
from cbsim.formats.trickster import Options, read_options
from cbsim.formats.written_deals import DealInFile, GameChooser, WrittenDeal, read_public_parts
from cbsim.games.registry import game_key, is_game
from cbsim.rules.cards import DEALER, NO_CARDS, SEATS, Card, Hands, Pack, hands_with, suit_named, without
from cbsim.rules.position import PUBLIC_PARTS
from cbsim.words import counted, quoted

COMPASS = ("N", "E", "S", "W")
COMPASS_NAMES = ("north", "east", "south", "west")
PASS_DIRECTIONS = ("none", "left", "across", "right")  # by how many seats on a pass goes
_BRIDGE_CALL = re.compile(r"[1-7](?:[SHDCN]|NT)|XX?|AP", re.IGNORECASE)


@dataclass(frozen=True)
class PbnDeal:
    """The deal that a PBN game's tags describe.

    Compass points count from 0 for north. `seat_of` turns them into seats, from the dealer's left.
    """

    tags: PbnGame

    @cached_property
    def hands(self) -> dict[int, str]:
        """The hands that are shown, by compass point, in the order written."""
        first, _, written = self.tags.value("deal").upper().partition(":")
        hands = written.split()
        if len(hands) != SEATS and first and all("." in hand or hand == "-" for hand in hands) and hands:
            raise NotReviewable(f"it has {counted(len(hands), 'hand')}, and a PBN deal for cbsim has four.")
        if first.strip() not in COMPASS or len(hands) != SEATS:
            raise InputError("a PBN deal is a direction, a colon and four hands.")
        if any(re.fullmatch(r"([^.]*\.){4}[HLJ]+", hand) for hand in hands):
            raise NotReviewable("it is played with jokers, which cbsim does not have.")
        start = COMPASS.index(first.strip())
        return {point % SEATS: hand for point, hand in enumerate(hands, start) if hand != "-"}

    def point_in(self, tag: str) -> int | None:
        written = self.tags.value(tag).upper()
        names = [*COMPASS, *map(str.upper, COMPASS_NAMES)]
        if written in ("", "-"):
            return None
        if written not in names:
            raise InputError(f"the {tag.capitalize()} tag is N, E, S or W, not {quoted(written)}.")
        return names.index(written) % SEATS

    @cached_property
    def dealer(self) -> int | None:
        """As its tag says, or else the player before the first to call."""
        dealer = self.point_in("dealer")
        if dealer is None and self.calls and not self.is_bridge:
            return (self._first_caller - 1) % SEATS
        return dealer

    def seat_of(self, point: int) -> int:
        if self.dealer is None:
            raise InputError('it does not say who dealt. Add a tag such as [Dealer "N"].')
        return (point - self.dealer - 1) % SEATS

    @property
    def game(self) -> str:
        """The game that it says it is, if it says."""
        return self.tags.value("gamecode") or self.tags.value("game")

    def check_game(self) -> None:
        """Refuse a game that cbsim does not play, though it may go by the name of one that it does."""
        if self.game and not is_game(self.game):
            raise NotReviewable(f"it is {quoted(self.game)}, which cbsim does not play.")
        if game_key(self.game) == "whist" and self.calls:
            raise NotReviewable("it has an auction, so it is Bid Whist, which cbsim does not play.")
        hands = self.hands.values() if self.tags.value("deal") else ()
        sizes = {len(re.findall("10|[9TJQKA]", hand)) for hand in hands}
        if game_key(self.game) == "pinochle" and DOUBLE_PACK_HAND in sizes:
            raise NotReviewable(DOUBLE_PACK)

    @cached_property
    def is_bridge(self) -> bool:
        if self.game:
            return "bridge" in self.game.lower()
        calls = [*self.tags.section("auction"), re.sub("(?i)X*$", "", self.tags.value("contract"))]
        only_passes = {call.lower() for call in self.calls} == {"pass"} and not self.turned
        has_bridge_hands = bool(re.search(r"[\w.]{16}", self.tags.value("deal")))  # 13 cards and three dots
        return (only_passes and has_bridge_hands) or any(map(_BRIDGE_CALL.fullmatch, calls))

    @cached_property
    def calls(self) -> list[str]:
        """The auction. A hyphen holds the place of a player who has no turn."""
        tokens = takewhile(lambda token: token not in ("*", "+"), self.tags.section("auction"))
        return [token for token in tokens if token.strip("-")]

    @property
    def _first_caller(self) -> int:
        first = self.point_in("auction")
        if first is None:
            raise InputError('its Auction tag does not say who calls first, as in [Auction "E"].')
        return (first + len(list(takewhile("-".__eq__, self.tags.section("auction"))))) % SEATS

    def check_first_caller(self) -> None:
        if self.calls and self.seat_of(self._first_caller):
            raise NotReviewable(
                f"{COMPASS[self._first_caller]} calls first, and not the player on the dealer's left."
            )

    @property
    def turned(self) -> str:
        """Trickster lists the cards that were not dealt from the top, which is the one turned up."""
        return self.tags.value("turned") or self.tags.value("upcard") or self.tags.value("undealt")[:2]

    @property
    def trump(self) -> str:
        """As its tag says, or else as the contract does, such as 25♥."""
        contract = re.fullmatch(r"\d+\s*(\D+)", self.tags.value("contract"))
        return self.tags.value("trump") or (contract and suit_named(contract[1])) or ""

    @cached_property
    def options(self) -> Options:
        options = read_options(self.game, self.tags.value("gameoptionsjson"))
        if game_key(self.game) == "euchre" and self._dealer_buries_turned_card:
            options.rules["discard-turned"] = "on"
        return options

    @property
    def _dealer_buries_turned_card(self) -> bool:
        turned = self.turned.upper()
        was_played = turned in map(str.upper, self.tags.section("play"))
        return ([self.dealer], turned) in self.moved_cards("cardsremoved") and not was_played

    @property
    def game_scores(self) -> list[str]:
        """The match totals by seat, as they were when the file was written, if it has any but zeros."""
        first, _, written = self.tags.value("gamescores").upper().rpartition(":")
        totals = written.split()
        if set(totals) <= {"0"}:
            return []
        if first.strip() not in COMPASS or len(totals) != SEATS:
            raise InputError('its GameScores tag is not a direction and four totals, as in "S:7 9 7 9".')
        by_seat = {
            self.seat_of(point): total for point, total in enumerate(totals, COMPASS.index(first.strip()))
        }
        return [by_seat[seat] for seat in range(SEATS)]

    def moved_cards(self, tag: str) -> list[tuple[list[int], str]]:
        """Return each value such as S:N:DQH2, as its compass points and its cards."""
        moves = []
        for value in self.tags.values(tag):
            *points, cards = value.upper().split(":")
            if len(points) != (2 if tag == "cardspassed" else 1) or not set(points) <= set(COMPASS):
                raise InputError(f"{quoted(value)} does not say whose cards moved, as in S:W:DQ.")
            moves.append((list(map(COMPASS.index, points)), cards))
        return moves

    @property
    def direction(self) -> str:
        """Where the cards were passed, in a game in which everyone passes."""
        if self.tags.value("direction"):
            return self.tags.value("direction")
        passes = self.moved_cards("cardspassed")
        if passes:
            (giver, taker), _ = passes[0]
            return PASS_DIRECTIONS[(taker - giver) % SEATS]
        return ""


def pbn_deals(lines: NumberedLines) -> Iterator[DealInFile]:
    for game in pbn_games(lines):
        if {"deal", "auction", "play"}.intersection(game.tags):
            yield DealInFile(f"the deal at line {game.line}", partial(_read_deal, PbnDeal(game)))


def _read_deal(deal: PbnDeal, choose_game: GameChooser) -> WrittenDeal:
    if deal.is_bridge:
        raise NotReviewable(
            "it is bridge, which cbsim does not play. For advice on its hands, run cbsim batch."
        )
    deal.check_game()
    if not (deal.calls or deal.tags.section("play") or deal.moved_cards("cardspassed")):
        raise NotReviewable("it has no auction and no play. For advice on its hands, run cbsim batch.")
    return written_deal(deal, choose_game)


def written_deal(deal: PbnDeal, choose_game: GameChooser) -> WrittenDeal:
    hands = deal.hands if deal.tags.value("deal") else {}
    rules, other_rules = deal.options
    game = choose_game(deal.game or None, rules or None)
    spec, pack = game.spec, game.spec.pack
    deal.check_first_caller()
    points = sorted(range(SEATS), key=deal.seat_of)
    # Trickster writes every pass, so a deal of its that has none is one in which the cards are held.
    direction = deal.direction or ("none" if deal.tags.value("gamecode") else "")
    parts = {"turned": deal.turned, "direction": direction, "trump": deal.trump}
    tricks, first_to_play = _tricks(deal, pack), deal.point_in("play")
    dealt = tuple(read_cards(hands.get(point, ""), "a hand", pack) for point in points)
    moves = _moves(deal, dealt, pack)
    written = WrittenDeal(
        game,
        players=tuple(
            deal.tags.value(COMPASS_NAMES[point]) or COMPASS_NAMES[point].title() for point in points
        ),
        hands=moves.hands,
        calls=read_calls(game, deal.calls),
        played=tuple(card for trick in tricks for card in trick if card),
        gave=moves.gave,
        swapped=moves.swapped,
        public_parts=read_public_parts(
            game, {name: parts[name] for name in PUBLIC_PARTS if name in spec.parts}
        ),
        leader=deal.seat_of(first_to_play) if tricks and first_to_play is not None else None,
        tricks_by_seat=tricks,
        other_rules=other_rules,
    )
    # In a match of so many rounds the totals mean little without the round, which a file does not give.
    if game.rules.match.target and deal.game_scores:
        return with_earlier_totals(written, deal.game_scores)
    return written


def _tricks(deal: PbnDeal, pack: Pack) -> tuple[tuple[Card | None, ...], ...]:
    """Return each trick's cards by seat. A player's cards are written in one column, whoever leads."""
    tokens = list(takewhile("*".__ne__, deal.tags.section("play")))
    if not tokens:
        return ()
    if irregular := next((token for token in tokens if token.upper() in ("^R", "^L")), None):
        raise NotReviewable(f"it marks a {'revoke' if irregular.upper() == '^R' else 'lead out of turn'}.")
    first = deal.point_in("play")
    if first is None:
        raise InputError('its Play tag does not say who leads, as in [Play "E"].')
    cards = [None if token in ("-", "--", "+") else _one_card(token, pack) for token in tokens]
    cards += [None] * (-len(cards) % SEATS)
    columns = [(seat - deal.seat_of(first)) % SEATS for seat in range(SEATS)]
    return tuple(tuple(cards[start + column] for column in columns) for start in range(0, len(cards), SEATS))


def _one_card(token: str, pack: Pack) -> Card:
    cards = read_cards(token, "the play", pack)
    if len(cards) != 1:
        raise InputError(f"{quoted(token)} in the play is not one card, such as HA.")
    return cards[0]


class _Moves(NamedTuple):
    hands: Hands
    gave: Hands
    swapped: tuple[int, ...]


def _moves(deal: PbnDeal, hands: Hands, pack: Pack) -> _Moves:
    """Return what each seat passed or discarded. A swap, as in going under, is made before the calls."""

    def by_seat(tag: str) -> Iterator[tuple[int, tuple[Card, ...]]]:
        for (point, *_), cards in deal.moved_cards(tag):
            yield deal.seat_of(point), read_cards(cards, "a pass", pack)

    gave, swapped = NO_CARDS, []
    for seat, cards in by_seat("cardspassed"):
        gave = hands_with(seat, gave[seat] + cards, gave)
    added = by_seat("cardsadded")
    for seat, removed in by_seat("cardsremoved"):
        taker, taken = next(added, (seat, ()))
        if taker != seat or len(taken) not in (0, len(removed)):
            raise InputError("its CardsAdded and CardsRemoved tags do not pair off.")
        if not taken or (seat == DEALER and taken == read_cards(deal.turned, "the turned card", pack)):
            gave = hands_with(seat, gave[seat] + removed, gave)
        else:
            hands = hands_with(seat, without(hands[seat], removed) + taken, hands)
            swapped.append(seat)
    return _Moves(hands, gave, tuple(swapped))
