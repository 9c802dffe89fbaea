"""An intrinsic's attributes, from their row in `generated/attributes.txt`."""

from __future__ import annotations

from bcio.ir.attribute_values import IntegerRange
from bcio.ir.attributes import Attribute, AttributeList, AttributeSet
from bcio.ir.types import FunctionType, IntegerType, Type
from bcio.records.generated.attributes import BY_NAME
from bcio.records.runtime import sign_extend
from bcio.releases import Release


def make_attributes(row: str, type: FunctionType, release: Release) -> AttributeList:
    """Those of parameters that `type` lacks are left out: that is for the verifier to report."""
    words = dict([group.split(": ") for group in row.split("; ") if group])
    places = [("function", type), ("result", type.result)]
    places += [(f"argument {index}", each) for index, each in enumerate(type.parameters)]
    sets = []
    for place, each in places:
        found = [_attribute(word, each) for word in words.get(place, "").split()]
        # The oldest releases share the rows of a later one.
        sets.append(
            AttributeSet.get(type.context, [a for a in found if BY_NAME[a.name].has(release)])
        )
    return AttributeList.get(type.context, sets[0], sets[1], sets[2:])


def _attribute(word: str, type: Type) -> Attribute:
    name, _, value = word.partition("=")
    if ".." not in value:
        return Attribute.get(type.context, name, int(value) if value else None)
    scalar = type.scalar
    width = scalar.width if isinstance(scalar, IntegerType) else 64
    lower, upper = [sign_extend(int(end) % (1 << width), width) for end in value.split("..")]
    return Attribute.get(type.context, name, IntegerRange(width, lower, upper))
