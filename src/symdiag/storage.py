"""Frozen dataclasses to and from plain JSON values."""

from collections.abc import Callable, Mapping
from dataclasses import MISSING, Field, fields, is_dataclass
from enum import StrEnum
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from symdiag.errors import InputError

_PLAIN = (str, int, NoneType)


def plain(value: Any) -> Any:
    if type(value) in _PLAIN:
        return value
    if isinstance(value, tuple):
        return [*map(plain, value)]
    if isinstance(value, StrEnum):
        return value.value
    if is_dataclass(value):
        return {name: plain(getattr(value, name)) for name in _hints(type(value))}
    return dict(value) if isinstance(value, dict) else value


_hints: Callable[[type], dict[str, Any]] = cache(get_type_hints)


def _is_required(entry: Field[Any]) -> bool:
    return entry.default is MISSING and entry.default_factory is MISSING


def typed(kind: Any, value: Any, where: str) -> Any:
    """The inverse of `plain`, led by the annotations of `kind`. Fields that it does not know are passed over."""
    if kind is Any:
        return value
    origin, args = get_origin(kind), get_args(kind)
    if kind is float and type(value) is int:
        return float(value)
    if isinstance(value, float) and value.is_integer() and float not in (kind, *args):
        value = int(value)  # as a data frame writes a column with gaps
    try:
        if origin is UnionType:
            exact = [arg for arg in args if arg is type(value)]
            return typed(exact[0] if exact else next(arg for arg in args if arg is not NoneType), value, where)
        if origin is tuple and isinstance(value, list):
            return tuple(typed(args[0], item, f"{where}[{index}]") for index, item in enumerate(value))
        if origin is dict and isinstance(value, dict):
            return {key: typed(args[1], item, f"{where}.{key}") for key, item in value.items()}
        if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, Mapping):
            hints = _hints(kind)
            if absent := [each.name for each in fields(kind) if _is_required(each) and each.name not in value]:
                raise InputError(f'{where} is not valid: it has no "{absent[0]}"')
            return kind(**{key: typed(hints[key], value[key], f"{where}.{key}") for key in hints if key in value})
        if isinstance(kind, type) and issubclass(kind, StrEnum):
            return kind(value)
    except InputError:
        raise
    except (TypeError, ValueError) as error:
        raise InputError(f"{where} is not valid: {error}") from None
    if type(value) is not kind:
        raise InputError(f"{where} is not valid: it cannot be {value!r:.40}")
    return value
