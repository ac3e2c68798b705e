"""Reading played deals from PBN, including the tags that Trickster Cards adds for games other than bridge.

`reading/pbn.py` splits a file into tags. `PbnDeal` says what they mean, and `hands/pbn.py` uses it too.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import takewhile

from cbsim.errors import InputError, NotReviewable
from cbsim.formats.deals.trickster import Options, read_options, with_totals_before
from cbsim.formats.deals.written import DealInFile, GameChooser, WrittenDeal, read_public_parts
from cbsim.formats.notation.actions import read_calls
from cbsim.games.registry import game_key, is_game
from cbsim.reading.lines import NumberedLines
from cbsim.reading.pbn import COMPASS, COMPASS_NAMES, PLAYERS, PbnGame, pbn_games
from cbsim.rules.card_notation import DOUBLE_PACK, DOUBLE_PACK_HAND, read_cards
from cbsim.rules.cards import Card, Hands, Pack, hands_with, suit_named, without
from cbsim.rules.position import PUBLIC_PARTS
from cbsim.rules.rules import Rules
from cbsim.words import counted, quoted

PASS_DIRECTIONS = ("none", "left", "across", "right")  # by how many seats to the left the cards go
_BRIDGE_CALL = re.compile(r"[1-7](?:[SHDCN]|NT)|XX?|AP", re.IGNORECASE)


@dataclass(frozen=True)
class PbnDeal:
    """The deal that a PBN game's tags describe.

    PBN knows a player by compass point, which we number from 0 for north. `seat_of` turns a point into one of
    cbsim's seats, which start on the dealer's left.
    """

    tags: PbnGame

    @cached_property
    def hands(self) -> dict[int, str]:
        """The hands that are shown, by compass point, in the order written."""
        first, _, written = self.tags.value("deal").upper().partition(":")
        hands = written.split()
        are_hands = first and hands and all("." in hand or hand == "-" for hand in hands)
        if are_hands and len(hands) != PLAYERS:
            raise NotReviewable(f"it has {counted(len(hands), 'hand')}, and a PBN deal for cbsim has four.")
        if first.strip() not in COMPASS or len(hands) != PLAYERS:
            raise InputError("a PBN deal is a direction, a colon and four hands.")
        if any(re.fullmatch(r"([^.]*\.){4}[HLJ]+", hand) for hand in hands):  # jokers are a fifth suit
            raise NotReviewable("it is played with jokers, which cbsim does not have.")
        start = COMPASS.index(first.strip())
        return {point % PLAYERS: hand for point, hand in enumerate(hands, start) if hand != "-"}

    def point_in(self, tag: str) -> int | None:
        """Return the compass point that a tag names, if it names one."""
        written = self.tags.value(tag).upper()
        names = [*COMPASS, *map(str.upper, COMPASS_NAMES)]
        if written in ("", "-"):
            return None
        if written not in names:
            raise InputError(f"the {tag.capitalize()} tag is N, E, S or W, not {quoted(written)}.")
        return names.index(written) % PLAYERS

    @cached_property
    def dealer(self) -> int | None:
        """The compass point in the Dealer tag, or else the one before the first to call."""
        dealer = self.point_in("dealer")
        if dealer is None and self.calls and not self.is_bridge:
            return (self._first_caller - 1) % PLAYERS
        return dealer

    def seat_of(self, point: int) -> int:
        if self.dealer is None:
            raise InputError('it does not say who dealt. Add a tag such as [Dealer "N"].')
        return (point - self.dealer - 1) % PLAYERS

    @property
    def game(self) -> str:
        """The name of the card game, or nothing if the tags do not give it."""
        return self.tags.value("gamecode") or self.tags.value("game")

    def check_game(self) -> None:
        """Refuse a game that cbsim does not play, including a variant such as Bid Whist tagged as Whist."""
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
        """Whether this is bridge. Its files seldom say so, so the calls and the contract have to show it."""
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
        return (first + len(list(takewhile("-".__eq__, self.tags.section("auction"))))) % PLAYERS

    def check_first_caller(self) -> None:
        if self.calls and self.seat_of(self._first_caller):
            raise NotReviewable(
                f"{COMPASS[self._first_caller]} calls first, and not the player on the dealer's left."
            )

    @property
    def turned(self) -> str:
        """The card that was turned up. In Trickster's list of undealt cards, it is the first."""
        return self.tags.value("turned") or self.tags.value("upcard") or self.tags.value("undealt")[:2]

    @property
    def trump(self) -> str:
        """The suit in the Trump tag, or else in a contract such as 25♥."""
        contract = re.fullmatch(r"\d+\s*(\D+)", self.tags.value("contract"))
        return self.tags.value("trump") or (contract and suit_named(contract[1])) or ""

    @cached_property
    def options(self) -> Options:
        """The house rules that the tags state, with any that the deal shows must have applied."""
        options = read_options(self.game, self.tags.value("gameoptionsjson"))
        if game_key(self.game) == "euchre" and self._dealer_discards_turned_card:
            options.rules["discard-turned"] = "on"
        return options

    @property
    def _dealer_discards_turned_card(self) -> bool:
        turned = self.turned.upper()
        was_played = turned in map(str.upper, self.tags.section("play"))
        return ([self.dealer], turned) in self.moved_cards("cardsremoved") and not was_played

    @property
    def game_scores(self) -> list[str]:
        """The match totals by seat when the file was written. It is empty if they are missing or all 0."""
        first, _, written = self.tags.value("gamescores").upper().rpartition(":")
        totals = written.split()
        if set(totals) <= {"0"}:
            return []
        if first.strip() not in COMPASS or len(totals) != PLAYERS:
            raise InputError('its GameScores tag is not a direction and four totals, as in "S:7 9 7 9".')
        by_seat = {
            self.seat_of(point): total for point, total in enumerate(totals, COMPASS.index(first.strip()))
        }
        return [by_seat[seat] for seat in range(PLAYERS)]

    def moved_cards(self, tag: str) -> list[tuple[list[int], str]]:
        """Return each value of a tag such as CardsPassed, written S:N:DQH2, as compass points and cards.

        A pass has two points, the giver's and the receiver's. CardsAdded and CardsRemoved have one.
        """
        moves = []
        for value in self.tags.values(tag):
            *points, cards = value.upper().split(":")
            if len(points) != (2 if tag == "cardspassed" else 1) or not set(points) <= set(COMPASS):
                raise InputError(f"{quoted(value)} does not say whose cards moved, as in S:W:DQ.")
            moves.append((list(map(COMPASS.index, points)), cards))
        return moves

    @property
    def direction(self) -> str:
        """The direction of Hearts' pass, or nothing if the tags do not show it."""
        if self.tags.value("direction"):
            return self.tags.value("direction")
        passes = self.moved_cards("cardspassed")
        if passes:
            (giver, taker), _ = passes[0]
            return PASS_DIRECTIONS[(taker - giver) % PLAYERS]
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
    """Read a deal, once the caller has checked that its game is one that cbsim plays."""
    hands = deal.hands if deal.tags.value("deal") else {}
    rules, other_rules = deal.options
    game = choose_game(deal.game or None, rules or None)
    spec, pack = game.spec, game.rules.pack
    deal.check_first_caller()
    points = sorted(range(PLAYERS), key=deal.seat_of)
    # Only Trickster writes GameCode, and it writes every pass. So if it shows none, no cards were passed.
    direction = deal.direction or ("none" if deal.tags.value("gamecode") else "")
    parts = {"turned": deal.turned, "direction": direction, "trump": deal.trump}
    tricks, first_to_play = _tricks(deal, pack), deal.point_in("play")
    dealt = tuple(read_cards(hands.get(point, ""), "a hand", pack) for point in points)
    held, gave, swapped = _exchanges(deal, dealt, game.rules)
    written = WrittenDeal(
        game,
        players=tuple(
            deal.tags.value(COMPASS_NAMES[point]) or COMPASS_NAMES[point].title() for point in points
        ),
        hands=held,
        calls=read_calls(game, deal.calls),
        played=tuple(card for trick in tricks for card in trick if card),
        gave=gave,
        swapped=swapped,
        public_parts=read_public_parts(
            game, {name: parts[name] for name in PUBLIC_PARTS if name in spec.parts}
        ),
        leader=deal.seat_of(first_to_play) if tricks and first_to_play is not None else None,
        tricks_by_seat=tricks,
        other_rules=other_rules,
    )
    # In a match with a fixed number of rounds, totals mean little without the round, which PBN lacks.
    if game.rules.match.target and deal.game_scores:
        return with_totals_before(written, deal.game_scores)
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
    cards += [None] * (-len(cards) % PLAYERS)
    columns = [(seat - deal.seat_of(first)) % PLAYERS for seat in range(PLAYERS)]
    return tuple(
        tuple(cards[start + column] for column in columns) for start in range(0, len(cards), PLAYERS)
    )


