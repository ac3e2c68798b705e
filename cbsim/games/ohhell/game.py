"""Oh Hell's plain rules, and the way to its compiled stages."""

from typing import Self

from cbsim.cards import DEALER, SEATS, suit_of
from cbsim.engine.dealing import STOCK
from cbsim.engine.deals import CALLED, MADE, Deals
from cbsim.engine.rules import COUNTED_TRICKS, TrickRules
from cbsim.engine.slate import Model, ladder
from cbsim.errors import InputError
from cbsim.games.bidding import BiddingGame
from cbsim.games.deal import Deal, Result
from cbsim.games.history import replay
from cbsim.games.house import HouseRule, Rulebook, Rules, switch
from cbsim.games.match import Match, Odds
from cbsim.games.ohhell import kernel
from cbsim.games.ohhell.kernel import BONUS
from cbsim.games.position import Facts, Position
from cbsim.games.questions import hand_at_the_start, my_seat
from cbsim.games.tricks import Play

LARGEST = 12
SIZES = (*range(LARGEST, 1, -1), *range(1, LARGEST + 1))
ZERO = {"five-plus-cards": "5 and the hand's size", "plain": "10, as any exact bid"}


class OhHell(BiddingGame):
    name = "ohhell"
    title = "Oh Hell"
    rulebook = Rulebook(
        (
            switch("hook", "The dealer may not make the bids add up to the hand's size"),
            HouseRule("zero", "five-plus-cards", ZERO, "What an exact bid of 0 scores"),
        )
    )
    turns_up = STOCK
    decisions = ("bid",)
    flags = ("calls", "turned")
    stake = 3
    objective = "score"
    models = (Model("bid", 7, ladder(range(LARGEST + 1))),)
    match = Match(len(SIZES), Odds(10.6, 11.8))

    def __init__(self, rules: Rules, size: int = LARGEST) -> None:
        super().__init__(rules)
        self.trick_rules, self.trick_calls = (
            TrickRules(size, COUNTED_TRICKS, exact=1),
            tuple(map(str, range(size + 1))),
        )
        self._size, self._hook = size, rules["hook"] == "on"
        self._zero = BONUS if rules["zero"] == "plain" else 5 + size

    def in_round(self, round: int) -> Self:
        return self.varied(SIZES[(round - 1) % len(SIZES)], None)

    def varied(self, size: int, direction: str | None) -> Self:
        if not 1 <= size <= LARGEST:
            raise InputError(f"a hand of {self.title} has 1 to {LARGEST} cards, not {size}.")
        return type(self)(self.rules, size)

    def size_in(self, position: Position) -> int:
        if position.hand.open_ended:
            raise InputError(
                f"in {self.title} the hand shows how many cards were dealt, so ... cannot end it."
            )
        if not position.played or not position.turned:
            return len(position.hand)
        start = Play(self.trick_rules._replace(tricks=LARGEST), self.ranking(suit_of(position.turned)))
        play, _ = replay(start, position.played)
        return len(hand_at_the_start(position.hand, play.played_by(my_seat(position, play))))

    def choices(self, deal: Deal) -> tuple[str, ...]:
        hooked = self._size - sum(map(int, deal.calls)) if self._hook and deal.mover == DEALER else None
        return tuple(call for call in self.trick_calls if int(call) != hooked)

    def result(self, deal: Deal) -> Result:
        assert deal.play
        won = deal.play.won
        exact = [int(deal.calls[seat]) == won[seat] for seat in range(SEATS)]
        return Result(
            tuple(won[seat] + exact[seat] * (BONUS if won[seat] else self._zero) for seat in range(SEATS)),
            tuple(CALLED | MADE * made for made in exact),
        )

    def facts(self, position: Position, deal: Deal) -> Facts:
        standing = position.standing
        if standing.round < self.match.length == standing.rounds and SIZES[standing.round - 1] != self._size:
            raise InputError(
                f"round {standing.round} deals {SIZES[standing.round - 1]} cards, but the hand has "
                f"{self._size}."
            )
        if self._hook and position.seat == DEALER and not deal.calls:
            raise InputError("with the hook, the dealer's choices depend on the bids before. Give them.")
        return self.public_facts(deal)

    def present(self, deals: Deals, slates: Deals, step: int, view: int, thinking: bool) -> None:
        kernel.present(deals, slates, step, self._size, self._hook, thinking)

    def arrange(self, deals: Deals) -> None:
        kernel.arrange(deals)

    def settle(self, deals: Deals) -> None:
        kernel.settle(deals, self._zero)
