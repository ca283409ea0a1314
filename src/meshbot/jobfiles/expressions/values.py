"""HCL's values and conversions."""

import math
import re
from typing import Any

from meshbot.jobfiles.spec import convert


class Unevaluated(Exception):
    """A value that meshbot cannot work out. It can sit in a list or a map, so that its neighbours stay known."""


class Failed(Unevaluated):
    """An expression that Nomad would fail on too, which `try` and `can` catch."""


class Undeclared(Failed):
    """A variable or a local that the file does not declare."""


class Set(list[Any]):
    """Unlike a list, it gives its elements as their own keys."""


def known(value: Any) -> Any:
    if isinstance(value, Unevaluated):
        raise value
    return value


def wholly_known(value: Any) -> Any:
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        wholly_known(inner)
    return known(value)


def _as(type_name: str, value: Any) -> Any:
    try:
        return convert(known(value), type_name)
    except ValueError as error:
        raise Failed(f"a value {error}") from None


def to_string(value: Any) -> str:
    return str(_as("string", value))


def to_bool(value: Any) -> bool:
    return bool(_as("bool", value))


def to_int(value: Any) -> int:
    return int(_as("int", value))


def to_number(value: Any) -> int | float:
    if isinstance(known(value), str) and re.fullmatch(r"[-+]?[0-9]{1,30}(\.[0-9]+)?([eE][-+]?[0-9]+)?", value):
        value = int(value) if value.lstrip("+-").isdigit() else float(value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise Failed("a value must be a number")
    if abs(value) > 1e30 or math.isnan(value):
        raise Unevaluated("a number is too large")
    return int(value) if value == int(value) else value


def to_list(value: Any) -> list[Any]:
    if not isinstance(known(value), list):
        raise Failed("a value must be a list")
    return list(value)


def to_map(value: Any) -> dict[str, Any]:
    """In the order of its keys, as HCL goes through a map."""
    if not isinstance(known(value), dict):
        raise Failed("a value must be a map")
    return {key: value[key] for key in sorted(value)}


def to_set(value: Any) -> Set:
    elements = distinct(wholly_known(value))
    if not (all(isinstance(item, str) for item in elements) or all(isinstance(item, int) for item in elements)):
        raise Unevaluated("the order of a set of such values is Nomad's own")
    return Set(sorted(elements))


def distinct(value: Any) -> list[Any]:
    return list({repr(item): item for item in to_list(value)}.values())


def equal(left: Any, right: Any) -> bool:
    return bool(wholly_known(left) == wholly_known(right)) and isinstance(left, bool) == isinstance(right, bool)


def pairs(collection: Any) -> list[tuple[Any, Any]]:
    if isinstance(collection, dict):
        return list(to_map(collection).items())
    return (
        [(item, item) for item in collection] if isinstance(collection, Set) else list(enumerate(to_list(collection)))
    )


def element(collection: Any, key: Any) -> Any:
    if isinstance(collection, dict):
        if to_string(key) in collection:
            return known(collection[to_string(key)])
    elif 0 <= to_int(key) < len(to_list(collection)):
        return known(collection[to_int(key)])
    raise Failed("a list or map has no such element")
