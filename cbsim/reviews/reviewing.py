"""`cbsim.review` and its result, and the loop that judges every decision in a file of deals."""

import operator
import os
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cbsim.advice.search.objective import read_objective
from cbsim.advice.search.settings import Opponents, Settings, read_settings
from cbsim.advice.show.command import advice_command
from cbsim.advice.show.plan import whole_plan
from cbsim.advice.show.position import position_line
from cbsim.advice.show.reasons import summary_of
from cbsim.advice.why.explain import explain
from cbsim.errors import InputError, Remedy, Setting, carry_partial_result, partial_result, unknown
from cbsim.formats.deals.files import DealFile
from cbsim.formats.deals.records import Record, player_named
from cbsim.games.named_policies import fewest_names, name_of_opponents, read_table
from cbsim.plumbing.parallel import Progress, ordered_map
from cbsim.present.markdown import notebook_html
from cbsim.reviews.documents import review_document
from cbsim.reviews.findings import Findings, Judgement, Lesson, ReviewedDeal
from cbsim.reviews.judging import judge_choice, losses_of_levels
from cbsim.reviews.mistake_kinds import kind_of_mistake, nearest_good_option
from cbsim.reviews.par import Pars
from cbsim.rules.auction import Turn
from cbsim.rules.house_rules import RuleChanges, RuleChoice
from cbsim.rules.numbers import read_seat
from cbsim.rules.view import view_of
from cbsim.words import counted, quoted

if TYPE_CHECKING:
    import pandas as pd

    from cbsim.present.charts import Chart

# The turns that may be waiting for each thread. Explaining a mistake takes as long as many other turns.
TURNS_AHEAD = 16
# This many deals are checked before any is judged, so that a fault in a file of usual size shows at once.
READ_AHEAD = 200
MISTAKES_IN_A_NOTEBOOK = 10  # the costliest, so that a long review does not fill the screen
_MISTAKE_COLUMNS = "deal player trick hand on_the_table chosen best loss grade kind reasons plan command"


@dataclass(frozen=True, repr=False)
class Review:
    """What the decisions of some played deals cost. See `players`, `mistakes`, `table` and `to_dict`."""

    _findings: Findings

    @property
    def warnings(self) -> list[str]:
        return list(map(str, self._findings.warnings))

    @property
    def players(self) -> "pd.DataFrame":
        """A row for each player, with its result, luck and losses."""
        import pandas as pd

        return pd.DataFrame(map(asdict, self._findings.summaries))

    @property
    def table(self) -> "pd.DataFrame":
        """A row for every decision that was judged."""
        import pandas as pd

        return pd.DataFrame([judgement.to_dict() for judgement in self._findings.judgements])

    @property
    def mistakes(self) -> "pd.DataFrame":
        """A row for each inaccuracy, mistake and blunder, with its reasons."""
        table = self.table.reindex(columns=_MISTAKE_COLUMNS.split())
        return table[table["grade"].notna()].reset_index(drop=True)

    def to_dict(self) -> dict[str, Any]:
        """Return what `cbsim review --json` prints."""
        return self._findings.to_dict()

    def plot(self) -> "Chart":
        """Return a matplotlib figure of the points lost, by kind of mistake and beside each level."""
        from cbsim.reviews.charts import review_chart

        return review_chart(self._findings)

    def _repr_html_(self) -> str:
        return notebook_html(review_document(self._findings, MISTAKES_IN_A_NOTEBOOK))

    def __repr__(self) -> str:
        findings = self._findings
        mistakes = sum(judgement.grade is not None for judgement in findings.judgements)
        return (
            f"<Review: {mistakes:,} costly of {counted(len(findings.judgements), 'decision')}, "
            f"in {counted(len(findings.deals), 'deal')}>"
        )


def review(
    file: str | os.PathLike[str],
    *,
    player: str | None = None,
    seat: int | str | None = None,
    record: int | str | None = None,
    game: str | None = None,
    rules: RuleChoice = None,
    rule: RuleChanges = (),
    objective: str | None = None,
    plan: bool | str | None = None,
    me: str | None = None,
    opponents: Opponents = None,
    deals: int | str | None = None,
    seed: int | str | None = None,
    threads: int | str | None = None,
    progress: Progress | None = None,
) -> Review:
    """Grade the decisions in a file of played deals. The keywords are the flags of `cbsim review`."""
    if not isinstance(file, str | os.PathLike):
        raise InputError(f"review takes the path of a file of deals, not {quoted(file)}.")
    settings = read_settings(
        me=me, opponents=opponents, objective=objective, plan=plan, deals=deals, seed=seed, threads=threads
    )
    source = DealFile(Path(file), game, rules, rule, only=record)
    try:
        return Review(judge_deals(source, settings, seat=seat, player=player, progress=progress))
    except (KeyboardInterrupt, InputError, OSError) as stop:
        if findings := partial_result(stop):
            carry_partial_result(stop, Review(findings))
        raise


