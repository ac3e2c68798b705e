import click
import pandas as pd
from shared import flags
from shared.deals import one_replay_of_each, our_call, records_among

from cbsim.advice.search.evaluation import evaluate
from cbsim.advice.search.settings import Settings
from cbsim.positions.question import narrowed


@click.command()
@click.option("--rules", default="standard")
@flags.size("hands", 1200, "Random hands, with the seat going round.")
@flags.size("deals", 4000, "Deals for each call.")
def main(rules: str, hands: int, deals: int) -> None:
    """What does `strong`'s network lose by its Call Break calls, beside full advice?

    Noise in the advice can only add to the loss, so the figure errs on the high side.
    """
    losses = []
    for seed, record in enumerate(
        one_replay_of_each(records_among("strong", rules=rules, deals=hands, seed=200))
    ):
        question, made = our_call(record)
        near = narrowed(question, [call for call in question.actions if abs(call.amount - made.amount) <= 2])
        losses.append(
            evaluate(near, Settings(opponents="strong", deals=deals, seed=seed)).statistics[made].loss
        )
    loss = pd.Series(losses)
    print(
        f"loss {loss.mean():.4f} ± {loss.sem():.4f} a deal; the same call in "
        f"{(loss == 0).mean():.1%} of hands"
    )


if __name__ == "__main__":
    main()
