"""Every block of LLVM IR, in the order of their ids."""

from schemas import constants, function, metadata, module, summary, types
from schemas.operands import Block

BLOCKS = sorted(
    (
        value
        for source in (constants, function, metadata, module, summary, types)
        for value in vars(source).values()
        if isinstance(value, Block)
    ),
    key=lambda block: block.id,
)
