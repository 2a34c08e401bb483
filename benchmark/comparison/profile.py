"""What the simulator executed of a dump of vISA, in which each instruction ends in its number, `$n`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

CONDITIONAL_JUMP = re.compile(r"^ *\(\S+\) jmp \(.*\) (\S+) +/// \$(\d+).*", re.MULTILINE)


@dataclass
class Profile:
    runs: dict[int, int]
    """How often each instruction ran."""
    falls: dict[int, tuple[str, int]] = field(default_factory=dict)
    """For each conditional jump, its label and how often it was not taken."""


def with_probes(visa: str) -> str:
    """Puts an instruction that does nothing after each conditional jump, so that falling through has a count."""
    return CONDITIONAL_JUMP.sub(r"\g<0>\n    jmp (M1, 1) probe_\2 /// not \1 from \2\nprobe_\2:", visa)


def read_profile(probed: str, by_line: Mapping[str, int]) -> Profile:
    profile = Profile({})
    for line, text in enumerate(probed.splitlines(), 1):
        count = by_line.get(str(line), 0)
        if probe := re.search(r"/// not (\S+) from (\d+)", text):
            profile.falls[int(probe[2])] = probe[1], count
        elif (mark := re.search(r"/// \$(\d+)", text)) and not text.lstrip().startswith("lifetime"):
            profile.runs[int(mark[1])] = count
    return profile
