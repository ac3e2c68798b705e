"""Reviewing played deals, as they are read."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from cbsim.advice.search.objective import read_objective
from cbsim.advice.search.settings import Settings
from cbsim.advice.show.command import advice_command
from cbsim.advice.show.position import position_line
from cbsim.advice.why.explain import explain
from cbsim.advice.why.reasons import main_reasons
from cbsim.errors import InputError, carry_partial_result, unknown
from cbsim.formats.deal_files import DealFile
from cbsim.formats.records import Record, player_named
from cbsim.formats.turns import every_turn, hand_is_known
from cbsim.games.named_policies import fewest_names
from cbsim.plumbing.parallel import Progress
from cbsim.reviews.findings import Findings, Judgement, Lesson, ReviewedDeal
from cbsim.reviews.judging import judge_choice, losses_of_levels
from cbsim.reviews.kinds_of_mistake import kind_of_mistake
from cbsim.reviews.par import Pars
from cbsim.rules.auction import Turn
from cbsim.rules.cards import SEATS
from cbsim.rules.view import view_of
from cbsim.runs.workers import run_jobs

READ_AHEAD = 200  # deals that are checked before any is judged, so that a fault in a usual file shows at once


def judge_deals(
    file: DealFile,
    settings: Settings,
    *,
    seat: int | None = None,
    player: str | None = None,
    usual_player: str | None = None,
    progress: Progress | None = None,
) -> Findings:
    """Judge every real choice of the seats whose hands are known, or of just one seat or player.

    If neither is given, and the first deal has `usual_player`, just that player is judged.
    """
    records = iter(file)
    first = list(islice(records, READ_AHEAD))
    game = first[0][1].game
    objective = read_objective(game.rules, settings.objective or None).name
    if objective == "win":
        raise InputError("a review adds up points, so its objective is score or margin.")
    if seat is None and player is None and usual_player in first[0][1].players:
        player = usual_player
    seats = _WantedSeats(seat, player, len(fewest_names(settings.opponents)) > 1)
    for _, record in first:
        seats.of(record)
    found = Findings(game, objective, settings.seed, {}, [], [])
    pars = Pars(settings, objective)
    # Each deal's place among them all, for the progress bar, unless there are too many to have been counted.
    places = {number: place for place, (number, _) in enumerate(first)} if len(first) < READ_AHEAD else {}

    def jobs() -> Iterator[Callable[[], Judgement]]:
        for number, record in chain(first, records):
            wanted = seats.of(record)
            by_seat = {} if record.scores is None else pars.of(record, wanted)
            found.deals[number] = ReviewedDeal.of(record, objective, by_seat)
            if wanted and record.scores is None:
                file.notes.add(f"deal {number} is unfinished, so it is unscored.", kind="unfinished")
            for place, (turn, is_known) in enumerate(every_turn(record) if wanted else ()):
                if is_known and turn.state.to_move in wanted and len(turn.state.legal_actions()) > 1:
                    yield partial(_judge_turn, number, record, place, turn, replace(settings, threads=1))

    # One for each trick, and one for what comes before them.
    parts_of_a_deal = game.rules.trick_rules.hand_size + 1
    try:
        for judgement in run_jobs(jobs(), settings.threads):
            found.judgements.append(judgement)
            if progress:
                done = parts_of_a_deal * places.get(judgement.deal, 0) + (judgement.trick or 0)
                progress(done, parts_of_a_deal * len(places))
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


def _judge_turn(number: int, record: Record, place: int, turn: Turn, settings: Settings) -> Judgement:
    """Judge one turn of a file's nth deal. `place` is its index in `every_turn`."""
    (state, chosen), view = turn, view_of(turn.state)
    judged = judge_choice(record.game, view, chosen, settings)
    evaluation, question, lesson = judged.evaluation, judged.evaluation.question, None
    if judged.grade:
        lesson = Lesson(
            view,
            position_line(question),
            kind_of_mistake(question, chosen, evaluation.best),
            main_reasons(explain(evaluation, settings, chosen, brief=True)),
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
        turn=place,
        expected_score=evaluation.statistics[chosen].expected_score,
        score_of_best=evaluation.of_best.expected_score,
    )


class _WantedSeats:
    """Picks the seats to judge in each deal, and remembers enough to say why there were none."""

    def __init__(self, seat: int | None, player: str | None, opponents_differ: bool) -> None:
        self._seat, self._player = seat, player and player_named(player)
        self._needs_one_player = opponents_differ and seat is None
        self._everyone: dict[str, None] = {}
        self._judged: set[str] = set()

    def of(self, record: Record) -> list[int]:
        self._everyone |= dict.fromkeys(record.players)
        wanted = [
            seat
            for seat in range(SEATS)
            if hand_is_known(record.state, seat)
            and self._seat in (None, seat)
            and self._player in (None, record.players[seat])
        ]
        self._judged.update(record.players[seat] for seat in wanted)
        if self._needs_one_player and len(self._judged) > 1:
            raise InputError("three opponents are in turn order after one player, so add --player or --seat.")
        return wanted

    def check_any_was_found(self) -> None:
        if self._player is not None and self._player not in self._everyone:
            raise unknown("player", self._player, self._everyone)
        if not self._judged:
            raise InputError("the file does not show that player's hand. Add a hand line for its seat.")
