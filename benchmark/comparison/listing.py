"""The control-flow graph of the finalizer's native listing."""

import re
from dataclasses import dataclass, field

from .commands import Failure

BRANCHES = ("jmpi", "goto", "call", "ret")
SENDS = ("send", "load", "store", "atomic", "fence")


@dataclass
class Block:
    labels: list[str] = field(default_factory=list)
    successors: list[int] = field(default_factory=list)
    callee: int | None = None
    sends: int = 0
    origins: set[int] = field(default_factory=set)
    """The numbers, `$n` in the dumps, of the vISA instructions that its own come from."""
    branch: int | None = None
    """The origin of the branch that ends it."""
    target: str = ""
    """The label of the jump that ends it."""

    def next(self) -> list[int]:
        """The blocks that can run right after it, but for those that a subroutine returns to."""
        return self.successors if self.callee is None else [self.callee]


Blocks = dict[int, Block]


def blocks_by_label(blocks: Blocks) -> dict[str, int]:
    return {label: number for number, block in blocks.items() for label in block.labels}


def parse_blocks(assembly: str) -> Blocks:
    """The blocks by number, the entry first. A call falls through to the next block."""
    blocks: Blocks = {}
    block = Block()
    labels: list[str] = []  # a label can precede its block's header, so it waits for an instruction
    for line in assembly.splitlines():
        if header := re.match(r"// B(\d+):(.*)Succs:(.*)", line):
            number, targets = int(header[1]), [int(target) for target in re.findall(r"B(\d+)", header[3])]
            block = blocks[number] = Block()
            if "CALL" in header[2]:
                block.callee, block.successors = targets[0], [number + 1]
            elif "EXIT" not in header[2]:
                block.successors = list(dict.fromkeys(targets))
        elif label := re.fullmatch(r"(?:// )?(\S+):", line):
            labels.append(label[1])
        elif opcode := re.match(r"(?:\(\S+\))?\s+(\w+)", line):
            block.labels += labels
            labels = []
            block.sends += opcode[1].startswith(SENDS)
            if origin := re.search(r"//.* \$(\d+)", line):
                block.origins.add(int(origin[1]))
                if opcode[1] in BRANCHES:
                    block.branch = int(origin[1])
            if jump := re.search(r" jmpi +(\S+)", line):
                block.target = jump[1]
    if not blocks or any(target not in blocks for block in blocks.values() for target in block.successors):
        raise Failure("the listing's control-flow graph is incomplete")
    return blocks
