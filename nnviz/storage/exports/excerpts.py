"""The trainer's own classes as stand-alone source: only the methods that are needed, and what those call."""

import ast
import inspect
import sys
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

from nnviz.nn.activations import Activation
from nnviz.nn.layers.layer import BoundLayer, Layer
from nnviz.nn.losses import Loss
from nnviz.nn.optimizers import Optimizer
from nnviz.nn.schedules import Schedule
from nnviz.settings import Choice, fields_of

# The methods that a script calls on each family of classes, where a class has them.
CALLED = {
    Layer: ("bind",),
    BoundLayer: ("__init__", "forward", "backward", "draw"),
    Activation: ("forward", "derivative"),
    Loss: ("losses", "gradient"),
    Optimizer: ("step",),
    Schedule: ("share",),
}


def _annotations(tree: ast.AST) -> Iterator[tuple[ast.AST, ast.expr]]:
    """Each type annotation, after the node that it belongs to."""
    for node in ast.walk(tree):
        if isinstance(node, ast.arg | ast.AnnAssign) and node.annotation:
            yield node, node.annotation
        elif isinstance(node, ast.FunctionDef) and node.returns:
            yield node, node.returns


@cache
def _plain_source(function: Callable[..., Any]) -> str:
    """A function's source without its annotations. They are cut from the text, so that the comments stay."""
    source = textwrap.dedent(inspect.getsource(function))
    lines = source.encode().splitlines()  # ast counts columns in bytes
    for node, annotation in sorted(_annotations(ast.parse(source)), key=lambda found: -found[1].col_offset):
        line = lines[annotation.lineno - 1]
        before = line[: annotation.col_offset].removesuffix(b": ").removesuffix(b" -> ")
        after = line[annotation.end_col_offset :]
        if isinstance(node, ast.arg) and after.startswith(b" = "):
            after = b"=" + after.removeprefix(b" = ")
        lines[annotation.lineno - 1] = before + after
    return b"\n".join(lines).decode()


def _class_name(kind: type) -> str:
    """A script has one namespace, and an activation and a schedule may both be called Linear."""
    return f"{kind.__name__}Schedule" if issubclass(kind, Schedule) else kind.__name__


def _field_types(kind: type) -> dict[str, str]:
    if issubclass(kind, Choice):
        return {name: "int" if int in field.atoms else "float" for name, field in fields_of(kind).items()}
    if is_dataclass(kind):
        return {field.name: field.type.__name__ if field.type in (int, float) else "object" for field in fields(kind)}
    return {}


class Excerpts:
    """The collected source of the classes that an exported script uses."""

    def __init__(self) -> None:
        self._parts: dict[object, str] = {}
        self.names: set[str] = set()  # all that the source mentions, which tells what the script must import

    @property
    def source(self) -> str:
        return "\n\n\n".join(self._parts.values())

    def expression(self, thing: object) -> str:
        """Returns source that makes this object, and adds the classes that it needs."""
        kind = type(thing)
        if not isinstance(thing, tuple(CALLED)):
            return repr(thing)
        self.add_class(kind)
        values = [f"{name}={self.expression(getattr(thing, name))}" for name in _field_types(kind)]
        return f"{_class_name(kind)}({', '.join(values)})"

    def add_class(self, kind: type) -> None:
        """What the class inherits is written into it, unless it calls on its parent."""
        if kind in self._parts:
            return
        wanted = {name for family, names in CALLED.items() if issubclass(kind, family) for name in names}
        members: dict[str, Any] = {}
        while missing := sorted(wanted - set(members)):
            for name in missing:
                members[name] = inspect.getattr_static(kind, name, None)
                if inspect.isfunction(members[name]):
                    wanted |= self._add_needs(members[name])
        methods = sorted(filter(inspect.isfunction, members.values()), key=lambda each: each.__code__.co_firstlineno)
        heading = f"class {_class_name(kind)}:"
        if any("super" in method.__code__.co_names for method in methods):
            self.add_class(kind.__mro__[1])
            heading = f"class {_class_name(kind)}({_class_name(kind.__mro__[1])}):"
        attributes = [f"{name}: {annotation}" for name, annotation in _field_types(kind).items()]
        if attributes:
            heading = f"@dataclass\n{heading}"
        attributes += [f"{name} = {value!r}" for name, value in members.items() if isinstance(value, int | float)]
        docstring = inspect.cleandoc(kind.__doc__ or "")
        if "\n" in docstring:
            docstring += "\n"
        body = [f'"""{docstring}"""', "\n".join(attributes), *map(_plain_source, methods)]
        self._parts[kind] = heading + "\n" + textwrap.indent("\n\n".join(filter(None, body)), "    ")

    def _add_needs(self, function: Callable[..., Any]) -> set[str]:
        """Adds the constants, functions and classes that a function names. Returns the attributes of `self` in it."""
        attributes, module = set(), vars(sys.modules[function.__module__])
        for node in ast.walk(ast.parse(_plain_source(function))):
            match node:
                case ast.Attribute(value=ast.Name(id="self"), attr=attribute):
                    attributes.add(attribute)
                case ast.Name(id=name):
                    self.names.add(name)
                    self._add_global(name, module.get(name))
        return attributes

    def _add_global(self, name: str, value: Any) -> None:
        if isinstance(value, int | float):
            self._parts[name] = f"{name} = {value!r}"
        elif inspect.isclass(value) and issubclass(value, tuple(CALLED)):
            self.add_class(value)
        elif callable(value) and getattr(value, "__module__", "").startswith("nnviz."):
            self._add_needs(value)
            self._parts[name] = _plain_source(value)