def _one_card(token: str, pack: Pack) -> Card:
    cards = read_cards(token, "the play", pack)
    if len(cards) != 1:
        raise InputError(f"{quoted(token)} in the play is not one card, such as HA.")
    return cards[0]


def _exchanges(deal: PbnDeal, hands: Hands, rules: Rules) -> tuple[Hands, Hands, tuple[int, ...]]:
    """Return the hands, what each seat passed or discarded, and the seats that swapped cards with the stock.

    Some Euchre tables allow such a swap, called going under. cbsim has no rule for it, so we return the hand
    as it was afterwards.
    """
    pack = rules.pack

    def by_seat(tag: str) -> Iterator[tuple[int, tuple[Card, ...]]]:
        for (point, *_), cards in deal.moved_cards(tag):
            yield deal.seat_of(point), read_cards(cards, "a pass", pack)

    gave, swapped = rules.seating.hands(), []
    for seat, cards in by_seat("cardspassed"):
        gave = hands_with(seat, gave[seat] + cards, gave)
    added = by_seat("cardsadded")
    for seat, removed in by_seat("cardsremoved"):
        taker, taken = next(added, (seat, ()))
        if taker != seat or len(taken) not in (0, len(removed)):
            raise InputError("its CardsAdded and CardsRemoved tags must match in player and number of cards.")
        is_dealer = seat == rules.seating.dealer
        if not taken or (is_dealer and taken == read_cards(deal.turned, "the turned card", pack)):
            gave = hands_with(seat, gave[seat] + removed, gave)
        else:
            hands = hands_with(seat, without(hands[seat], removed) + taken, hands)
            swapped.append(seat)
    return hands, gave, tuple(swapped)
