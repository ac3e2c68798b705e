"""What following a deal takes: characters typed, and the wait for advice. `python benches/follow.py`

Every call and card has a line, and a card that follows suit is typed as a bare rank, or else in full. Beside
them stands one `cbsim advise` for each real choice.
"""

import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from cbsim.advice.search.settings import read_settings
from cbsim.advice.show.command import advice_command
from cbsim.games.registry import GAMES, load_game
from cbsim.play.follow import FollowedMatch
from cbsim.rules.match import Standing
from tests.formats.played import lines_to_follow
from tests.helpers import played_deals, turns_of

DEALS = 12


def shortened(line, play):
    follows_suit = play and play.trick and line[1:] == play.trick[0][1]
    return line[0] if follows_suit and play.ranking.suit[play.trick[0]] == line[1] else line


def follow(game, turns, me):
    """Return the characters typed, the same in full, those that `advise` would need, and each wait."""
    settings = read_settings()
    match, lines = FollowedMatch(game, settings, me, Standing(), {}), lines_to_follow(turns, me)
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


def main():
    for name in GAMES:
        game = load_game(name)
        batch = played_deals(game, ["good"] * 4, DEALS + 1)
        # The first deal loads the compiled code.
        _, *runs = (follow(game, turns_of(game, batch, deal), deal % 4) for deal in range(DEALS + 1))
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