def judge_deals(
    file: DealFile,
    settings: Settings,
    *,
    seat: int | str | None = None,
    player: str | None = None,
    usual_player: str | None = None,
    progress: Progress | None = None,
) -> Findings:
    """Judge each decision that had more than one option, for every seat whose hand is known.

    `player` or `seat` picks out just one. `seat` is as the user typed it, since its meaning depends on the
    file's game. If neither is given and `usual_player` is in the first deal, just that player is judged.

    If Ctrl-C or a fault later in the file stops the work, the exception's `partial` has the findings so far.
    """
    records = iter(file)
    first = list(islice(records, READ_AHEAD))
    game = first[0][1].game
    objective = read_objective(game.rules, settings.objective or None).name
    if objective == "win":
        raise InputError("a review adds up points, so its objective is score or margin.")
    if seat is None and player is None and usual_player in first[0][1].players:
        player = usual_player
    own_seat = None if seat is None else read_seat(seat, game.rules.seating)
    seats = _WantedSeats(own_seat, player, len(fewest_names(settings.opponents)) > 1)
    for _, record in first:  # this refuses an unclear choice of seats before any work is done
        seats.of(record)
    opponents = name_of_opponents(read_table(game, settings.me, settings.opponents))
    found = Findings(game, objective, settings.seed, {}, [], [], opponents)
    pars = Pars(settings, objective)
    # The progress bar needs each deal's index, by its number. If the file is longer than what was read ahead,
    # its length is not known, and the bar shows no total.
    indices = {number: index for index, (number, _) in enumerate(first)} if len(first) < READ_AHEAD else {}

    def jobs() -> Iterator[Callable[[], Judgement]]:
        for number, record in chain(first, records):
            wanted = seats.of(record)
            by_seat = {} if record.scores is None else pars.of(record, wanted)
            found.deals[number] = ReviewedDeal.of(record, objective, by_seat)
            if wanted and record.scores is None:
                file.notes.add(f"deal {number} is unfinished, so it is unscored.", kind="unfinished")
            for index, turn in enumerate(record.log.turns if wanted else ()):
                is_judged = turn.state.to_move in wanted and record.log.knows_turn(turn)
                if is_judged and len(turn.state.legal_actions()) > 1:
                    yield partial(_judge_turn, number, record, index, turn, replace(settings, threads=1))

    # Progress counts a step for each trick, and one for what comes before the play.
    steps_a_deal = game.rules.trick_rules.hand_size + 1
    try:
        for judgement in ordered_map(operator.call, jobs(), settings.threads, TURNS_AHEAD):
            found.judgements.append(judgement)
            if progress:
                done = steps_a_deal * indices.get(judgement.deal, 0) + (judgement.trick or 0)
                progress(done, steps_a_deal * len(indices))
    except (KeyboardInterrupt, InputError, OSError) as stop:
        last = found.judgements[-1].deal if found.judgements else None
        warnings = [*file.notes.warnings, f"stopped in deal {last}, before every decision was judged."]
        carry_partial_result(stop, replace(found, warnings=warnings) if last else None)
        raise
    seats.check_any_was_found()
    return replace(
        found,
        warnings=file.notes.warnings + ([] if found.judgements else ["there was no decision to judge."]),
    )


def _judge_turn(number: int, record: Record, index: int, turn: Turn, settings: Settings) -> Judgement:
    """Judge one turn of the deal with this number. `index` is the turn's place in the deal's log."""
    (state, chosen), view = turn, view_of(turn.state)
    judged = judge_choice(record.game, view, chosen, settings)
    evaluation, question, lesson = judged.evaluation, judged.evaluation.question, None
    if judged.grade:
        explanation = explain(evaluation, settings, chosen)
        idea = explanation.ideas[0].idea if explanation.ideas else None
        lesson = Lesson(
            replace(record.log, actions=record.log.actions[:index]),  # `up_to` would keep every state too
            view,
            position_line(question),
            idea,
            kind_of_mistake(question, chosen, nearest_good_option(evaluation, chosen), idea),
            summary_of(explanation, with_gain=False).sentences,
            whole_plan(evaluation, evaluation.best),
            advice_command(question, settings, chosen),
        )
    return Judgement(
        deal=number,
        player=record.players[state.to_move],
        seat=view.seat,
        decision=view.decision,
        trick=state.play.trick_number if state.play else None,
        on_the_table=view.trick,
        chosen=str(chosen),
        best=str(evaluation.best),
        loss=judged.loss.mean,
        loss_stderr=judged.loss.stderr,
        clear=judged.is_clear,
        grade=judged.grade,
        objective=evaluation.objective,
        losses_of_levels=losses_of_levels(judged, view),
        lesson=lesson,
        turn=index,
        expected_score=evaluation.statistics[chosen].expected_score,
        score_of_best=evaluation.of_best.expected_score,
    )


class _WantedSeats:
    """Picks the seats to judge in each deal. It keeps the names that it has seen, for its errors."""

    def __init__(self, seat: int | None, player: str | None, opponents_differ: bool) -> None:
        self._seat, self._player = seat, player and player_named(player)
        self._needs_one_player = opponents_differ and seat is None
        self._everyone: dict[str, None] = {}
        self._judged: set[str] = set()

    def of(self, record: Record) -> list[int]:
        self._everyone |= dict.fromkeys(record.players)
        wanted = [
            seat
            for seat in record.game.rules.seating.seats
            if record.log.knows_hand(seat)
            and self._seat in (None, seat)
            and self._player in (None, record.players[seat])
        ]
        self._judged.update(record.players[seat] for seat in wanted)
        if self._needs_one_player and len(self._judged) > 1:
            raise InputError(
                "the opponents differ and are listed in turn order, so only one player can be judged.",
                remedy=Remedy("Say which with {}, or with --seat.", Setting("player")),
            )
        return wanted

    def check_any_was_found(self) -> None:
        if self._player is not None and self._player not in self._everyone:
            raise unknown("player", self._player, self._everyone)
        if not self._judged:
            raise InputError("the file does not show that player's hand. Add a hand line for its seat.")
