"""Access tags for type-based alias analysis. LLVM drops them all from bitcode if one is wrong."""

from __future__ import annotations

from bisect import bisect_right

from bcio.analysis.verifier.checker import Checker
from bcio.ir.metadata import MDNode, MDString, integer_in
from bcio.releases.generated import spans


def check_access_tag(checker: Checker, tag: MDNode) -> None:
    """A tag holds the base type, the accessed type, the offset and, in the new form, the size."""
    operands = tag._operands
    if operands and isinstance(operands[0], MDString):
        # The form from before struct paths, which LLVM converts as it reads.
        return
    problem = _tag_problem(checker, tag) if len(operands) >= 3 else _too_short(tag)
    if problem:
        checker.tolerate(f"bad !tbaa: {problem}", tag, unless=spans.EARLY_VERIFIERS)


def _too_short(tag: MDNode) -> str:
    return "it must begin with two types and an offset" if tag._operands else "it is empty"


def _tag_problem(checker: Checker, tag: MDNode) -> str:
    base, accessed, offset = tag._operands[0], tag._operands[1], integer_in(tag._operands[2])
    if not isinstance(base, MDNode) or not isinstance(accessed, MDNode) or offset is None:
        return "it must begin with two types and an offset"
    is_new = len(accessed._operands) >= 3 and isinstance(accessed._operands[0], MDNode)
    numbers = [integer_in(operand) for operand in tag._operands[3:]]
    needed = 1 if is_new else 0
    if None in numbers or not needed <= len(numbers) <= needed + 1:
        return "it has the wrong operands after the offset"
    if any(flag is not None and flag.unsigned > 1 for flag in numbers[needed:]):
        return "the flag for constant memory must be 0 or 1"
    if not is_new and not _is_scalar(accessed):
        return "the accessed type is no scalar that descends from a root"
    return _path_problem(checker, base, accessed, offset.unsigned, is_new)


def _is_scalar(type: MDNode) -> bool:
    seen: set[MDNode] = set()
    while type not in seen:
        seen.add(type)
        operands = type._operands
        if len(operands) not in (2, 3) or not isinstance(operands[0], MDString):
            return False
        parent, offset = operands[1], integer_in(operands[-1])
        if not isinstance(parent, MDNode) or (
            len(operands) == 3 and (offset is None or offset.value)
        ):
            return False
        if len(parent._operands) < 2:
            return True
        type = parent
    return False


def _path_problem(
    checker: Checker, type: MDNode, accessed: MDNode, offset: int, is_new: bool
) -> str:
    """Go from the base type down through the fields at the offset."""
    seen: set[MDNode] = set()
    while len(type._operands) >= 2 and type not in seen:
        seen.add(type)
        if type is accessed:
            return "the offset lies inside the accessed type" if offset else ""
        if type not in checker.tbaa_fields:
            checker.tbaa_fields[type] = _fields(type, is_new)
        fields = checker.tbaa_fields[type]
        if fields is None:
            return "a type must list its fields with offsets that do not fall"
        count = bisect_right(fields, offset, key=lambda field: field[1])
        if count == 0:
            return "no field lies at the offset"
        type, start = fields[count - 1]
        offset -= start
    return "the accessed type does not lie at that offset of the base type"


def _fields(type: MDNode, is_new: bool) -> list[tuple[MDNode, int]] | None:
    """Each field's type and offset. A type without fields has its parent as its only one."""
    operands = type._operands
    first, step = (3, 3) if is_new else (1, 2)
    if len(operands) == (3 if is_new else 2):
        parent = operands[0 if is_new else 1]
        return [(parent, 0)] if isinstance(parent, MDNode) else None
    if (len(operands) - first) % step:
        return None
    fields: list[tuple[MDNode, int]] = []
    for at in range(first, len(operands), step):
        member, offset = operands[at], integer_in(operands[at + 1])
        if not isinstance(member, MDNode) or offset is None:
            return None
        if fields and offset.unsigned < fields[-1][1]:
            return None
        fields.append((member, offset.unsigned))
    return fields
