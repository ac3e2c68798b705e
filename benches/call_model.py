"""What the call model loses against full advice, over random hands and seats. It takes a preset."""

import json
import sys
import tempfile
from pathlib import Path

import pandas as pd

import cbsim

HANDS, DEALS = 1200, 4000


def main(rules="standard"):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "deals.jsonl")
        cbsim.arena(["strong"] * 4, rules=rules, deals=HANDS, seed=200, save=path)
        played = map(json.loads, path.read_text().splitlines())
        records = {tuple(record["hands"]): record for record in played}.values()  # one of each four replays
    losses = []
    for number, record in enumerate(records):
        seat, calls = number % 4, record["calls"]
        call = int(calls[seat])
        near = [other for other in range(call - 2, call + 3) if 1 <= other <= 8]
        advice = cbsim.advise(
            record["hands"][seat],
            seat=seat + 1,
            calls=calls[:seat],
            only=near,
            rules=rules,
            deals=DEALS,
            seed=number,
            opponents="strong",
        )
        # Noise in the advice can only add to this loss, so the figure errs on the high side.
        losses.append(next(outlook.loss for outlook in advice.options if outlook.option == str(call)))
    loss = pd.Series(losses)
    print(
        f"loss {loss.mean():.4f} ± {loss.sem():.4f} a deal; "
        f"the same call in {(loss == 0).mean():.1%} of hands"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
