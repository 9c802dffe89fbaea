"""The names in "target-cpu", "tune-cpu" and "target-features".

A code generator ignores a name that it does not know. With a processor it then ignores all that the
processor can do, and so may pass vectors and floats in other registers.
"""

from __future__ import annotations

import re
from typing import Final

from bcio.ir.attributes import Attribute
from bcio.ir.functions import Function
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion
from bcio.targets.machines.names import Names

_PROCESSOR: Final = "target-cpu"
_TUNING: Final = "tune-cpu"
_FEATURES: Final = "target-features"

#: Names for one thing. A release that lacks one gets the first of the others that it has.
_SYNONYMS: Final = {
    "x86": [
        "retpoline-indirect-calls retpoline", "retpoline-indirect-branches retpoline",
        "avx10.1 avx10.1-512", "avx10.2 avx10.2-512", "icelake-client icelake",
    ],
    "aarch64": [
        "pauth pa", "flagm fmi", "sme-f64f64 sme-f64", "sme-i16i64 sme-i64", "sve-b16b16 b16b16",
        "reserve-lr-for-ra reserve-x30", "sve-aes sve2-aes", "sve-bitperm sve2-bitperm",
        "sve-sha3 sve2-sha3", "sve-sm4 sve2-sm4",
    ],
    "arm": ["read-tp-tpidruro read-tp-hard"],
    "amdgpu": ["sramecc sram-ecc"],
    "wasm": ["fp16 half-precision"],
}  # fmt: skip
#: Features that were once part of another, or with "" of every processor.
_PARTS: Final = {
    "x86": {"crc32": "sse4.2", "evex512": "avx512f", "cx8": "cx16"},
    "aarch64": {"v8a": "", "aes": "crypto", "sha2": "crypto"},
    "arm": {"aes": "crypto", "sha2": "crypto"},
    "riscv": {
        **dict.fromkeys(["i", "zicsr", "zifencei"], ""),
        "zmmul": "m", "zaamo": "a", "zalrsc": "a", "zca": "c",
    },
    "wasm": {"bulk-memory-opt": "bulk-memory", "call-indirect-overlong": "reference-types"},
}  # fmt: skip
#: Most features only allow instructions, or tune. These change how functions call each other, which
#: registers or memory they may touch, or how they are protected, so they cannot be dropped.
_BINDING: Final = re.compile(
    r"\+(reserve-.*|call-saved-.*|soft-float.*|hard-float|efpu2|tpidr.*|read-tp-tpidr[up]rw|abs2008"
    r"|retpoline.*|lvi-.*|seses|harden-.*|rop-protect|use-indirect-jump-hazard|execute-only"
    r"|tagged-globals|big-endian-instructions|forced-atomics|atomics|exception-handling"
    r"|wavefrontsize32)|-evex512"
)
#: Without these the code still links and runs, but not on every chip or with every tool.
_WEAKENING: Final = re.compile(r"fix-.*|strict-align|backchain|secure-plt|aapcs-.*|no-bti-.*")
_ARM_UNITS: Final = ("vfp2", "vfp3", "vfp4", "fp-armv8")
_ARM_UNIT: Final = re.compile(rf"([+-])({'|'.join(_ARM_UNITS)})(d16)?(sp)?")
_ARM_LIMITS: Final = {"+d16": "-d32", "+fp-only-sp": "-fp64"}


def convert_processors(conversion: Conversion) -> None:
    functions = [
        function
        for function in conversion.module.functions
        if any(key in function.attributes.function for key in (_PROCESSOR, _TUNING, _FEATURES))
    ]
    # R600 shares its family, but not its back end, with the later GPUs.
    if functions and conversion.module.target.arch != "r600":
        machine = _Machine(conversion)
        for function in conversion.visit(functions):
            machine.convert(function)


