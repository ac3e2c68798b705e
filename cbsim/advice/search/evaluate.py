"""Running a race to answer a question."""

import time
from collections.abc import Callable

from cbsim.advice.search.evaluation import Evaluation
from cbsim.advice.search.race import Race
from cbsim.advice.search.results import evaluation_of
from cbsim.advice.search.settings import Settings
from cbsim.errors import carry_partial_result
from cbsim.plumbing.parallel import Progress
from cbsim.plumbing.statistics import Estimate
from cbsim.positions.question import Question, narrowed
from cbsim.rules.actions import Action

# Called with the evaluation so far, and the share of the playouts that it rests on: after the first block,
# and then every so many seconds, unless that would take more than this share of the time.
Preview = Callable[[Evaluation, float], None]
PREVIEW_SECONDS, PREVIEW_SHARE = 0.15, 0.15


def evaluate(
    question: Question, settings: Settings, progress: Progress | None = None, preview: Preview | None = None
) -> Evaluation:
    """Rank a question's actions. Ctrl-C carries the evaluation so far if there is any."""
    race = Race(question, settings)
    started = next_preview = time.perf_counter()

    def report(made: int, planned: int) -> None:
        nonlocal next_preview
        if progress:
            progress(made, planned)
        now = time.perf_counter()
        if preview and now >= next_preview and made < planned:
            preview(evaluation_of(race, now - started), made / planned)
            next_preview = now + max(PREVIEW_SECONDS, (time.perf_counter() - now) / PREVIEW_SHARE)

    try:
        race.run(report)
    except KeyboardInterrupt as stop:
        if not race.sums.playouts:
            raise
        carry_partial_result(stop, evaluation_of(race, time.perf_counter() - started))
        raise
    return evaluation_of(race, time.perf_counter() - started)


def lead_of(question: Question, first: Action, second: Action, settings: Settings) -> Estimate:
    """Return how far one action is ahead of another, in points or chance, when only those two are played."""
    race = Race(narrowed(question, [first, second]), settings)
    race.run()
    lead = race.sums.difference(*map(race.question.index_of, (first, second)))
    return Estimate(lead.mean / race.runner.objective.scale, lead.stderr / race.runner.objective.scale)
