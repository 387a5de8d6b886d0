"""How a setting is declared, and how to read the declarations back."""

import inspect
import math
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from types import UnionType
from typing import Annotated, Any, ClassVar, Literal, Self, Union, get_args, get_origin, get_type_hints

import msgspec


@dataclass(frozen=True, eq=False)
class About:
    """What a user is told about a setting, and the numbers it accepts."""

    title: str
    help: str
    low: float = -math.inf
    high: float = math.inf
    above: float = -math.inf  # `above` and `below` exclude the bound itself
    below: float = math.inf
    stops: tuple[float | str, ...] = ()  # where its slider rests; other values can be typed
    rivals: tuple[float | str, ...] = ()  # the values that "Compare" races, if not an even choice of all
    labels: Mapping[str, str] = field(default_factory=dict)  # titles for its words
    more: bool = False  # rarely needed, so folded away in the window
    in_panel: bool = True  # else the window has a page for it

    def admits(self, number: float) -> bool:
        return self.low <= number <= self.high and self.above < number < self.below


class Section(msgspec.Struct, frozen=True):
    """A group of settings: every field annotated with an `About`, and every nested section."""


class Choice(Section, frozen=True):
    """One of a family of alternatives. Its tag is its name, and its fields are its own parameters."""

    title: ClassVar[str] = ""

    @classmethod
    def kind(cls) -> str:
        return str(cls.__struct_config__.tag)

    @classmethod
    def help(cls) -> str:
        return inspect.cleandoc(cls.__doc__ or "")

    @classmethod
    def family(cls) -> dict[str, type[Self]]:
        """The tagged classes that descend from this one, by name, in an order that does not depend on imports."""
        members: dict[str, type[Self]] = {}
        for subclass in cls.__subclasses__():
            if subclass.__struct_config__.tag:
                members[subclass.kind()] = subclass
            members |= subclass.family()

        def place(kind: type) -> tuple[bool, str, int]:
            module = kind.__module__
            return module != cls.__module__, module, list(vars(sys.modules[module])).index(kind.__name__)

        return dict(sorted(members.items(), key=lambda member: place(member[1])))


@dataclass(frozen=True)
class Field:
    """One declared setting."""

    name: str
    annotation: Any
    about: About
    default: Any
    many: bool  # it accepts a list
    atoms: tuple[Any, ...]  # the types and words that a value, or an item of its list, may be

    @property
    def family(self) -> type[Choice] | None:
        return next((a for a in self.atoms if isinstance(a, type) and issubclass(a, Choice)), None)

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(atom for atom in self.atoms if isinstance(atom, str))

    @property
    def offered(self) -> bool:
        """Whether the settings panel has a control for it."""
        return self.about.in_panel and not self.fixed

    @property
    def fixed(self) -> bool:
        """Only one value is allowed, so there is nothing to offer."""
        return self.about.low == self.about.high

    @property
    def accepted(self) -> str:
        """The valid values, in words."""
        if self.family:
            return "one of " + ", ".join(self.family.family())
        if bool in self.atoms:
            return "false" if self.fixed else ", or ".join(["true or false", *self.words])
        if str in self.atoms and float in self.atoms:
            return "a list of words or numbers"
        if str in self.atoms and int not in self.atoms:
            return "a name"
        if str in self.atoms:
            return "a list of names or positions" if self.many else "a name or a position"
        if self.fixed:
            return f"{self.about.low:g}"
        if int in self.atoms or float in self.atoms:
            noun = "whole number" if int in self.atoms else "number"
            numbers = (f"a list of {noun}s" if self.many else f"a {noun}") + _range(self.about)
            return ", or ".join([numbers, *self.words])
        return ("a list of any of " if self.many else "one of ") + ", ".join(self.words)


def _range(about: About) -> str:
    if math.isfinite(about.low) and math.isfinite(about.high):
        return f" from {about.low:,.12g} to {about.high:,.12g}"
    bounds = {"at least": about.low, "above": about.above, "at most": about.high, "below": about.below}
    parts = [f" {word} {bound:,.12g}" for word, bound in bounds.items() if math.isfinite(bound)]
    return " and".join(parts)


def _parts(annotation: Any) -> Iterator[Any]:
    origin = get_origin(annotation)
    if origin is Literal:
        yield from get_args(annotation)
    elif origin in (Union, UnionType, tuple):
        yield origin
        for argument in get_args(annotation):
            yield from _parts(argument)
    else:
        yield annotation


@cache
def fields_of(section: type[Section]) -> dict[str, Field]:
    """The settings that a section declares, by name."""
    hints = get_type_hints(section, include_extras=True)
    found = {}
    for declared in msgspec.structs.fields(section):
        if get_origin(hints[declared.name]) is Annotated:
            annotation, about = get_args(hints[declared.name])
            atoms = tuple(_parts(annotation))
            found[declared.name] = Field(declared.name, annotation, about, declared.default, tuple in atoms, atoms)
    return found


@dataclass(frozen=True)
class Setting:
    """A field at its place in a config, with its present value."""

    key: str
    field: Field
    value: Any


def settings_of(section: Section, prefix: str = "") -> Iterator[Setting]:
    """Every setting below a section, each choice followed by its own parameters."""
    for name, declared in fields_of(type(section)).items():
        value = getattr(section, name)
        if declared.family or not isinstance(value, Section):
            yield Setting(prefix + name, declared, value)
        members = value if isinstance(value, tuple) else (value,)
        # A list of choices shares its parameters' keys; the first to have one speaks for it.
        below: dict[str, Setting] = {}
        for member in members:
            if isinstance(member, Section):
                for setting in settings_of(member, f"{prefix}{name}."):
                    below.setdefault(setting.key, setting)
        yield from below.values()


def as_table(section: Section) -> dict[str, Any]:
    """Every setting's value in plain types, which `assign` takes back."""

    def plain(value: Any) -> Any:
        if isinstance(value, tuple):
            return list(map(plain, value))
        return as_table(value) if isinstance(value, Section) else value

    kind = {"kind": section.kind()} if isinstance(section, Choice) and section.__struct_config__.tag else {}
    return kind | {name: plain(getattr(section, name)) for name in fields_of(type(section))}
