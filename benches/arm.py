import re
from collections import Counter
from collections.abc import Callable, Iterator

import click
import llvmlite.binding as binding
import numba
import numpy as np

from cbsim.kernel.simd import jit, llvm
from cbsim.policy.dense import network as dense
from cbsim.policy.lookup import network as lookup

TRIPLE = "aarch64-unknown-linux-gnu"
ROWS, WORDS, SHAPE = np.zeros((2, 2), np.int16), np.zeros(2, np.int32), np.zeros(2, np.int64)
# Each network's function, examples of its arguments, and the instruction that does its work.
NETWORKS = {
    "dense": (dense.forward, (ROWS, WORDS, SHAPE, 0), "mla"),
    "lookup": (lookup.forward, (ROWS, WORDS, SHAPE, (0, 0, 0), 0), "tbl"),
}


def assembly(function: Callable[..., object], examples: tuple[object, ...]) -> str:
    library = jit._compile(function, tuple(map(numba.typeof, examples)), is_helper=True).library
    machine = binding.Target.from_triple(TRIPLE).create_target_machine(opt=3)
    module = binding.parse_assembly(library.get_llvm_str())
    module.triple, module.data_layout = TRIPLE, str(machine.target_data)
    builder = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(speed_level=3))
    builder.getModulePassManager().run(module, builder)
    return machine.emit_assembly(module)


def inner_loops(text: str) -> Iterator[list[str]]:
    """Yield the instructions of each block that branches back to its own start."""
    for label, block in re.findall(r"^(\.LBB\w+):(.*?)(?=^\.L)", text, re.MULTILINE | re.DOTALL):
        body, found, _ = block.partition(f"\t{label}\n")
        if found:
            yield re.findall(r"^\t([a-z].*)", body, re.MULTILINE)


@click.command()
@click.option("-v", "--verbose", is_flag=True, help="Also print the instructions.")
def main(verbose: bool) -> None:
    """Count the instructions in the networks' inner loops as compiled for 64-bit ARM, on any machine."""
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    llvm.compile_target = lambda: (TRIPLE, "generic", "")
    for name, (function, examples, working) in NETWORKS.items():
        loops = [
            loop
            for loop in inner_loops(assembly(function, examples))
            if any(line.startswith(working) for line in loop)
        ]
        longest = max(loops, key=len)
        kinds = Counter(line.split()[0] for line in longest)
        print(
            f"{name}: {len(longest)} instructions:",
            ", ".join(f"{n} {kind}" for kind, n in kinds.most_common()),
        )
        if verbose:
            print("\n".join(longest))


if __name__ == "__main__":
    main()
