"""`evaluate`: ranking the actions of a question, and the `Evaluation` that holds the answer.

Every feature that needs a judgement of a position, from hints to reviews and studies, calls `evaluate`.
"""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

from cbsim.advice.search.figures import ActionStatistics, LazyMapping, card_wins, holders_of, statistics_of
from cbsim.advice.search.objective import default_objective
from cbsim.advice.search.plan_steps import StepFinder
from cbsim.advice.search.playouts import PlayoutRunner
from cbsim.advice.search.race import Race
from cbsim.advice.search.safety import safest_cards
from cbsim.advice.search.settings import Settings
from cbsim.advice.search.shooting import Shooting, shooting_in
from cbsim.advice.search.unlike_equals import with_unlike_equals_apart
from cbsim.errors import carry_partial_result
from cbsim.games.game import Game
from cbsim.games.named_policies import MIXED, name_of_opponents
from cbsim.games.text import Remarks
from cbsim.plumbing.parallel import BLOCK_SIZE, Block, Progress
from cbsim.plumbing.statistics import Estimate, without_infinities
from cbsim.policy.overrides import Override
from cbsim.positions.question import Question, narrowed
from cbsim.rules.actions import Action, Decision, names_of
from cbsim.rules.cards import Card
from cbsim.strategies.firings import Firing, FiringCounts
from cbsim.words import listed

if TYPE_CHECKING:
    import pandas as pd

EVALUATION_FORMAT = 1
FEW_DEALS = 100  # an answer from fewer deals gets a warning
# We also warn of fewer than FEW_DEALS effective deals, but only if they are under this share of the deals
# played. A user who asks for a small run already expects a rough answer.
SURPRISINGLY_FEW = 0.01
LIKELY_AT_RANDOM = 0.8  # warn if some seat is this likely to be playing at random
# A card's first figures must wait for its plan and its worlds, so the first preview is from a search this
# small.
GLANCE_PLAYOUTS = 16_384
PREVIEW_SECONDS = 0.15  # the least time between previews
PREVIEW_SHARE = 0.15  # previews come less often if they would take more than this share of the time


@dataclass(frozen=True)
class OtherTable:
    """How the advised action fares if the players are not those assumed. The fields are JSON keys."""

    me: str
    opponents: str
    best: str  # the best action at that table. The figures below are those of the advised action.
    make: float
    expected_score: float
    stderr: float
    loss: float
    loss_stderr: float
    differs: bool  # the advised action is clearly not the best there