class _Machine:
    def __init__(self, conversion: Conversion) -> None:
        self.conversion = conversion
        self.family = conversion.module.target.family
        self.processors = Names("processors", self.family, conversion.target)
        self.features = Names("features", self.family, conversion.target)
        self.old_features = Names("features", self.family, conversion.source)
        self.parts = _PARTS.get(self.family, {})
        self._done: dict[tuple[str, ...], tuple[str, ...]] = {}

    def convert(self, function: Function) -> None:
        keys = (_PROCESSOR, _TUNING, _FEATURES)
        old = tuple([function.attributes.function.string(key) or "" for key in keys])
        if old not in self._done:
            self._done[old] = self._convert(*old)
        for key, before, after in zip(keys, old, self._done[old], strict=True):
            if after != before:
                attributes = function.attributes.remove_function(key)
                added = Attribute.string(function.context, key, after)
                function.attributes = attributes.add_function(added) if after else attributes

    def _convert(self, processor: str, tuning: str, listed: str) -> tuple[str, str, str]:
        features = listed.split(",") if listed else []
        if self.processors.lacks(processor):
            if self.family == "amdgpu":
                # No generation of these runs the code of another.
                raise self.conversion.refusal(f"it does not know the processor {processor}")
            # Clang's driver adds relaxation by itself, whatever the processor.
            stated = {"relax", *[feature[1:] for feature in features]}
            implied = [
                name for name in self.processors.features_of(processor) if name not in stated
            ]
            features = ["+" + name for name in implied] + features
        if self.family == "arm" and self.conversion.loses(spans.ARM_FLOAT_UNITS_BY_PARTS):
            features = _whole_arm_unit(features)
        elif self.family == "arm" and self.conversion.gains(spans.ARM_FLOAT_UNITS_BY_PARTS):
            limits = [new for old, new in _ARM_LIMITS.items() if old in features]
            features = [each for each in features if each not in _ARM_LIMITS] + limits
        kept = [self._feature(feature, features) for feature in features]
        kept += self._parts_that_came(features)
        return self._processor(processor), self._processor(tuning), ",".join(filter(None, kept))

    def _processor(self, name: str) -> str:
        if not self.processors.lacks(name):
            return name
        synonym = self._synonym(self.processors, name)
        if synonym is None:
            self.conversion.losses.add_hint(f"the processor {name}")
        return synonym or self.processors.nearest(name) or ""

    def _feature(self, feature: str, features: list[str]) -> str:
        sign, name = feature[:1], feature[1:]
        if not self.features.lacks(name):
            return feature
        if _BINDING.fullmatch(feature) and not self._synonym(self.features, name):
            raise self.conversion.refusal(
                f"it does not know the feature {feature}, which the code relies on"
            )
        # To turn off a relative would take away more than was asked.
        if sign != "+":
            return ""
        synonym = self._synonym(self.features, name)
        whole = self.parts.get(name)
        if synonym is None and whole != "" and f"+{whole}" not in features:
            losses = self.conversion.losses
            add = losses.add if _WEAKENING.fullmatch(name) else losses.add_hint
            add(f"the feature {feature}")
        other = synonym or self.features.nearest(name)
        return f"+{other}" if other and f"+{other}" not in features else ""

    def _synonym(self, names: Names, name: str) -> str | None:
        groups = [group.split() for group in _SYNONYMS.get(self.family, [])]
        others = [other for group in groups if name in group for other in group]
        return next(filter(names.has, others), None)

    def _parts_that_came(self, features: list[str]) -> list[str]:
        return [
            "+" + part
            for part, whole in self.parts.items()
            if self.old_features.lacks(part) and self.features.has(part)
            if (f"+{whole}" in features or (features and not whole))
            if "+" + part not in features and "-" + part not in features
        ]


def _whole_arm_unit(features: list[str]) -> list[str]:
    """Name the unit by its version and its limits, and not by each variant that it covers.

    A unit without doubles now says "-vfp2", by which older releases turn off every unit.
    """
    matches = [match for match in map(_ARM_UNIT.fullmatch, features) if match]
    enabled = [match for match in matches if match[1] == "+"]
    level = max([_ARM_UNITS.index(match[2]) for match in enabled], default=-1)
    unit = [match[0] for match in matches if match[0][1:] in _ARM_UNITS[level + 1 :]]
    newest = [match for match in enabled if match[2] == _ARM_UNITS[level]]
    unit += [f"+{_ARM_UNITS[level]}"] if enabled else []
    for (old, new), group in zip(_ARM_LIMITS.items(), (3, 4), strict=True):
        is_implied = newest and all(match[group] for match in newest)
        if new in features or (is_implied and "+" + new[1:] not in features):
            unit.append(old)
    parts = ("d32", "fp64", "fpregs", "fpregs16", "fpregs64")
    return unit + [f for f in features if not _ARM_UNIT.fullmatch(f) and f[1:] not in parts]
