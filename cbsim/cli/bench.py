"""`cbsim bench`: measure the kernel's speed."""

import click

from cbsim.cli import flags, shared
from cbsim.cli.usual import with_usual_game
from cbsim.games.named_policies import BUILT_IN_POLICIES
from cbsim.games.registry import load_game
from cbsim.rules.numbers import read_deals, read_seed, read_threads
from cbsim.studies.bench import Benchmark, bench, benchmark_document


@click.command("bench")
@flags.rule_flags
@flags.deals_flag("Deals for each policy.", "2M")
@flags.run_flags
@flags.json_flag
@with_usual_game
def command(
    game: str,
    rules: str | None,
    rule: tuple[str, ...],
    deals: str,
    seed: str | None,
    threads: str | None,
    as_json: bool,
) -> None:
    """Measure the kernel's speed, with a checksum of its play.

    The checksum is the same on any CPU and any number of threads.

    \b
    Example:
      cbsim bench --threads 1
    """
    loaded = load_game(game, rules, rule)
    number, start, cores = read_deals(deals), read_seed(seed), read_threads(threads)
    speeds = bench(loaded, BUILT_IN_POLICIES, number, start, cores)
    shared.print_result(Benchmark(loaded, number, start, cores, speeds), benchmark_document, as_json)
