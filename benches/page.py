import shutil
import statistics
from urllib.parse import urlencode

import click
import msgspec
from playwright.sync_api import Page, sync_playwright
from shared import flags
from shared.deals import played_deals

from cbsim.advice.search.settings import Settings
from cbsim.games.registry import load_game
from cbsim.play.following.address import address_of
from cbsim.rules.deal_log import DealLog
from tests.web.serving import running

TAP_AND_WAIT = """async (button) => {
    const start = performance.now();
    const until = async (isShown) => {
        do await new Promise(requestAnimationFrame); while (!isShown());
        return (performance.now() - start) / 1000;
    };
    button.click();
    const first = await until(() => document.querySelector("[data-part=verdict]"));
    return [first, await until(() => !document.querySelector(".advice .progress"))];
}"""


def first_decisions(deals: list[DealLog]) -> list[DealLog]:
    """Return each deal at its first decision, which a tap on the last card or the turned one reaches."""
    return [log.up_to(0) for log in deals if not log.start.play]


def cards_to_play(deals: list[DealLog]) -> list[DealLog]:
    """Return each deal at a real choice of card. The choices are spread evenly over the tricks."""
    stopped = []
    for number, log in enumerate(deals):
        choices = [
            log.up_to(index)
            for index, (state, _) in enumerate(log.turns)
            if state.play and state.play.cards and state.legal_actions()[1:]
        ]
        stopped += choices[number * len(choices) // len(deals) :][:1]
    return stopped


def waits_for(page: Page, log: DealLog) -> list[float]:
    address = msgspec.to_builtins(address_of(log, log.state.to_move, Settings()))
    part = "moves" if address.get("moves") else "hand"
    address[part], _, last = address[part].rpartition(" ")
    page.goto(f"/?{urlencode(address)}")
    return page.locator(f"button[data-card='{last}']").first.evaluate(TAP_AND_WAIT)


@click.command()
@flags.games
@flags.size("positions", 16, "Positions of each kind, in each game.")
@click.option("--deals", type=int, help="Advise with this many deals, in place of the default effort.")
def main(games: tuple[str, ...], positions: int, deals: int | None) -> None:
    """Measure the wait on the page, from the last tap to the first advice and to the final advice.

    It drives the Chromium on PATH, on the same cores as the server. No position is asked twice, so none is
    answered from memory.
    """
    with running(deals=deals) as server, sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=shutil.which("chromium-headless-shell") or shutil.which("chromium")
        ).new_page(base_url=server)
        for name in games:
            played = played_deals(load_game(name), "good", positions + 1)
            for kind in first_decisions, cards_to_play:
                waits = [waits_for(page, log) for log in kind(played)][1:]  # the first loads the code
                if waits:
                    first, final = zip(*waits, strict=True)
                    print(
                        f"{name:10} {kind.__name__:16} first {statistics.median(first):.2f} s, "
                        f"at most {max(first):.2f}; final {statistics.median(final):.2f} s; "
                        f"ratio {statistics.median(one / other for one, other in waits):.2f}",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
