from collections import Counter
from typing import Any

import click
import numpy as np
from shared import flags
from shared.endings import advised, playouts_flag
from shared.jobs import Jobs, job_flags

from cbsim.games.registry import load_game
from cbsim.plumbing.statistics import Estimate
from tests.oracles.endings import Keywords, command_for, question_for
from tests.oracles.expectimax import Expectimax
from tests.oracles.minimax import SureLines, sure_ending

# Whist's contract is to take seven tricks, which is what its `make` means. Hearts has none.
GAMES = "callbreak", "spades", "nil", "whist", "ohhell", "euchre", "pinochle"
TRICKS = 5
LEAST_SHOWN = 0.98
CLEAR = 3  # standard errors
SOUND, GAMBLE, GAVE_UP, TOO_LOW = "sound", "a gamble is worth more", "gave it up", "shows too little"


def ending_with_sure_line(name: str, number: int) -> tuple[Keywords, list[str]]:
    """Return an ending, and the cards that begin a sure line in it."""
    game = load_game("spades", "nil") if name == "nil" else load_game(name)
    keywords = sure_ending(game, TRICKS, number, nil=name == "nil")
    return keywords | {"objective": "score"}, SureLines.of(question_for(keywords)).sure_cards()


def worth(keywords: Keywords, card: str, samples: int) -> tuple[float, Estimate]:
    """Return the mean score of the best sure line among strangers, and how far a card can beat it."""
    question = question_for(keywords)
    lines, expectimax = SureLines.of(question), Expectimax(question, "mixed", samples)
    keeping_it_sure = expectimax.best("score", lines.sure_cards)
    sure = max((keeping_it_sure[each] for each in lines.sure_cards()), key=lambda outcome: outcome.value)
    assert sure.make == 1
    gains = expectimax.best("score", if_tied=lines.sure_cards)[card].values - sure.values
    return sure.value, Estimate(gains.mean(), gains.std(ddof=1) / np.sqrt(len(gains)))


def judged(keywords: Keywords, sure_cards: list[str], playouts: int | None, samples: int) -> tuple[str, str]:
    """Return the verdict on default advice, and the figures behind it."""
    shown = advised(keywords, playouts)
    card, looks_sure = shown["option"], shown["make"] >= LEAST_SHOWN
    if card in sure_cards and looks_sure:
        return SOUND, ""
    sure, gain = worth(keywords, card, samples)
    # The expectimax has few samples of the rarer ways in which the play can go, and so undervalues a gamble.
    if gain.mean <= CLEAR * gain.stderr:
        sure, gain = worth(keywords, card, 8 * samples)
    if 0 < gain.mean <= CLEAR * gain.stderr:  # too close to call
        sure, gain = worth(keywords, card, 32 * samples)
    figures = (
        f"{card} at {shown['make']:.1%}, for {shown['expected_score']:.3f}. {' '.join(sure_cards)} "
        f"is sure, for {sure:.3f}. At best {card} gains {gain.mean:+.3f} ± {gain.stderr:.3f}"
    )
    # A card may begin a good gamble, and yet be shown with a way of going on that is worse than the sure one.
    is_undervalued = shown["expected_score"] < sure - CLEAR * np.hypot(shown["stderr"], gain.stderr)
    if gain.mean > CLEAR * gain.stderr and not is_undervalued:
        return GAMBLE, figures
    return TOO_LOW if card in sure_cards else GAVE_UP, figures


def upper_limit(misses: int, number: int) -> float:
    """Return the top of Wilson's 95% interval for a share."""
    z = 1.96
    return (misses + z * z / 2 + z * np.sqrt(misses * (1 - misses / number) + z * z / 4)) / (number + z * z)


@click.command()
@click.argument("games", nargs=-1, type=click.Choice(GAMES))
@flags.size("endings", 1000, "Endings in each game.")
@flags.size("samples", 8192, "Worlds in which a gamble is weighed against the sure line.")
@playouts_flag
@click.option("--plan", type=click.Choice(["on", "off"]), help="Advise with this, and not the default.")
@click.option("--gambles", is_flag=True, help="Also print the endings in which a gamble is worth more.")
@job_flags
def main(
    games: tuple[str, ...],
    endings: int,
    samples: int,
    playouts: int | None,
    plan: Any,
    gambles: bool,
    jobs: Jobs,
) -> None:
    """Does advice make a contract that can be made whatever the others play?

    Each ending has five tricks left and every card known, and half are in mid-trick. A plain minimax finds a
    sure line in it, and also a way to go wrong. Advice for score misses if its card begins no sure line, or
    shows under 98%. The exception is a gamble that a plain expectimax finds to be worth more than any sure
    line, against the strangers that advice assumes. Each miss is printed as a command. The game `nil` is
    Spades for a seat that bid nil.
    """
    for name in games or GAMES:
        found = list(jobs.map(ending_with_sure_line, [(name, each) for each in range(endings)], lasting=True))
        asked = [
            (keywords | ({"plan": plan} if plan else {}), cards, playouts, samples)
            for keywords, cards in found
        ]
        counts: Counter[str] = Counter()
        for (keywords, *_), (verdict, figures) in zip(asked, jobs.map(judged, asked), strict=True):
            counts[verdict] += 1
            if verdict != SOUND and (gambles or verdict != GAMBLE):
                print(f"# {verdict}: {figures}\n{command_for(keywords)}", flush=True)
        misses = counts[GAVE_UP] + counts[TOO_LOW]
        print(
            f"{name:10} missed {misses} of {endings} (under {upper_limit(misses, endings):.1%} at 95%): "
            + ", ".join(f"{verdict} in {counts[verdict]}" for verdict in (GAVE_UP, TOO_LOW))
            + f". Apart from those, {GAMBLE} in {counts[GAMBLE]}",
            flush=True,
        )


if __name__ == "__main__":
    main()
