"""What a player's own choices cost, at the terminal."""

from cbsim.present.terminal import Page
from cbsim.studies.batch.costs import EVERY_HAND, Cost, Costs
from cbsim.words import counted


def show_costs(page: Page, costs: Costs) -> None:
    total = costs.by_kind[EVERY_HAND]
    choices = counted(total.choices, f"chosen {costs.decision}")
    page.say(f"{choices} cost {total.loss:.1f} points, {total.loss / total.choices:.2f} a deal.", "bold")
    if total.too_high or total.too_low:
        way = "high" if total.too_high_loss > total.too_low_loss else "low"
        page.say(f"Most of that came from calling too {way}.")
    elif len(costs.by_kind) == 1:
        return
    page.say()
    kinds = [EVERY_HAND, *sorted(costs.by_kind.keys() - {EVERY_HAND})]
    rows = [(kind, *_cells(costs.by_kind[kind])) for kind in kinds]
    page.table(
        ("Kind of hand", "Calls", "Too high", "Cost", "Too low", "Cost", "A deal"),
        rows,
        "lrrrrrr",
        bold_first=True,
    )


def _cells(cost: Cost) -> tuple[str, ...]:
    return (
        f"{cost.choices:,}",
        f"{cost.too_high:,}",
        f"{cost.too_high_loss:.1f}",
        f"{cost.too_low:,}",
        f"{cost.too_low_loss:.1f}",
        f"{cost.loss / cost.choices:.2f}",
    )
