import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import click
from shared import flags

from cbsim import arena
from cbsim.formats.table_writers import table_writer
from cbsim.rules.cards import FULL_PACK, SUITS

# Reading alone, in a process of its own. It prints the seconds, and Linux's figure for its peak memory.
READER = """
import re, sys, time
from pathlib import Path
from cbsim.formats.deals.files import DealFile
from cbsim.formats.hands.files import read_hand_table
from cbsim.games.registry import GAMES, load_game
for name in GAMES:
    load_game(name)
started, path = time.process_time(), Path(sys.argv[1])
number = sum(1 for _ in (DealFile(path) if "deals" in path.name else read_hand_table(path.open("rb")).rows))
peak = re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1]
print(number, time.process_time() - started, int(peak) / 1024)
"""


def holding(cards: list[str]) -> str:
    return ".".join("".join(card[0] for card in cards if card[1] == suit) for suit in SUITS)


def write_hands(folder: Path, number: int) -> None:
    rng = random.Random(1)
    rows = [{"hand": holding(rng.sample(list(FULL_PACK.bit), 13)), "seat": 1} for _ in range(number)]
    for kind in "csv", "jsonl", "xlsx", "parquet":
        with (
            (folder / f"hands.{kind}").open("wb") as file,
            table_writer(kind, file, {"hand": str, "seat": str}) as write,
        ):
            for row in rows:
                write(row)
    (folder / "hands.json").write_text(json.dumps(rows))
    (folder / "hands.pbn").write_text(
        "".join(f'[Dealer "W"]\n[Deal "N:{row["hand"]} - - -"]\n\n' for row in rows)
    )


def write_deals(folder: Path, number: int) -> None:
    arena(["basic"] * 4, deals=number // 4, save=folder / "deals.jsonl", force=True)
    records = [json.loads(line) for line in (folder / "deals.jsonl").read_text().splitlines()]
    (folder / "deals.txt").write_text(
        "".join(f"calls: {' '.join(each['calls'])}\n{each['played']}\n---\n" for each in records)
    )
    with (folder / "deals.pbn").open("w") as file:
        for each in records:
            hands = [hand.split() for hand in each["hands"]]
            cards = each["played"].split()
            columns = [
                card[::-1]
                for at in range(0, 52, 4)
                for hand in hands
                for card in cards[at : at + 4]
                if card in hand
            ]
            file.write(f'[Dealer "W"] [Deal "N:{" ".join(map(holding, hands))}"]\n')
            file.write(f'[Auction "N"] {" ".join(each["calls"])}\n[Play "N"] {" ".join(columns)}\n\n')
    tricks = "Jh Th 9d 9h,Jd Qh Tc Ts,Ah 9s Qc Qs,Kh Td Kc Ks,Ad Qd Ac As"
    phases = [
        {"type": "EUCHRE_BIDDING", "calls": ["Order"]},
        {"type": "TRICK_PLAY", "tricks": [trick.split() for trick in tricks.split(",")]},
    ]
    deal = {"initialState": {"dealer": 0, "upCard": "9h"}, "phases": phases}
    game = {"fileType": "Euchre Game Notation", "version": "1.4", "deals": [deal] * number}
    (folder / "deals.egn").write_text(json.dumps(game, indent=1))


@click.command()
@flags.size("rows", 20_000, "Hands in the smaller file. A file of deals has a twentieth as many.")
@click.option("--only", default="*", help="Read only the files that match, such as 'deals.*' or '*.pbn'.")
def main(rows: int, only: str) -> None:
    """Measure how each reader's time and memory grow when its file is ten times as long."""
    measured = {}
    with tempfile.TemporaryDirectory() as folder:
        for times in 1, 10:
            write_hands(Path(folder), rows * times)
            write_deals(Path(folder), rows * times // 20)
            for path in sorted(Path(folder).glob(only)):
                printed = subprocess.check_output([sys.executable, "-c", READER, path])
                measured.setdefault(path.name, []).append(list(map(float, printed.split())))
    for name, ((few, seconds, memory), (many, more_seconds, more_memory)) in measured.items():
        print(
            f"{name:14} {few:7,.0f} to {many:7,.0f}: {more_seconds / seconds:4.1f} times the time "
            f"({more_seconds:.1f} s), {memory:.0f} to {more_memory:.0f} MB"
        )


if __name__ == "__main__":
    main()
