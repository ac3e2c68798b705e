import os
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import click
from shared import flags
from shared.deals import played_deals
from shared.timing import median_and_range

from cbsim.advice.search.evaluation import evaluate
from cbsim.advice.search.other_tables import with_other_tables
from cbsim.advice.search.settings import Settings
from cbsim.games.game import Game
from cbsim.games.registry import load_game
from cbsim.positions.question import Question, question_for_advice
from cbsim.rules.view import position_of, view_of


def questions(game: Game, hands: int) -> Iterator[tuple[str, Question]]:
    """Yield the name and the question of each moment of each deal."""
    for log in played_deals(game, "mixed", hands):
        states = [state for state, _ in log.turns if len(state.legal_actions()) > 1]
        before, cards = ([state for state in states if bool(state.play) == play] for play in (False, True))
        moments = {"first": before[:1], "last": before[-1:], "mid-deal": cards[len(cards) // 2 :][:1]}
        for moment, found in moments.items():
            for state in found:
                yield moment, question_for_advice(game, position_of(game.rules, view_of(state)))


def seconds(question: Question, settings: Settings) -> float:
    started = time.thread_time()
    with_other_tables(evaluate(question, settings), settings)
    return time.thread_time() - started


def keep_to_one_core() -> None:
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # on Linux this is for the calling thread alone


@click.command()
@flags.games
@flags.size("hands", 5, "Deals that questions are taken from.")
@click.option("--deals", type=int, help="Ask with this many deals, in place of the default effort.")
def main(games: tuple[str, ...], hands: int, deals: int | None) -> None:
    """How much longer does advice take among strangers, which is the default, than among `strong`?

    Each game is asked its first decision, its last one before the play, and a card in mid-deal. The two runs
    share one core at once, so that a swing in the machine's speed falls on both alike. It needs Linux.
    """
    for game in games:
        pairs = {}
        for moment, question in questions(load_game(game), hands):
            seconds(question, Settings(deals=1))  # compiles
            settings = Settings(deals=deals), Settings(deals=deals, opponents="strong")
            with ThreadPoolExecutor(2, initializer=keep_to_one_core) as pool:
                pairs.setdefault(moment, []).append(list(pool.map(partial(seconds, question), settings)))
        for moment, times in pairs.items():
            ratios = median_and_range([default / strong for default, strong in times])
            usual = statistics.median(default for default, _ in times)
            print(f"{game:10} {moment:9} {usual:.1f} s: {ratios} times", flush=True)


if __name__ == "__main__":
    main()