@dataclass(frozen=True)
class Evaluation:
    """A question's actions, ranked, with their figures. `cbsim.Advice` is the users' view of one."""

    question: Question
    objective: str
    statistics: Mapping[Action, ActionStatistics]  # best first
    too_close: list[Action]  # the actions whose loss is within two standard errors, or too small to matter
    is_safest: bool  # the best card fails less often than one of those, if the others play oddly
    card_wins: Mapping[Card, float]  # each named card's chance of winning a trick, after the best action
    me: str  # the name of the policy assumed for our own later moves
    opponents: str
    seed: int
    effective_deals: int  # how many independent, equally likely deals would give the same precision
    playouts: int
    seconds: float
    warnings: list[str]
    holders: Mapping[Card, list[float]]  # each unseen card's chance of being with each seat
    set_out_for_moon: list[float]  # the chance that each seat did so; empty unless a moon can be read
    planned: bool  # each card is valued with our best way of going on, and not with the policy's
    steps: StepFinder = field(compare=False, repr=False)  # what can be said of the plan after each card
    tables: Sequence[OtherTable] = ()  # filled in by `with_other_tables`
    firings: Sequence[Firing] = ()  # filled in by `with_firings`
    # What the playouts were made with, which includes the plan. It is left out of a pickled evaluation, since
    # it holds addresses in this process.
    runner: PlayoutRunner | None = field(default=None, compare=False, repr=False)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"runner": None}

    @property
    def game(self) -> Game:
        return self.question.game

    @property
    def plan(self) -> Override | None:
        """Our plan, as the kernel obeys it, for other searches of this position to use."""
        return self.runner.override if self.runner else None

    @property
    def best(self) -> Action:
        return next(iter(self.statistics))

    @property
    def of_best(self) -> ActionStatistics:
        return self.statistics[self.best]

    @cached_property
    def distinct(self) -> dict[Action, tuple[Action, ...]]:
        """Each group of equivalent actions, such as 7S and 6S, under the one that stands for it."""
        return {equals[0]: equals for equals in self.question.equivalent_actions}

    @property
    def usual_objective(self) -> str:
        """The objective for this kind of decision when the user names none and gives no scores."""
        return default_objective(self.game.rules, self.question.decision)

    @property
    def listed(self) -> dict[Action, ActionStatistics]:
        """The statistics that an answer shows. Where there are hundreds, as for a pass, only the best few."""
        most = None if self.question.decision is Decision.CARD else self.game.text.most_listed
        return dict(islice(self.statistics.items(), most))

    @property
    def remarks(self) -> Remarks:
        """The sentences and JSON keys that this game adds to an answer."""
        losses = {action: statistics.loss for action, statistics in self.statistics.items()}
        return self.game.text.remarks(self.question.position, self.question.state, losses)

    @property
    def shooting(self) -> Shooting | None:
        """Who may be going for the moon, in the card play of a game that has one."""
        chances = self.set_out_for_moon
        return shooting_in(self.question, chances, self.statistics.values()) if chances else None

    def is_sound(self, action: Action) -> bool:
        """Return whether an action is the best, or too close to it to separate."""
        return action == self.best or action in self.too_close

    def to_dict(self) -> dict[str, Any]:
        """Return what `advise --json` prints. It leaves out the time, so that a run can be repeated."""
        question, position = self.question, self.question.position
        return {
            "format": EVALUATION_FORMAT,
            "game": self.game.spec.name,
            "rules": dict(self.game.rules.house.values),
            "hand": str(position.hand),
            "seat": None if position.seat is None else position.seat + 1,
            "calls": list(position.calls),
            "played": list(position.played),
            **({"where": position.where} if position.where else {}),
            **{name: value for name, value in question.state.public_parts.items() if value},
            "decision": str(question.decision),
            "objective": self.objective,
            "me": self.me,
            "opponents": self.opponents,
            "seed": self.seed,
            "playouts": self.playouts,
            "effective_deals": self.effective_deals,
            "best": str(self.best),
            "too_close": list(names_of(self.too_close)),
            "equivalent": [list(names_of(group)) for group in question.equivalent_actions if len(group) > 1],
            "options": [without_infinities(statistics.to_dict()) for statistics in self.listed.values()],
            "card_wins": dict(self.card_wins),
            "holders": dict(self.holders),
            **({"shooting": moon.chances, "moon_warning": moon.warning} if (moon := self.shooting) else {}),
            "tables": [without_infinities(vars(table)) for table in self.tables],
            **({"firings": list(map(vars, self.firings))} if self.firings else {}),
            **self.remarks.json_keys,
            "assumed": list(question.assumed),
            "warnings": self.warnings,
        }

    def table(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame([statistics.to_dict() for statistics in self.listed.values()])


# Shows the evaluation so far. It is also given the share of the planned playouts that have been made.
Preview = Callable[[Evaluation, float], None]


def evaluate(
    question: Question,
    settings: Settings,
    progress: Progress | None = None,
    preview: Preview | None = None,
    plan: Override | None = None,
) -> Evaluation:
    """Rank a question's actions. On Ctrl-C, the exception's `partial` is the evaluation so far, if any.

    `plan` is the `Evaluation.plan` of an earlier search of this position, to be used in place of a new one.
    """
    race, glance = Race(question, settings, plan), None
    started = next_preview = time.perf_counter()
    if preview and question.state.play and race.budget > GLANCE_PLAYOUTS:
        glance = evaluate(question, replace(settings, deals=None, playouts=GLANCE_PLAYOUTS), plan=plan)

    def answer_so_far() -> Evaluation | None:
        return _evaluation_of(race, time.perf_counter() - started) if race.sums.playouts else glance

    def report(made: int, planned: int) -> None:
        nonlocal next_preview
        if progress:
            progress(made, planned)
        now = time.perf_counter()
        if preview and now >= next_preview and made < planned and (so_far := answer_so_far()):
            preview(so_far, made / planned)
            next_preview = now + max(PREVIEW_SECONDS, (time.perf_counter() - now) / PREVIEW_SHARE)

    try:
        if preview and glance:
            preview(glance, 0)
        if plan is None and (finer := with_unlike_equals_apart(race)) is not question:
            race = Race(finer, settings)
        race.run(report)
        safest = safest_cards(race)
    except KeyboardInterrupt as stop:
        if so_far := answer_so_far():
            carry_partial_result(stop, so_far)
        raise
    return _evaluation_of(race, time.perf_counter() - started, safest)


def with_firings(evaluation: Evaluation) -> Evaluation:
    """Add how often the rules of any strategy at the table fire, in some deals after the best action."""
    runner = evaluation.runner
    if not (runner and any(policy.strategies for policy in runner.policies)):
        return evaluation
    block, counts = Block(0, min(evaluation.of_best.deals, BLOCK_SIZE)), FiringCounts(runner.policies)
    runner.play_on(
        runner.sampler.worlds(block).batch, block, runner.question.index_of(evaluation.best), counts
    )
    return replace(evaluation, firings=counts.take())


def lead_of(
    question: Question, first: Action, second: Action, settings: Settings, plan: Override | None = None
) -> Estimate:
    """Return how far one action is ahead of another, in points or chance, when only those two are played."""
    race = Race(narrowed(question, [first, second]), settings, plan)
    race.run()
    lead = race.sums.difference(*map(race.question.index_of, (first, second)))
    return Estimate(lead.mean / race.runner.objective.scale, lead.stderr / race.runner.objective.scale)


def _evaluation_of(race: Race, seconds: float, safest: Sequence[int] = ()) -> Evaluation:
    """Return what a race has found so far. If there are `safest` cards, the best is one of those."""
    question, runner, sums = race.question, race.runner, race.sums
    best = race.best_of(safest) if safest else race.best
    indices = {
        action: index for index, actions in enumerate(question.equivalent_actions) for action in actions
    }
    losses = {action: race.loss(index, best) for action, index in indices.items()}
    first = question.equivalent_actions[best][0]
    others = sorted(
        (action for action in indices if action != first),
        key=lambda each: (losses[each].mean, indices[each] != best),
    )
    effective_deals = round(sums.effective_deals(best))
    reads_moons = question.state.play and runner.sampler.simulator.lineup.shooter
    return Evaluation(
        question,
        objective=runner.objective.name,
        statistics=LazyMapping(
            [first, *others],
            lambda action: statistics_of(question, sums, action, indices[action], losses[action]),
        ),
        too_close=[each for each in others if runner.objective.is_too_close(*losses[each])],
        is_safest=bool(safest),
        card_wins=card_wins(question, sums, best),
        me=runner.policies[0].name,
        opponents=name_of_opponents(runner.policies),
        seed=runner.seed,
        effective_deals=effective_deals,
        playouts=race.sums.playouts,
        seconds=seconds,
        warnings=_warnings(race, race.sums.deals(best), effective_deals),
        holders=holders_of(question, sums.holders) if race.settings.in_full else {},
        set_out_for_moon=sums.shooting.tolist() if reads_moons else [],
        planned=race.plans,
        steps=StepFinder(runner, sums.deals(best)),
        runner=runner,
    )


def _warnings(race: Race, deals: int, effective_deals: int) -> list[str]:
    question, sampler = race.question, race.runner.sampler
    warnings = list(question.position.hand.warnings)
    if deals < FEW_DEALS:
        warnings.append(
            f"with fewer than {FEW_DEALS} deals, neither the figures nor their errors can be trusted."
        )
    if sampler.calls_are_unlikely or (not sampler.anneals and effective_deals < deals / 10):
        warnings.append(
            f"{question.game.spec.first_decision}s of {listed(question.position.calls)} are unlikely beside "
            "this hand, so few deals truly fit them. They are read loosely, and the answer may be further "
            "out than its error says."
        )
    elif effective_deals < min(FEW_DEALS, SURPRISINGLY_FEW * deals):
        warnings.append(
            f"few deals fit what the others did, so the {deals:,} that were tried are worth only about "
            f"{effective_deals} independent ones. Trust the answer less than its error says."
        )
    for turn, policy in enumerate(race.runner.policies[1:], 1):
        seat = question.game.rules.seating.after(question.position.me, turn)
        if race.sums.at_random[seat] > LIKELY_AT_RANDOM:
            like = (
                "fit no style that cbsim knows"
                if policy.name.startswith(MIXED)
                else f"are not like {policy.name}'s"
            )
            warnings.append(
                f"the cards that {question.seat_name(turn)} chose {like}, so little is read from them. Check "
                "the order of the cards, and trust the answer less than its error says."
            )
    if race.sums.playouts < race.budget:
        warnings.append(f"stopped after {race.sums.playouts:,} of {race.budget:,} playouts.")
    return warnings
