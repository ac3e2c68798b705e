"""A sample of positions at a game's first decision, and full advice on each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product, takewhile
from typing import Annotated, NamedTuple, Self

import numpy as np

from cbsim.advice.request import request_for
from cbsim.advice.search.evaluation import Evaluation
from cbsim.advice.search.settings import Settings
from cbsim.errors import InputError
from cbsim.games.game import Game
from cbsim.games.kernel_states import kernel_log
from cbsim.games.named_policies import read_table
from cbsim.games.simulator import Simulator
from cbsim.kernel.batch import DealBatch, joined_batches
from cbsim.kernel.simd.rng import rng_stream
from cbsim.plumbing.parallel import Block, blocks
from cbsim.policy.policy import Policy
from cbsim.positions.fresh import deals_where
from cbsim.rules.actions import AUCTION_DECISIONS, Action, Decision, names_of
from cbsim.rules.cards import Hand
from cbsim.rules.numbers import read_count
from cbsim.rules.position import Position, new_position
from cbsim.rules.rules import State
from cbsim.rules.view import position_of, view_of
from cbsim.studies.kinds.study import TRIAL_SIZE, Rows, SpecKey, Study, Work
from cbsim.studies.odds.source import play_fresh_deals

HANDS_IN_A_JOB = 16
_LARGEST_SAMPLE = 10**7
# With more options than this, as a pass has, they race for the playouts, and most are soon dropped.
MOST_PLAYED_IN_FULL = 16
_DEALS_AFRESH = 8  # times the usual number, since only a few options are played again


class Decisions(NamedTuple):
    """Deals with one setup, in each of which the same seat comes to its first decision."""

    game: Game
    batch: DealBatch  # played to the end
    states: dict[int, State]  # at that decision, by the deal's index in the batch
    numbers: list[int]  # of those hands within the sample

    def choices(self, policy: Policy) -> tuple[list[Action], DealBatch]:
        """Return what a policy does in each state, and a copy of the deals with that done."""
        batch, simulator = self.batch.copy(), Simulator(self.game, [policy])
        batch.set_policies(self.game.rules.seating.each(0))
        return simulator.choices_in(batch, self.states, rng_stream("first decisions")), batch


def _joined(parts: Sequence[Decisions]) -> Decisions:
    starts = np.cumsum([0, *(len(part.batch.weights) for part in parts)]).tolist()
    states = {
        start + index: state
        for part, start in zip(parts, starts, strict=False)
        for index, state in part.states.items()
    }
    numbers = [number for part in parts for number in part.numbers]
    return Decisions(parts[0].game, joined_batches([part.batch for part in parts]), states, numbers)


def _read_sample(written: object, game: Game) -> int:
    return read_count(written, "sample", 2, _LARGEST_SAMPLE)


@dataclass(frozen=True, kw_only=True)
class StudyOfASample(Study):
    """The base of kinds whose jobs give advice on the first decision, for each of a sample of hands.

    The sample takes each seat and each kind of deal in turn, after the calls that the study's opponents made.
    In a game whose advice can average over the seats, it does that instead, with no calls heard.
    """

    default_deals = 1000

    sample: Annotated[int, SpecKey(_read_sample)] = 1000  # how many hands

    def jobs(self) -> Iterator[Work]:
        for round, seat in self._kinds_of_position:  # so that a bad condition is refused now
            deals_where(self.game.for_round(round), self.where, seat)
        return (partial(self._advise, block) for block in blocks(self.sample, HANDS_IN_A_JOB))

    def trial(self) -> Self:
        return replace(super().trial(), sample=min(self.sample, TRIAL_SIZE))

    @property
    def takes_later_turns(self) -> bool:
        """Whether half of the positions are at a seat's last turn in the auction, and not its first."""
        return False

    @property
    def _kinds_of_position(self) -> list[tuple[int, int]]:
        """Each round, counted from 1, and seat that the sample takes in turn."""
        game, setups = self.game, self.game.rules.match.setups
        rounds = [setups.index(setup) + 1 for setup in setups] or [1]
        if game.spec.first_decision is not Decision.CARD:  # in Hearts, some deals have no pass
            rounds = [round for round in rounds if game.for_round(round).kernel.steps]
        if not rounds:
            raise InputError(f"{game} has no {game.spec.first_decision} to study.")
        hears_calls = game.spec.first_decision in AUCTION_DECISIONS and not game.inference.tries_every_seat
        seats = game.rules.seating.seats if hears_calls else [0]
        # Both go round together, so that even a small sample meets most rounds and every seat.
        return [(round, (turn + lap) % len(seats)) for lap in seats for turn, round in enumerate(rounds)]

    def _decisions(self, block: Block) -> Decisions:
        kinds = self._kinds_of_position
        round, seat = kinds[block.number % len(kinds)]
        game = self.game.for_round(round)
        batch = deals_where(game, self.where, seat).draw(
            block.size, rng_stream(self.seed, "sample", block.number)
        )
        play_fresh_deals(game, read_table(game, self.players[0], self.opponents[0]), batch, self.seed, block)
        states = {}
        for index in range(block.size):  # an earlier call may have ended the auction before this seat's turn
            own = (
                turn.state for turn in kernel_log(game, batch.deal(index)).turns if turn.state.to_move == seat
            )
            if turns := list(takewhile(_is_at_first_decision, own)):
                states[index] = turns[-1 if self.takes_later_turns and index % 4 > 1 else 0]
        return Decisions(game, batch, states, [block.number * HANDS_IN_A_JOB + index for index in states])

    def every_decision(self) -> list[Decisions]:
        """Deal the whole sample again, in as few batches as can be."""
        alike: dict[tuple[int, int], list[Decisions]] = {}
        kinds = self._kinds_of_position
        for block in blocks(self.sample, HANDS_IN_A_JOB):
            alike.setdefault(kinds[block.number % len(kinds)], []).append(self._decisions(block))
        return [joined for parts in alike.values() if (joined := _joined(parts)).states]

    def _advise(self, block: Block) -> Rows:
        """Return a row for each hand, set of rules and table. Its lists have the best option first."""
        decisions, rows = self._decisions(block), []
        for number, state in zip(decisions.numbers, decisions.states.values(), strict=True):
            settings = self._settings_for(number)
            try:
                requests = [request_for(game, _position_in(game, state), settings) for game in self.games]
            except InputError:  # one set of rules does not allow this position, so it is left out of them all
                continue
            for request, opponents in product(requests, self.opponents):
                settings = replace(request.settings, opponents=opponents)
                if (options := len(request.question.equivalent_actions)) > MOST_PLAYED_IN_FULL:
                    settings = replace(settings, deals=None, playouts=self.deals * options)
                evaluation = request._replace(settings=settings).evaluate()
                rows.append({"number": number, "opponents": opponents, **_figures_of(evaluation)})
        return rows

    def _settings_for(self, number: int) -> Settings:
        """Each hand has a seed of its own, so that the hands' errors are independent."""
        return replace(self.settings, seed=self.seed * self.sample + number, in_full=False, plan=False)

    def losses_afresh(self, state: State, number: int, options: Sequence[str]) -> dict[str, float]:
        """Return what each of a few options loses against the first, in new deals.

        A race overstates the losses of the options that it drops, since it drops those that began badly.
        """
        settings = replace(self._settings_for(self.sample + number), deals=_DEALS_AFRESH * self.deals)
        position = _position_in(self.game, state)
        evaluation = request_for(self.game, position, settings, only=list(dict.fromkeys(options))).evaluate()
        losses = {str(action): statistics.loss for action, statistics in evaluation.statistics.items()}
        return {option: losses[option] - losses[options[0]] for option in options}


def _is_at_first_decision(state: State) -> bool:
    """A call after trump is made, such as to defend alone, is another decision."""
    spec = state.rules.spec
    return state.decision is spec.first_decision and bool(state.play or not state.trump or spec.bids_tricks)


def _position_in(game: Game, state: State) -> Position:
    """Return a state's position, for a game that may have other house rules."""
    if game.inference.tries_every_seat:
        return new_position(game.rules, Hand(state.dealt[state.to_move]))
    position = position_of(state.rules, view_of(state))
    if "turned" in game.rules.parts or not position.turned:
        return position
    return replace(position, turned=None, **game.rules.public_setup)


def _figures_of(evaluation: Evaluation) -> dict[str, object]:
    return {
        "rules": str(evaluation.game.rules.house),
        "score": evaluation.of_best.expected_score,
        "options": list(names_of(evaluation.statistics)),
        "losses": [statistics.loss for statistics in evaluation.statistics.values()],
        "sound": [str(evaluation.best), *names_of(evaluation.too_close)],  # the best, or too close to tell
    }
