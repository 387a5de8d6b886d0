"""Sets values by dotted key, and says plainly what is wrong with a key or a value."""

import difflib
import math
import reprlib
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import msgspec

from nnviz.errors import InputError
from nnviz.settings.declare import Choice, Field, Section, fields_of

S = TypeVar("S", bound=Section)


def flatten(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested tables as dotted keys."""
    flat: dict[str, Any] = {}
    for name, value in table.items():
        key = prefix + name.strip().lower()
        flat |= flatten(value, key + ".") if isinstance(value, Mapping) else {key: value}
    return flat


def assign(section: S, values: Mapping[str, Any], prefix: str = "") -> S:
    """A copy of `section` with these values. The order of the keys does not matter."""
    fields = fields_of(type(section))
    grouped: dict[str, dict[str, Any]] = {}
    for key, value in flatten(values).items():
        name, _, rest = key.partition(".")
        if name not in fields:
            raise _unknown_key(section, prefix, key)
        grouped.setdefault(name, {})[rest] = value
    changes = {
        name: _assign_field(fields[name], getattr(section, name), below, prefix + name)
        for name, below in grouped.items()
    }
    return msgspec.structs.replace(section, **changes)


def _assign_field(field: Field, current: Any, below: dict[str, Any], key: str) -> Any:
    if field.family:
        return _assign_choice(field, current, below, key)
    if isinstance(current, Section):
        if "" in below:
            raise InputError(f"{key} is a group of settings. Set one of: {_keys(current, key + '.')}.")
        return assign(current, below, key + ".")
    if extra := next((rest for rest in below if rest), None):
        raise InputError(f"There is no setting {key}.{extra}: {key} itself takes {field.accepted}.")
    return _checked(field, below[""], key)


def _assign_choice(field: Field, current: Any, below: dict[str, Any], key: str) -> Any:
    parameters = {name: value for name, value in below.items() if name not in ("", "kind")}
    for spelling, shown in (("", key), ("kind", f"{key}.kind")):
        if spelling in below:
            current = _chosen(field, current, below[spelling], shown)
    if not isinstance(current, tuple):
        return assign(current, parameters, key + ".")
    members: tuple[Choice, ...] = current
    for name, value in parameters.items():
        takers = [member for member in members if name in fields_of(type(member))] or list(members)
        members = tuple(assign(m, {name: value}, key + ".") if m in takers else m for m in members)
    return members


def _chosen(field: Field, current: Any, value: Any, key: str) -> Any:
    assert field.family
    if isinstance(value, field.family):
        return value
    if field.many and isinstance(value, list | tuple) and value:
        first = current[0] if isinstance(current, tuple) else current
        return tuple(_list_member(field, first, item, key) for item in value)
    family = field.family.family()
    if not isinstance(value, str) or _word(value) not in family:
        raise _bad_value(field, value, key, family)
    return _switched(current[0] if isinstance(current, tuple) else current, family[_word(value)])


def _list_member(field: Field, current: Choice, item: Any, key: str) -> Choice:
    member = _assign_choice(field, current, flatten(item) if isinstance(item, Mapping) else {"": item}, key)
    if not isinstance(member, Choice):
        raise _bad_value(field, item, key, ())
    return member


def _switched(old: Choice, kind: type[Choice]) -> Choice:
    """The new choice at its defaults, but for the values that the user had set and that still fit."""
    kept = {}
    for name, field in fields_of(kind).items():
        before = fields_of(type(old)).get(name)
        value = getattr(old, name, None)
        if before and field.about.in_panel and value != before.default and _in_range(field, value):
            kept[name] = value
    return kind(**kept)


def _checked(field: Field, value: Any, key: str) -> Any:
    given = _plain(value)
    if str in field.atoms:  # the user's own names keep their spelling
        given = value
        if field.many and isinstance(value, str):
            given = [_name(part) for part in value.split(",") if part.strip()]
        given = [*given] if isinstance(given, tuple | list) else [given] if field.many else _name(given)
        if field.many:  # a bare nan is a number in TOML, but is meant as the cell
            given = [str(item) if isinstance(item, float) and not math.isfinite(item) else item for item in given]
    elif field.many and isinstance(given, str):  # a list typed without its brackets
        items = (part.strip("_") for part in given.split(",", 99))
        given = [int(item) if item.isdecimal() else item for item in items if item]
    elif field.many and not isinstance(given, list):
        given = [given]
    if int in field.atoms and isinstance(given, float) and given.is_integer():
        given = int(given)
    try:
        converted = msgspec.convert(given, field.annotation)
    except msgspec.ValidationError:
        raise _bad_value(field, value, key, field.words) from None
    if not _in_range(field, converted):
        raise _bad_value(field, value, key, ())
    return converted


def _name(value: Any) -> Any:
    return value.strip() if isinstance(value, str) else str(value) if isinstance(value, float | bool) else value


def _plain(value: Any) -> Any:
    """NumPy values as Python's own, and words in one spelling."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, str):
        return {"true": True, "false": False}.get(_word(value), _word(value))
    return value


def _word(text: str) -> str:
    return text.strip().lower().replace("-", "_").replace(" ", "_")


def _in_range(field: Field, value: Any) -> bool:
    items = value if isinstance(value, tuple) else (value,)
    return all(isinstance(item, str) or field.about.admits(item) for item in items)


def _bad_value(field: Field, value: Any, key: str, words: Iterable[str]) -> InputError:
    hint = _suggestion(_word(value), words) if isinstance(value, str) else ""
    return InputError(f"{key} must be {field.accepted}, not {reprlib.repr(value)}.{hint}")


def _unknown_key(section: Section, prefix: str, key: str) -> InputError:
    owner = f" for {section.title or section.kind()}" if isinstance(section, Choice) else ""
    own = list(fields_of(type(section)))
    names = own + [
        f"{name}.{inner}"
        for name in own
        if isinstance(value := getattr(section, name), Section)
        for inner in fields_of(type(value))
    ]
    exact = [name for name in names if name.endswith("." + key)]
    hint = f" Did you mean {prefix}{exact[0]}?" if exact else _suggestion(key, names, prefix)
    listed = ", ".join(prefix + name for name in (own if hint else names))
    valid = f"Valid here: {listed}." if names else "It has no parameters."
    return InputError(f"There is no setting {prefix}{key}{owner}.{hint} {valid}")


def _keys(section: Section, prefix: str) -> str:
    return ", ".join(prefix + name for name in fields_of(type(section)))


def _suggestion(word: str, candidates: Iterable[str], prefix: str = "") -> str:
    close = difflib.get_close_matches(word, list(candidates), n=1, cutoff=0.7)
    return f" Did you mean {prefix}{close[0]}?" if close else ""
