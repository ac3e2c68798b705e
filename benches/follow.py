import statistics
import time

import click
from shared import flags
from shared.deals import played_deals

from cbsim.advice.search.settings import Settings, read_settings
from cbsim.advice.show.command import advice_command
from cbsim.games.game import Game
from cbsim.games.registry import load_game
from cbsim.play.following.match import FollowedMatch
from cbsim.rules.card_play import CardPlay
from cbsim.rules.deal_log import DealLog
from cbsim.rules.match import Standing
from tests.play.deals import lines_to_follow


def shortened(line: str, play: CardPlay | None) -> str:
    follows_suit = play and play.trick and line[1:] == play.trick[0][1]
    return line[0] if follows_suit and play.ranking.suit[play.trick[0]] == line[1] else line


def follow(game: Game, settings: Settings, log: DealLog, me: int) -> tuple[int, int, int, list[float]]:
    """Return the characters typed, the same in full, those that `advise` would need, and each wait."""
    match, lines = (
        FollowedMatch(game, settings, me, Standing.start(game.rules.seating), {}),
        lines_to_follow(log, me),
    )
    typed, by_advise, waits = 0, 0, []
    for line in lines:
        entry = shortened(line, match.deal.state and match.deal.state.play)
        typed += len(entry) + 1
        started = time.perf_counter()
        match.enter(entry)
        if match.deal.my_turn and len(match.deal.state.legal_actions()) > 1:
            question = match.hint().evaluation.question
            waits.append(time.perf_counter() - started)
            by_advise += len(advice_command(question, settings).removesuffix(" --why")) + 1
    return typed, sum(len(line) + 1 for line in lines), by_advise, waits


@click.command()
@flags.games
@flags.size("hands", 12, "Deals that are followed in each game.")
@click.option("--deals", type=int, help="Advise with this many deals, in place of the default effort.")
def main(games: tuple[str, ...], hands: int, deals: int | None) -> None:
    """Measure what following a deal takes: the characters typed, and the wait for advice.

    Every call and card has a line of its own. A card that follows suit is typed as a bare rank, and is also
    counted in full. Beside them stands one `cbsim advise` command for each real choice.
    """
    for name in games:
        game, settings = load_game(name), read_settings(deals=deals)
        logs = played_deals(game, "good", hands + 1)
        # The first deal only loads the compiled code.
        _, *runs = (follow(game, settings, log, number % 4) for number, log in enumerate(logs))
        typed, in_full, by_advise, waits = zip(*runs, strict=True)
        waits = [wait for each in waits for wait in each]
        print(
            f"{name:10} typed {statistics.mean(typed):.0f}, at most {max(typed)}; "
            f"in full {statistics.mean(in_full):.0f}, at most {max(in_full)}; "
            f"by advise {statistics.mean(by_advise):.0f}; "
            f"wait {statistics.median(waits):.2f} s, at most {max(waits):.2f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
