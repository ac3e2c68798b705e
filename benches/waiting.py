"""How long a whole warm process takes over each `advise` example in the games' pages of the manual."""

import re
import shlex
import sys
from pathlib import Path

from speed import whole_process

for page in sorted(Path(__file__).parent.parent.glob("docs/games/*.md")):
    for example in re.findall(r"^\$ cbsim (advise .*)", page.read_text(), re.MULTILINE):
        command = [sys.executable, "-m", "cbsim", *shlex.split(example)]
        whole_process([*command, "--deals", "1"])
        print("{:.1f} s, {:.0f} MB:".format(*whole_process(command)), example)
