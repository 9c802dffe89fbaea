"""The plain tables: block ids, record shapes, keywords, attribute kinds and DWARF names."""

from __future__ import annotations

from typing import Any

from schemas import attributes, dwarf, keywords, metadata, summary
from schemas.blocks import BLOCKS
from schemas.debug_nodes import NODES
from schemas.instructions import OPCODES
from schemas.operands import version
from tools.codegen import instructions
from tools.codegen.records import shape_of

_FINAL = "from typing import Final\n"

_SHAPES_NOTE = """
# For each block, its name and the release that added it.
# For each record, the forms that it has had: (name, since, until, fields).
# A field is (name, shape, detail). The shapes are those of `schemas/operands.py`; the detail is the
# release of an "added" field, the flag of a "when" field, or the bit widths of a "packed" one.
# Debug-info nodes list one form for each layout, in the order of `debug_nodes`.
Field = tuple[str, str, object]
Shape = tuple[str, int, int, tuple[Field, ...]]
"""


def blocks_module() -> str:
    return _FINAL + "\n".join(f"{block.name}: Final = {block.id}" for block in BLOCKS)


def _field_row(each: Any) -> tuple[str, str, object]:
    flag, widths, since = (getattr(each.subcon, n, 0) for n in ("flag", "widths", "since"))
    return each.name, shape_of(each.subcon), flag or widths or version(since) or None


def shapes_module() -> str:
    shapes: dict[tuple[int, int], list[object]] = {}
    for block in BLOCKS:
        for record in block.records:
            fields = tuple(map(_field_row, record.layout.subcons))
            row = (record.name, version(record.since), version(record.until), fields)
            shapes.setdefault((block.id, record.code), []).append(row)
    for node in NODES:
        shapes[metadata.METADATA.id, node.code] = [
            (
                node.record_name,
                version(layout.since),
                version(layout.until),
                tuple(
                    (each.name, "rest" if getattr(each.subcon, "is_variadic", 0) else "int", None)
                    for each in layout.record.subcons
                ),
            )
            for layout in node.layouts
        ]
    blocks = {block.id: (block.name, version(block.since)) for block in BLOCKS}
    return (
        f"{_FINAL}{_SHAPES_NOTE}\nBLOCKS: Final = {blocks!r}\n"
        f"RECORDS: Final[dict[tuple[int, int], list[Shape]]] = {shapes!r}"
    )


_ENUMERATIONS = {**keywords.KEYWORDS, **instructions.ENUMERATIONS}
#: The `Literal` type of each enumeration whose names the public API takes or gives.
_LITERALS = {
    "LINKAGE": "Linkage",
    "VISIBILITY": "Visibility",
    "DLL_STORAGE": "DLLStorage",
    "THREAD_LOCAL": "ThreadLocalModel",
    "UNNAMED_ADDR": "UnnamedAddr",
    "CODE_MODEL": "CodeModel",
    "COMDAT_SELECTION": "ComdatSelection",
    "ORDERING": "Ordering",
    "INTEGER_PREDICATE": "IntegerPredicate",
    "FLOAT_PREDICATE": "FloatPredicate",
    "ATOMIC_OPERATION": "AtomicOperation",
}
_PUBLIC = {
    "Opcode": 'The type of `Instruction.opcode`: "add", "call" and so on.',
    "Linkage": "The type of `GlobalValue.linkage`.",
    "Ordering": "The type of `MemoryAccess.ordering`.",
    "Predicate": "The type of `Compare.predicate`.",
}


def literals_module() -> str:
    names = {alias: [w.name for w in _ENUMERATIONS[table]] for table, alias in _LITERALS.items()}
    names["Opcode"] = [each.name for each in OPCODES]
    names["Predicate"] = names["IntegerPredicate"] + names["FloatPredicate"]
    rows = [
        (f"#: {_PUBLIC[alias]}\n" if alias in _PUBLIC else "")
        + f"{alias} = Literal{list(dict.fromkeys(words))!r}"
        for alias, words in names.items()
    ]
    rows += [f'vars({alias})["__doc__"] = {text!r}' for alias, text in _PUBLIC.items()]
    return "\n".join(["from typing import Literal", f"__all__ = {sorted(_PUBLIC)!r}", *rows])


