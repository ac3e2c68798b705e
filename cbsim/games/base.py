"""What a game supplies. Only the abstract methods are needed by every game; the rest have sound defaults."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import ClassVar, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from cbsim.cards import FULL_PACK, SUIT_NAMES, Card, Hands, Pack
from cbsim.engine.dealing import NO_SPARE, STOCK
from cbsim.engine.deals import MOVE, Deals
from cbsim.engine.rules import NO_TRUMPS, TrickRules
from cbsim.engine.slate import Model
from cbsim.errors import AgainstTheRules, InputError
from cbsim.games.deal import Deal, Result, for_seat
from cbsim.games.house import Rulebook, Rules
from cbsim.games.match import Match, Standing
from cbsim.games.position import Facts, Plan, Position, Question
from cbsim.games.ranking import Ranking, ranking
from cbsim.games.tricks import Play

R = TypeVar("R")


class Haul(NamedTuple):
    """A count, other than a seat's own tricks, whose spread advice shows."""

    key: str
    title: str
    most: int


class Game(ABC):
    """One game under one set of house rules."""

    name: ClassVar[str]
    title: ClassVar[str]
    rulebook: ClassVar[Rulebook]
    pack: ClassVar[Pack] = FULL_PACK
    turns_up: ClassVar[int] = NO_SPARE  # the seat, or STOCK, from which a card is shown
    decisions: ClassVar[tuple[str, ...]] = ()  # those before the play
    flags: ClassVar[tuple[str, ...]] = ()  # the parts of a position that it reads and other games may not
    unit: ClassVar[int] = 1  # scores are whole numbers of 1/unit points
    stake: ClassVar[float] = 1  # about how many points a card decides, which sets what counts as a trifle
    objective: ClassVar[str] = "margin"  # the default
    playouts: ClassVar[int] = 2_000_000  # in a default run of advice
    averages_seats: ClassVar[bool] = False  # advice that is given no seat tries each in turn
    carries_bags: ClassVar[bool] = False
    open_auction: ClassVar[bool] = False  # bids can be raised, so of two as good the lower is advised
    first_suit: ClassVar[str] = "S"  # the one in slot 0 while there is no trump
    models: ClassVar[tuple[Model, ...]] = ()
    made: ClassVar[str] = "Make"  # the heading for the chance of MADE
    events: ClassVar[tuple[tuple[str, str], ...]] = ()  # from FIRST_EVENT on: each one's JSON key and heading
    haul: ClassVar[Haul | None] = None

    trick_rules: TrickRules
    match: Match
    steps: tuple[int, ...] = ()  # the kernel's choices before the play, each as the index of its model
    trick_calls: tuple[str, ...] = ()  # the options, where each seat calls a number of tricks
    direction: str | None = None  # of a pass
    trained_on = "standard"  # the preset whose weights `strong` uses

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    @property
    def first_decision(self) -> str:
        return (*self.decisions, "card")[0]

    @property
    def shipped_weights(self) -> Path:
        return Path(inspect.getfile(type(self))).with_name("weights") / f"{self.trained_on}.npz"

    def checked(self, check: Callable[[Self], R]) -> R:
        """Run a check. If it fails here but passes under other rules, the error says which."""
        try:
            return check(self)
        except AgainstTheRules as error:
            changes, book = dict(self.rules.changes), self.rulebook
            remedies = [
                (self.rules.preset, changes.keys() - {name}, f"It is allowed without --rule {name}={value}.")
                for name, value in changes.items()
            ]
            remedies += [
                (name, set(changes), f"The preset {name} allows it: --rules {name}.") for name in book.presets
            ]
            for preset, kept, remedy in remedies:
                try:
                    check(type(self)(book.choose(preset, {name: changes[name] for name in kept})))
                except AgainstTheRules:
                    continue
                except InputError:
                    pass  # another mistake, which has nothing to do with the rules
                raise InputError(f"{error} {remedy}") from None
            raise

    # How deals differ within a match.

    def in_round(self, round: int) -> Self:
        return self

    def varied(self, size: int, direction: str | None) -> Self:
        """For a deal with so many cards in a hand, passed in this direction."""
        return self

    def size_in(self, position: Position) -> int:
        return self.trick_rules.tricks

    # The plain rules.

    def start(self, hands: Hands, turned: Card | None = None, standing: Standing | None = None) -> Deal:
        return self.begin(Deal(tuple(map(self.pack.in_order, hands)), turned, standing or Standing()))

    @abstractmethod
    def begin(self, deal: Deal) -> Deal:
        """Set the first decision of a deal that has just been dealt."""

    def choices(self, deal: Deal) -> tuple[str, ...]:
        """The options of a decision before the play."""
        raise NotImplementedError

    def after(self, deal: Deal, option: str) -> Deal:
        """The deal after one of those."""
        raise NotImplementedError

    @abstractmethod
    def result(self, deal: Deal) -> Result: ...

    def ranking(self, trump: str) -> Ranking:
        return ranking(self.pack, trump)

    def lead_off(self, deal: Deal, trump: str, leader: int = 0, absent: int | None = None) -> Deal:
        play = Play(self.trick_rules, self.ranking(trump), leader, absent)
        return replace(deal, play=play, trump=None if self.trick_rules.ruff == NO_TRUMPS else trump)

    def held(self, deal: Deal) -> tuple[Card, ...]:
        """By the seat to move."""
        return self.pack.in_order(deal.held(deal.to_move))

    def options(self, deal: Deal) -> tuple[str, ...]:
        if not deal.decision:
            return ()
        return deal.play.legal(self.held(deal)) if deal.play else self.choices(deal)

    def apply(self, deal: Deal, option: str) -> Deal:
        return replace(deal, play=deal.play.after(option)) if deal.play else self.after(deal, option)

    def meld(self, deal: Deal) -> tuple[tuple[Card, ...] | None, ...] | None:
        """The cards that each seat has laid out for all to see."""
        return None

    # Positions.

    def read_option(self, decision: str, text: str) -> str:
        """The usual spelling of an option that is not made of cards, from one in lower case."""
        return text

    def calls_in(self, position: Position) -> Sequence[str]:
        """With any that go without saying."""
        return position.calls

    def moves_after(self, position: Position, deal: Deal) -> Sequence[str]:
        """Those between its calls, which brought the deal this far, and the position."""
        return ()

    def asker(self, position: Position, deal: Deal) -> int | None:
        """The seat that asks about a decision before the play; None if it does not matter."""
        return deal.to_move

    def public_facts(self, deal: Deal) -> Facts:
        """Where everyone knows a card to be."""
        if deal.turned is None:
            return Facts()
        return (
            Facts(out=(deal.turned,))
            if self.turns_up == STOCK
            else Facts(for_seat(self.turns_up, [deal.turned]))
        )

    def facts(self, position: Position, deal: Deal) -> Facts:
        """With what just the asking seat knows. Also the place to refuse a position that cannot be."""
        return self.public_facts(deal)

    def worth_weighing(self, question: Question) -> Sequence[str]:
        """The options that advice weighs unless it is told which."""
        return question.options

    def rivals(self, question: Question, instinct: str) -> Sequence[str]:
        """The options that a quick search tries against its first thought, before the play."""
        own = instinct.split()
        return [option for option in question.options if len(set(option.split()) - set(own)) <= 1]

    # Words.

    def wording(self, decision: str, option: str) -> str:
        """An option as an order, such as "bid 3"."""
        if decision == "trump":
            return f"name {SUIT_NAMES[option]}"
        return f"{'play' if decision == 'card' else decision} {option}"

    def contract(self, deal: Deal) -> str | None:
        """Who is trying to do what, where the calls do not say so plainly."""
        return None

    def remarks(self, question: Question, losses: Mapping[str, float]) -> tuple[list[str], dict[str, object]]:
        """What else an answer should say: as lines, and as keys of the JSON."""
        return [], {}

    # Between the plain rules and the kernel's rows.

    def steps_in(self, deal: Deal) -> tuple[int, ...]:
        """The steps that make up the decision at hand."""
        raise NotImplementedError

    def rows_for(self, deal: Deal, option: str) -> dict[int, int]:
        """What to write so that the kernel takes this option. This serves for cards to part with."""
        codes = map(self.ranking(deal.trump or self.first_suit).code.__getitem__, option.split())
        return {MOVE + step: code for step, code in zip(self.steps_in(deal), codes, strict=False)}

    def option_in(self, deal: Deal, rows: Sequence[int]) -> str:
        """The option that the kernel took. So does this."""
        card = self.ranking(deal.trump or self.first_suit).card
        return " ".join(self.pack.in_order(card[rows[MOVE + step]] for step in self.steps_in(deal)))

    def plan(self, position: Position, deal: Deal, usual: Plan) -> Plan:
        """Usually other seats' moves are evidence, and the steps after the decision follow each option."""
        return usual

    # The compiled stages.

    def screen(self, deals: Deals) -> None:  # noqa: B027 (most games keep every deal)
        """Give no weight to deals that cannot be."""

    def present(self, deals: Deals, slates: Deals, step: int, view: int, thinking: bool) -> None:
        """Pose a step on each slate, from the steps before it. Unless `thinking`, a draw will answer it."""
        raise NotImplementedError

    def doubts(self, question: Question, deals: Deals) -> Iterator[NDArray[np.int16]]:
        """Evidence that is not simply a step taken, in the terms of `choosing.doubt`."""
        return iter(())

    @abstractmethod
    def arrange(self, deals: Deals) -> None:
        """Ready the deals for play, once every step is taken."""

    @abstractmethod
    def settle(self, deals: Deals) -> None:
        """Turn tricks and points into scores."""
