"""What a player's own calls cost."""

from cbsim.errors import counted
from cbsim.report.text import Page
from cbsim.studies.batch.costs import EVERY_HAND, Costs


def show_costs(page: Page, costs: Costs) -> None:
    whole = costs[EVERY_HAND]
    page.say(
        f"{counted(whole.calls, f'chosen {costs.decision}')} cost {whole.loss:.1f} points, "
        f"{whole.loss / whole.calls:.2f} a deal.",
        "bold",
    )
    if whole.high or whole.low:
        page.say(
            f"Most of that came from calling too {'high' if whole.high_loss > whole.low_loss else 'low'}."
        )
    if len(costs) == 1 and not (whole.high or whole.low):
        return
    page.say()
    rows = [
        (
            kind,
            f"{c.calls:,}",
            f"{c.high:,}",
            f"{c.high_loss:.1f}",
            f"{c.low:,}",
            f"{c.low_loss:.1f}",
            f"{c.loss / c.calls:.2f}",
        )
        for kind, c in sorted(costs.items(), key=lambda item: (item[0] != EVERY_HAND, item[0]))
    ]
    page.table(
        ("Kind of hand", "Calls", "Too high", "Cost", "Too low", "Cost", "A deal"),
        rows,
        "lrrrrrr",
        bold_first=True,
    )