def keywords_module() -> str:
    lines = [
        _FINAL,
        "from bcio.records.generated import literals",
        "from bcio.records.generated.instructions import INSTRUCTIONS",
        "from bcio.records.kinds import Keywords",
    ]
    for name, words in {**_ENUMERATIONS, "EXPRESSIONS": instructions.EXPRESSIONS}.items():
        what = "constant expression" if name == "EXPRESSIONS" else name.lower().replace("_", " ")
        names = f"literals.{_LITERALS[name]}" if name in _LITERALS else "str"
        rows = instructions.word_rows(words)
        lines.append(f"{name}: Final[Keywords[{names}]] = Keywords({what!r}, {rows})")
    opcodes = [each.name for each in instructions.WITH_FLAG_BITS]
    lines.append("# By opcode, the flags that its record holds as the bits of one operand.")
    lines.append(f"FLAGS: Final = {{name: INSTRUCTIONS[name].flags for name in {opcodes!r}}}")
    return "\n".join(lines)


def attributes_module() -> str:
    rows = [
        f"AttributeKind({kind.name!r}, {kind.code}, {kind.positions!r}, {kind.form!r}, "
        f"{tuple(map(version, (kind.since, kind.until, kind.valued_since)))}, {rank})"
        for rank, kind in enumerate(attributes.KINDS)
    ]
    return "\n".join([
        _FINAL,
        "from bcio.records.kinds import AttributeKind",
        f"KINDS: Final = [{', '.join(rows)}]",
        "BY_NAME: Final = {kind.name: kind for kind in KINDS}",
        "BY_CODE: Final = {kind.code: kind for kind in KINDS}",
        f"ORDER_IN_3_7: Final = {attributes.ORDER_IN_3_7.split()!r}",
        f"MASK_BITS: Final = {attributes.MASK_BITS!r}",
    ])  # fmt: skip


def _numbered(runs: dict[int, str], prefix: str) -> dict[int, str]:
    return {
        number: prefix + name
        for first, names in runs.items()
        for number, name in enumerate(names.split(), first)
    }


def dwarf_module() -> str:
    names = {table: _numbered(runs, f"{table}_") for table, runs in dwarf.PREFIXED.items()}
    names |= {table: _numbered(runs, "") for table, runs in dwarf.BARE.items()}
    operators = {name: number for number, name in names["DW_OP"].items()}
    arguments = {operators[f"DW_OP_{n}"]: count for n, count in dwarf.OPERATOR_ARGUMENTS.items()}
    arrivals = {
        operators[f"DW_OP_{name}"]: version(first)
        for first, listed in dwarf.OPERATOR_ARRIVALS.items()
        for name in listed.split()
    }
    flags = {
        table: [(table + n, value, mask, version(a), version(b)) for n, value, mask, a, b in rows]
        for table, rows in dwarf.FLAGS.items()
    }
    former = {name: (version(last), old) for name, (last, old) in dwarf.FORMER_NAMES.items()}
    return "\n".join([
        _FINAL,
        f"NAMES: Final = {names!r}",
        "NUMBERS: Final = {name: n for table in NAMES.values() for n, name in table.items()}",
        f"OPERATOR_ARGUMENTS: Final = {arguments!r}",
        "# The first release whose expressions may have each operator.",
        f"OPERATOR_ARRIVALS: Final = {arrivals!r}",
        "# By name, the last release that called the constant otherwise, and how.",
        f"FORMER_NAMES: Final = {former!r}",
        "# In the order printed: (name, value, bits to compare, since, until).",
        f"FLAGS: Final = {flags!r}",
    ])  # fmt: skip


def summary_fields_module() -> str:
    versions = {number: tuple(map(version, ends)) for number, ends in summary.VERSIONS.items()}
    words = {name: text.split() for name, text in summary.WORDS.items()}
    lines = [
        _FINAL,
        "# By version, the first release to read it, and a late one to write it.",
        f"VERSIONS: Final = {versions!r}",
        f"WORDS: Final = {words!r}",
        "# Each field of a word: name, lowest bit, width, and the first release to print it.",
    ]
    for name, fields in summary.FLAGS.items():
        lines.append(f"{name}: Final = {[(*row, version(since)) for *row, since in fields]!r}")
    return "\n".join(lines)
