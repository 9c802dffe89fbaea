"""A shader's description as the text of `bcio info`."""

from __future__ import annotations

from typing import Any, Final

from bcio.shader.metadata import REGISTER_LETTERS
from bcio.support.strings import printable

_SIGNATURES: Final = {
    "inputs": "input",
    "outputs": "output",
    "patch_constants": "patch constant",
    "primitive_outputs": "primitive output",
}
_DIGESTS: Final = {
    "valid": "valid (signed, which does not mean validated)",
    "wrong": "wrong (the file has changed since it was signed)",
    "unsigned": "none (unsigned)",
    "bypass": "the mark that bypasses the check",
    "preview": "the mark of a preview shader model",
}


def shader_lines(description: dict[str, Any]) -> list[str]:
    """From what `describe_shader` gives."""
    model, validator = (
        ".".join(map(str, description[key])) for key in ("shader_model", "validator_version")
    )
    lines = [f"shader: {description['stage']}, shader model {model}, validator {validator}"]
    if description["flags"]:
        lines.append(f"flags: {', '.join(description['flags'])}")
    for entry in description["entry_points"]:
        threads = f", threads {' x '.join(map(str, entry['threads']))}" if entry["threads"] else ""
        lines.append(f"entry point: {printable(entry['name'])} ({entry['stage']}{threads})")
        lines += _table(
            [[role, *_element(each)] for key, role in _SIGNATURES.items() for each in entry[key]]
        )
    if description["resources"]:
        lines += ["resources:", *_table([_resource(each) for each in description["resources"]])]
    for resource in description["resources"]:
        if layout := resource["layout"]:
            title = f"layout of {printable(resource['name'])} ({layout['size']} bytes):"
            lines += [title, *_table(_members(layout["members"], ""))]
    if root := description["root_signature"]:
        flags = "".join(f", {flag}" for flag in root["flags"])
        lines += [f"root signature {root['version']}{flags}:", *_table(_root_rows(root))]
    if description["digest"] is not None:
        parts = [f"{printable(name)} ({size})" for name, size in description["parts"]]
        lines += [
            f"parts (bytes): {', '.join(parts)}",
            f"digest: {_DIGESTS[description['digest']]}",
        ]
    return lines


def _element(element: dict[str, Any]) -> list[str]:
    register = element["register"]
    return [
        f"{printable(element['semantic'])} {','.join(map(str, element['indices']))}",
        element["component_type"],
        "no register" if register is None else f"register {register}.{element['components']}",
        element["interpolation"],
        f"stream {element['stream']}" if element["stream"] else "",
    ]


def _resource(resource: dict[str, Any]) -> list[str]:
    letter, register = REGISTER_LETTERS[resource["resource_class"]], resource["register"]
    count = {1: "", None: "[]"}.get(resource["count"], f"[{resource['count']}]")
    return [
        f"{letter}{'?' if register is None else register}",
        f"space{resource['space']}",
        resource["kind"] + count,
        printable(resource["name"]),
    ]


def _members(members: list[dict[str, Any]], indent: str) -> list[list[str]]:
    rows = []
    for member in members:
        rows.append(
            [str(member["offset"]), indent + printable(member["type"]), printable(member["name"])]
        )
        rows += _members(member["members"], indent + "  ")
    return rows


def _root_rows(root: dict[str, Any]) -> list[list[str]]:
    rows = []
    for index, parameter in enumerate(root["parameters"]):
        words = f" ({parameter['word_count']} words)" if parameter["kind"] == "constants" else ""
        for place in parameter["ranges"] or [None]:
            where = _resource({**place, "kind": "", "name": ""})[:3] if place else ["", "", ""]
            rows.append([f"{index}: {parameter['kind']}{words}", *where, parameter["visibility"]])
    for each in root["static_samplers"]:
        rows.append(
            [
                "static sampler",
                f"s{each['register']}",
                f"space{each['space']}",
                "",
                each["visibility"],
            ]
        )
    return rows


def _table(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
