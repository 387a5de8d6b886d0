"""The trainer's own classes as stand-alone source: only the methods that are needed, and what those call."""

import inspect
import re
from collections.abc import Callable
from typing import Any

from nnviz.settings import Choice, fields_of

_TYPE = r"(?:[\w.]+(?:\[(?:[^\[\]]|\[[^\]]*\])*\])?)(?: \| None)?"


def _without_types(source: str) -> str:
    def signature(match: re.Match[str]) -> str:
        return re.sub(rf": {_TYPE}( = )?", lambda typed: "=" * bool(typed[1]), match[1]) + ":"

    source = re.sub(r"(def \w+\(.*?\)) -> [^\n]+?:(?=\n)", signature, source, flags=re.DOTALL)
    return re.sub(rf"(?m)^(\s+\w+): {_TYPE} = ", r"\1 = ", source)


class Excerpts:
    def __init__(self) -> None:
        self._parts: dict[object, str] = {}

    @property
    def source(self) -> str:
        return "\n\n\n".join(part.rstrip() for part in self._parts.values())

    def instance(self, thing: object, *methods: str) -> str:
        """Adds its class with these methods, and returns the expression that makes it."""
        kind = type(thing)
        self._add_class(kind, set(methods))
        values = [
            f"{name}={getattr(thing, name)!r}" for name in (fields_of(type(thing)) if isinstance(thing, Choice) else ())
        ]
        return f"{kind.__name__}({', '.join(values)})"

    def _add_class(self, kind: type, wanted: set[str]) -> None:
        """With what it inherits written into it, unless it calls on its parent."""
        if kind in self._parts:
            return
        found: dict[str, Any] = {}
        while missing := sorted(wanted - set(found)):
            for name in missing:
                found[name] = member = inspect.getattr_static(kind, name)
                if inspect.isfunction(member):
                    wanted |= set(re.findall(r"self\.(\w+)", inspect.getsource(member)))
                    self._add_helpers(member)
        functions = sorted(filter(inspect.isfunction, found.values()), key=lambda each: each.__code__.co_firstlineno)
        sources = [_without_types(inspect.getsource(function)).rstrip() for function in functions]
        parent = kind.__mro__[1] if any("super()" in source for source in sources) else None
        if parent:
            self._add_class(parent, {each.__name__ for each in functions})
        fields = fields_of(kind) if issubclass(kind, Choice) else {}
        constants = [f"    {name} = {value!r}" for name, value in found.items() if isinstance(value, int | float)]
        own = [f"    {name}: {'int' if int in field.atoms else 'float'}" for name, field in fields.items()]
        heading = (
            "@dataclass\n" * bool(fields) + f"class {kind.__name__}" + (f"({parent.__name__}):" if parent else ":")
        )
        body = [
            f'    """{kind.__doc__ or ""}"""' if "\n" not in (kind.__doc__ or "") else _docstring(kind),
            "\n".join(own + constants),
            *sources,
        ]
        self._parts[kind] = heading + "\n" + "\n\n".join(filter(None, body))

    def _add_helpers(self, function: Callable[..., Any]) -> None:
        for name in function.__code__.co_names:
            value = function.__globals__.get(name)
            if isinstance(value, int):
                self._parts.setdefault(name, f"{name} = {value}")
            elif inspect.isfunction(helper := inspect.unwrap(value) if callable(value) else None):
                self._add_helpers(helper)
                self._parts.setdefault(helper, _without_types(inspect.getsource(helper)))


def _docstring(kind: type) -> str:
    return '    """' + re.sub(r"\n(?=.)", "\n    ", inspect.cleandoc(kind.__doc__ or "")) + '\n    """'
