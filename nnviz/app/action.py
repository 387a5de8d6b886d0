"""What an action is. Everything that a user can do is a small value of one of these classes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic
from typing import Any, ClassVar, TypeVar

from nnviz.app.state import State

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Task:
    """Slow work that an action needs done: a function without side effects, and its arguments.

    The function gets one argument more, which it calls now and then so that it can be stopped. If it has a `title`,
    it passes the share that it has done, for the window to show.
    """

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    title: str = ""

    def run(self, report: Callable[..., None] = lambda *share: None) -> Any:
        return self.function(*self.arguments, report)


@dataclass(frozen=True)
class DocumentReplaced:
    """An effect: something else was opened in place of this state's document, which must now be kept aside."""

    state: State


@dataclass(frozen=True)
class FileOpened:
    """An effect: this file has been read."""

    path: Path


Effect = DocumentReplaced | FileOpened


@dataclass
class Context:
    """What an action can use besides the state: the time, a way to compute, and a list of effects."""

    time: float  # at which the user acted
    result_of: Callable[[Task], Any] = Task.run
    effects: list[Effect] = field(default_factory=list)

    def compute(self, function: Callable[..., T], *arguments: Any, title: str = "") -> T:
        """In the window this happens on the worker, and the action is applied again once the result is there."""
        result: T = self.result_of(Task(function, arguments, title))
        return result


@dataclass(frozen=True)
class Action:
    """Something that the user does. It depends on nothing but itself, the state, and what it has computed."""

    time: float = field(default_factory=monotonic, kw_only=True, compare=False, repr=False)

    clears_notice: ClassVar[bool] = True
    continuous: ClassVar[bool] = False  # one of many in a movement, so the controls need not follow each

    @property
    def jumps_queue(self) -> bool:
        """Whether it goes ahead of actions that are waiting. It may only if no other action's result depends on it."""
        return False

    def apply(self, state: State, context: Context) -> State:
        """Raises an `InputError` to refuse."""
        raise NotImplementedError


@dataclass(frozen=True)
class Composite(Action):
    """An action that stands for others. If one of them is refused, none is carried out."""

    def parts(self, state: State) -> Iterable[Action]:
        raise NotImplementedError


@dataclass(frozen=True)
class Together(Composite):
    """These actions, one after another."""

    actions: tuple[Action, ...]

    def parts(self, state: State) -> Iterable[Action]:
        return self.actions
