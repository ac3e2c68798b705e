"""Reading the turns at which a plan departs from the policy, and proposing steps that would imitate it.

Nothing is played out here. `plan_steps` measures what the proposals are worth. All the sums are of whole
numbers, so that every CPU proposes the same steps.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.advice.search.plan_conditions import Condition, Conditions, bits_of, slot_of
from cbsim.plans import steps as facts
from cbsim.plans.steps import Instruction, Occasion, Test
from cbsim.positions.question import Question
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import SUIT_SHIFT, SUITS, Card, without

# These are round figures, chosen by reading the sentences that they give.
MOST_CONDITIONS = 2  # in one step
MOST_BEFORE = 3  # steps that only lead up to a departure
NEARLY_ALWAYS = 0.9
AS_A_RULE = 0.95  # a word such as "cash" or "then" is used if it is true in this share of the deals
# A condition is taken before a later one, unless that is better by this share of what a condition must bring.
PREFERENCE = 0.5

ByTurn = NDArray[Any]  # [turn, world], for our turns after the option
ByWorld = NDArray[Any]


class Step(NamedTuple):
    """Play one of some equivalent cards, at the first such turn when it is legal and the conditions hold."""

    cards: tuple[Card, ...]
    occasion: Occasion
    conditions: tuple[Condition, ...] = ()
    repeats: bool = False  # play one at every such turn, for as long as they last

    def instruction(self, play: CardPlay) -> Instruction:
        tests = Test(facts.OCCASION, self.occasion), *(condition.test for condition in self.conditions)
        return Instruction(slot_of(play, self.cards[0]), bits_of(play, self.cards), self.repeats, tests)


class Proposal(NamedTuple):
    steps: Sequence[Step]  # the last is the new one
    credit: ByTurn  # each departure's share of what the plan gains over the steps that there were


class Agreement(NamedTuple):
    """How well a step imitates the plan."""

    share: float  # of the worlds where the step would make a choice, those in which the plan makes the same
    exceptions: ByWorld  # a mask of the others


def holdings_after(question: Question, card: Card) -> list[tuple[Card, ...]]:
    """Return the cards that we keep when we play this one, in groups that are equivalent from then on."""
    play, pack = question.state.play, question.game.rules.pack
    assert play
    kept, seen = without(question.position.hand.cards, [card]), without(pack.cards, question.hidden_cards)
    return [pack.in_order(cards) for cards in play.equivalent_cards(kept, seen, guessed=play.cards)]


class PlannedLine:
    """Our turns in some worlds that were played by a plan."""

    def __init__(self, question: Question, card: Card, notes: NDArray[np.uint16], weights: ByWorld) -> None:
        """`notes` are a `Recorder`'s, of the playouts that begin with this card."""
        assert question.state.play
        self._play, self._notes, self._weights = question.state.play, notes, weights
        self._holdings = holdings_after(question, card)
        self._conditions = Conditions(question, self._holdings)
        holding_by_code = np.zeros(len(SUITS) << SUIT_SHIFT, np.int8)
        for number, cards in enumerate(self._holdings):
            holding_by_code[[self._play.ranking.code[each] for each in cards]] = number
        self._played, policys = holding_by_code[notes[facts.CARD]], holding_by_code[notes[facts.POLICYS_CARD]]
        # As cards fall, more of ours become equivalent. So this is a mask of holdings, by turn and world.
        self._as_played = self._equivalents_of_card_played()
        legal = sum(self._may_play(cards) << np.int16(number) for number, cards in enumerate(self._holdings))
        self._is_choice = (legal & ~self._as_played) != 0
        self._departs = ((self._as_played >> policys) & 1) == 0

    def _may_play(self, cards: Sequence[Card]) -> ByTurn:
        return self._passes(Test(facts.MAY_PLAY + slot_of(self._play, cards[0]), bits_of(self._play, cards)))

    def _passes(self, test: Test) -> ByTurn:
        return np.asarray(((self._notes[test.fact] & int(test.bits)) != 0) == test.wanted)

    def _equivalents_of_card_played(self) -> ByTurn:
        play, holdings = self._play, self._holdings
        slots = np.array([slot_of(play, cards[0]) for cards in holdings])
        live = (
            self._notes[facts.OUTSTANDING : facts.OUTSTANDING + len(SUITS)]
            | self._notes[facts.ON_THE_TABLE : facts.ON_THE_TABLE + len(SUITS)]
        )
        live_in_suit = np.take_along_axis(live, slots[self._played][None], axis=0)[0]

        def kind(cards: Sequence[Card]) -> object:
            is_bonus = play.ranking.code[cards[0]] == play.rules.bonus_card
            return slot_of(play, cards[0]), play.points_of(cards[0]), is_bonus

        equivalents = np.left_shift(1, self._played, dtype=np.int16)
        for number, cards in enumerate(holdings):
            is_same_kind = np.array([kind(other) == kind(cards) for other in holdings])
            ranks = np.array([_span(bits_of(play, [*cards, *other])) for other in holdings], np.uint16)
            is_equal = is_same_kind[self._played] & ((live_in_suit & ranks[self._played]) == 0)
            equivalents |= is_equal << np.int16(number)
        return np.asarray(equivalents)

    def _plays(self, cards: tuple[Card, ...]) -> ByTurn:
        """Return a mask of the turns at which the plan plays one of these cards, or an equivalent one."""
        return np.asarray((self._as_played >> self._holdings.index(cards)) & 1 != 0)

    def _allows(self, step: Step) -> ByTurn:
        allowed = self._may_play(step.cards)
        for test in step.instruction(self._play).tests:
            allowed &= self._passes(test)
        return allowed

    def _turns_taken(self, steps: Sequence[Step]) -> tuple[list[ByTurn], ByTurn]:
        """Return masks of the turns at which each step would be taken, and of the turns that are left."""
        taken, left = [], np.ones_like(self._departs)
        for step in steps:
            allowed = self._allows(step) & left
            taken.append(allowed if step.repeats else _first(allowed))
            left &= ~taken[-1]
        return taken, left

    def agreement(self, steps: Sequence[Step]) -> list[Agreement]:
        agreements = []
        for step, turns in zip(steps, self._turns_taken(steps)[0], strict=True):
            choices = turns & self._is_choice
            exceptions = (choices & ~self._plays(step.cards)).any(axis=0)
            wrong, total = (int(self._weights @ each) for each in (exceptions, choices.any(axis=0)))
            agreements.append(Agreement(1 - wrong / max(total, 1), exceptions))
        return agreements

    def run_of_leads(self, share: float) -> tuple[list[Step], int]:
        """Return the plan's commonest leads, in order, for as long as we are sure to keep the lead.

        With them comes how many of the first are the same in this share of the worlds.
        """
        run: list[Step] = []
        weights, sure = self._weights, 0  # the weights are 0 in the worlds that have left the run
        may_play = [self._may_play(cards) for cards in self._holdings]
        for turn, occasions in enumerate(self._notes[facts.OCCASION]):
            leads = weights * (occasions == Occasion.LEAD)
            if leads.sum() < AS_A_RULE * weights.sum():
                break
            agreeing = {
                number: leads * (self._plays(cards)[turn] & may_play[number][turn])
                for number, cards in enumerate(self._holdings)
            }
            as_named = np.bincount(self._played[turn], leads, len(self._holdings))
            number = max(agreeing, key=lambda each: (agreeing[each].sum(), as_named[each]))
            weights = agreeing[number]
            run.append(Step(self._holdings[number], Occasion.LEAD))
            sure += bool(weights.sum() >= share * self._weights.sum())
        return run, sure

    def propose(
        self, steps: Sequence[Step], gains: ByWorld, least: int, tried: set[object]
    ) -> Proposal | None:
        """Return these steps and the one that would earn most after them, with no conditions as yet.

        `gains` has what the plan still gains in each world, in whole numbers. There is no proposal if no step
        would earn `least` on average. `tried` keeps the proposals so far, so that none is made twice.
        """
        departs = self._turns_taken(steps)[1] & self._is_choice & self._departs
        credit = departs * (gains * self._weights // np.maximum(departs.sum(axis=0), 1))
        occasions = max(Occasion) + 1
        kinds = self._played[departs].astype(np.intp) * occasions + self._notes[facts.OCCASION][departs]
        earnings = np.bincount(kinds, credit[departs])
        for kind in np.argsort(-earnings, kind="stable").tolist():
            if earnings[kind] < least * self._weights.sum():
                break
            cards, occasion = self._holdings[kind // occasions], Occasion(kind % occasions)
            told = sum((each.cards, each.occasion) == (cards, occasion) for each in steps)
            # Each card is told only once for a kind of turn, or the plan would seem to repeat itself.
            if told < len(cards) and (kind, told) not in tried:
                tried.add((kind, told))
                plays = self._plays(cards) & (self._notes[facts.OCCASION] == occasion)
                earns_again = (credit * (plays & ~_first(plays))).sum() > (1 - NEARLY_ALWAYS) * earnings[kind]
                step = Step(cards, occasion, repeats=len(cards) > 1 and bool(earns_again))
                return Proposal([*self._with_steps_before(step, steps, credit), step], credit)
        return None

    def _open_turns(self, step: Step, earlier: Sequence[Step]) -> ByTurn:
        """Return a mask of the choices at which a step could be taken, if none of the earlier ones is."""
        return np.asarray(self._turns_taken(earlier)[1] & self._is_choice & self._allows(step))

    def _with_steps_before(self, step: Step, steps: Sequence[Step], credit: ByTurn) -> Sequence[Step]:
        """Add a step for each card that the plan always plays first, at turns when this step could be taken.

        Without "cash AD" before it, "lead 2C" would be obeyed a trick too soon.
        """
        for _ in range(MOST_BEFORE):
            turns, agrees = self._open_turns(step, steps), self._plays(step.cards)
            earns, too_soon = credit * (turns & agrees), _first(turns & ~agrees)
            at_stake = too_soon * earns[::-1].cumsum(axis=0)[::-1]
            by_card = np.bincount(self._played[too_soon], at_stake[too_soon], len(self._holdings))
            if not by_card.max() >= NEARLY_ALWAYS * earns.sum() > 0:
                break
            steps = [*steps, Step(self._holdings[int(by_card.argmax())], step.occasion)]
        return steps

    def with_conditions(self, proposal: Proposal, effects: ByWorld, least: int) -> Step:
        """Return the proposed step with the conditions that best keep its gains and shut out its losses.

        `effects` has what adding it did to each world's value. A condition must bring `least` on average.
        """
        *earlier, step = proposal.steps
        turns = self._open_turns(step, earlier)
        worth = self._worth_of_each_turn(step, turns, proposal.credit, effects)[turns].astype(np.float64)
        conditions = self._conditions.for_step(step.occasion, step.cards[0])
        rows, bits, wanted = np.array([condition.test for condition in conditions]).T
        seen = self._notes.reshape(len(self._notes), -1)[:, np.flatnonzero(turns)]
        holds = ((seen[rows] & bits.astype(np.uint16)[:, None]) != 0) == wanted.astype(bool)[:, None]
        names_the_lead = np.array([bool(each.leader or each.suit_led) for each in conditions])
        needed = least * int(self._weights.sum())
        for _ in range(MOST_CONDITIONS):
            if_true = np.einsum("ct,t->c", holds, worth)
            # "If hearts are led" is plainer than "if the lead is not a spade", where they come to the same.
            if_false = worth.sum() - if_true - 2 * PREFERENCE * needed * names_the_lead
            scores = np.stack([if_true, if_false], axis=1).reshape(-1)
            if scores.max() <= max(worth.sum(), 0) + needed:
                break
            index, is_negated = divmod(int(np.argmax(scores >= scores.max() - PREFERENCE * needed)), 2)
            worth = worth * (holds[index] != is_negated)
            condition = conditions[index].negated() if is_negated else conditions[index]
            step = step._replace(conditions=(*step.conditions, condition))
        return step

    def _worth_of_each_turn(self, step: Step, turns: ByTurn, credit: ByTurn, effects: ByWorld) -> ByTurn:
        """Return what taking a step at each of these turns would bring.

        Where the plan takes it too, that is the plan's credit. The first exception in a world was really
        played out, so its cost is known. Later ones are taken to cost the mean of those. An exception also
        forgoes what the plan's own card earns there, even if the step's is no worse than the policy's.
        """
        exceptions = turns & ~self._plays(step.cards)
        first, effects = _first(exceptions), effects * self._weights
        has_one = first.any(axis=0)
        mean_effect = min(int(effects @ has_one), 0) // max(int(self._weights @ has_one), 1)
        worth = np.where(exceptions, mean_effect * self._weights, credit) * (turns & ~first)
        return np.asarray(worth + first * (effects - worth.sum(axis=0)) - exceptions * credit)


def _first(turns: ByTurn) -> ByTurn:
    """Return a mask of just the first of these turns in each world."""
    return np.asarray(turns & (turns.cumsum(axis=0, dtype=np.int8) == 1))


def _span(bits: int) -> int:
    """Return every bit from the lowest of these to the highest."""
    return (1 << bits.bit_length()) - (bits & -bits)
