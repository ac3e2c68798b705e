"""Euchre's plain rules, and the way to its compiled stages."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from cbsim.cards import DEALER, SEATS, SUIT_NAMES, SUITS, Pack, suit_of
from cbsim.engine.dealing import STOCK
from cbsim.engine.deals import CALLED, MADE, MOVE, Deals
from cbsim.engine.rules import SIDE_TRICKS, TrickRules
from cbsim.engine.slate import DECLINE, Model, Option
from cbsim.errors import InputError
from cbsim.games.base import Game, Haul
from cbsim.games.deal import UNSEEN, Deal, Result, for_seat
from cbsim.games.euchre import kernel
from cbsim.games.euchre.kernel import DISCARD, EUCHRED, EUCHRES, FROM_THE_STOCK, HAND_SIZE, MARCH, TO_MAKE
from cbsim.games.house import Rulebook, Rules, switch, target
from cbsim.games.match import Match, Odds
from cbsim.games.position import Facts, Plan, Position
from cbsim.games.ranking import Ranking, ranking
from cbsim.games.tricks import by_side
from cbsim.notation.cards import read_suit

ALONE = "-alone"


class Euchre(Game):
    name = "euchre"
    title = "Euchre"
    rulebook = Rulebook(
        (switch("stick-the-dealer", "The dealer must name a suit if all else pass"), target(10, 100))
    )
    pack = Pack("9TJQKA")
    turns_up = STOCK
    decisions = ("call", "discard")
    flags = ("calls", "turned", "discarded")
    stake = 0.5
    models = (
        Model("order", 4, (DECLINE, Option(0), Option(1)), marked=True),
        Model("name", 4, (DECLINE, *map(Option, range(6))), views=3, marked=True),
        Model("discard", 4),
    )
    events = ("march", "March"), ("euchred", "Euchred"), ("euchres", "Euchre them")
    haul = Haul("side_tricks", "Your side's tricks", HAND_SIZE)
    trick_rules = TrickRules(HAND_SIZE, SIDE_TRICKS, partners=1)
    steps = (0,) * SEATS + (1,) * SEATS + (2,)

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self._stuck, goal = rules["stick-the-dealer"] == "on", int(rules["target"])
        self.match = Match(goal + 1, Odds(1.04, 1.6, deal=0.32), goal)

    def ranking(self, trump: str) -> Ranking:
        left_bower = "J" + SUITS[SUITS.index(trump) ^ kernel.NEXT]
        return ranking(self.pack, trump, ("J" + trump, left_bower, *(rank + trump for rank in "AKQT9")))

    def begin(self, deal: Deal) -> Deal:
        return replace(deal, stage="call")

    def _menu(self, deal: Deal) -> list[str]:
        """The calls, in the order of the kernel's moves."""
        up = SUITS.index(suit_of(deal.turned or ""))
        makes = ["order"] if len(deal.calls) < SEATS else [SUITS[up ^ view] for view in (1, 2, 3)]
        return ["pass", *(make + ending for make in makes for ending in ("", ALONE))]

    def choices(self, deal: Deal) -> tuple[str, ...]:
        if deal.stage == "discard":
            return deal.dealt[DEALER]
        return tuple(self._menu(deal)[self._stuck and len(deal.calls) == 2 * SEATS - 1 :])

    def after(self, deal: Deal, option: str) -> Deal:
        if deal.stage == "discard":
            return self._play(deal.giving(option) if option else replace(deal.giving(option), got=deal.gave))
        deal = replace(deal, calls=(*deal.calls, option), mover=(deal.mover + 1) % SEATS)
        if option == "pass":
            return deal if len(deal.calls) < 2 * SEATS else replace(deal, stage="")
        turned = deal.turned or ""
        deal = replace(deal, trump=suit_of(turned) if option.startswith("order") else option[0])
        if not _picked_up(deal):
            return self._play(deal)
        return replace(deal, stage="discard", mover=DEALER, got=for_seat(DEALER, [turned]))

    def _play(self, deal: Deal) -> Deal:
        return self.lead_off(deal, deal.trump or "", int(_absent(deal) == 0), _absent(deal))

    def result(self, deal: Deal) -> Result:
        if not deal.play:
            return Result((0,) * SEATS, (0,) * SEATS)
        outcomes = []
        for seat, tricks in enumerate(by_side(deal.play.won)):
            march = MARCH * (tricks == HAND_SIZE)
            if seat % 2 != _maker(deal) % 2:
                outcomes.append((2, EUCHRES | march) if tricks >= TO_MAKE else (0, 0))
            elif tricks < TO_MAKE:
                outcomes.append((0, CALLED | EUCHRED))
            else:
                outcomes.append(
                    (1 if not march else 2 if _absent(deal) is None else 4, CALLED | MADE | march)
                )
        return Result(*zip(*outcomes, strict=True))

    def read_option(self, decision: str, text: str) -> str:
        call = text.removesuffix("alone").rstrip("-_ ")
        ending, call = (
            ALONE * text.endswith("alone"),
            {"p": "pass", "": "order", "up": "order"}.get(call, call),
        )
        with suppress(InputError):
            call = read_suit(call)
        return call + ending if text else text

    def calls_in(self, position: Position) -> Sequence[str]:
        """With none given, the seats before ours have passed."""
        return position.calls or ("pass",) * (position.seat or 0)

    def moves_after(self, position: Position, deal: Deal) -> Sequence[str]:
        discarded = position.discarded
        if discarded and deal.decision != "discard":
            raise InputError(
                "the dealer discards only after picking up the turned card, which these calls do not show."
            )
        if discarded and discarded == position.turned:
            raise InputError(f"the dealer keeps {discarded}, and discards one of the other five.")
        # With nothing played, a hand that is not said to be the opening leader's is the dealer's.
        begun = discarded or position.played or position.seat not in (None, DEALER)
        return [discarded or UNSEEN] if deal.decision == "discard" and begun else []

    def public_facts(self, deal: Deal) -> Facts:
        if deal.turned and deal.play and _picked_up(deal):
            return Facts(for_seat(DEALER, [deal.turned]), spare=STOCK)
        return super().public_facts(deal)

    def facts(self, position: Position, deal: Deal) -> Facts:
        if not position.discarded:
            return self.public_facts(deal)
        if position.seat != DEALER:
            raise InputError("only the dealer sees the discard, so leave it out.")
        if position.discarded in position.hand.cards:
            raise InputError(
                f"you discarded {position.discarded}, so give your hand as it was after that, with "
                f"{deal.turned}."
            )
        return Facts(self.public_facts(deal).known, out=(position.discarded,))

    def wording(self, decision: str, option: str) -> str:
        if decision != "call":
            return super().wording(decision, option)
        call = option.removesuffix(ALONE)
        said = {"pass": "pass", "order": "order it up"}.get(call) or f"name {SUIT_NAMES[call]}"
        return said + ", alone" * (call != option)

    def contract(self, deal: Deal) -> str | None:
        return deal.trump and f"made by seat {_maker(deal) + 1}{'' if _absent(deal) is None else ' alone'}"

    def steps_in(self, deal: Deal) -> tuple[int, ...]:
        return (DISCARD if deal.stage == "discard" else len(deal.calls),)

    def rows_for(self, deal: Deal, option: str) -> dict[int, int]:
        if deal.stage == "discard":
            return super().rows_for(deal, option) if option else {MOVE + DISCARD: FROM_THE_STOCK}
        return {MOVE + len(deal.calls): self._menu(deal).index(option)}

    def option_in(self, deal: Deal, rows: Sequence[int]) -> str:
        if deal.stage == "discard":
            return super().option_in(deal, rows)
        return self._menu(deal)[rows[MOVE + len(deal.calls)]]

    def plan(self, position: Position, deal: Deal, usual: Plan) -> Plan:
        """A discard that nobody saw is still evidence: the dealer kept better cards than it."""
        unseen = deal.passes == (UNSEEN,) and position.seat != DEALER
        return usual._replace(heard=usual.heard + (DISCARD,) * unseen)

    def present(self, deals: Deals, slates: Deals, step: int, view: int, thinking: bool) -> None:
        if step == DISCARD:
            kernel.present_discard(deals, slates, thinking)
        else:
            kernel.present_call(deals, slates, step, view, self._stuck, thinking)

    def arrange(self, deals: Deals) -> None:
        kernel.arrange(deals)

    def settle(self, deals: Deals) -> None:
        kernel.settle(deals)


def _maker(deal: Deal) -> int:
    return (len(deal.calls) - 1) % SEATS


def _absent(deal: Deal) -> int | None:
    return _maker(deal) ^ 2 if deal.calls[-1].endswith(ALONE) else None


def _picked_up(deal: Deal) -> bool:
    """A dealer who sits out has no use for the card."""
    return deal.calls[-1].startswith("order") and _absent(deal) != DEALER
