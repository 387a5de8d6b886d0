"""How the document is being looked at. Each page declares its own part of that, in its `state.py`."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated, Any, ClassVar, Self, TypeVar, cast

import msgspec
from msgspec import Meta, Struct, structs

from nnviz.analysis.document import Document, PlaybackTarget
from nnviz.analysis.fields import Neuron
from nnviz.analysis.relief import Camera
from nnviz.errors import InputError


class Trait(Enum):
    """What a field of a view state can say about itself, in its annotation."""

    SAVED = auto()  # Workspace files and lessons hold it, so its name must never change.
    POINTED = auto()  # It only follows the pointer, and no action depends on it.
    MOMENTARY = auto()  # Like what is pointed at, it is neither exported nor brought back after a lesson.
    PER_PAGE = auto()  # It goes back to its default when the page changes,
    PER_RUN = auto()  # or when the run does,
    PER_DATA = auto()  # or when the data does.


SAVED, POINTED, MOMENTARY, PER_PAGE, PER_RUN, PER_DATA = Trait
Index = Annotated[int, Meta(ge=0, le=10**9)]


class ViewState(Struct, frozen=True):
    """What the user has chosen to see on one page, or in a view that pages share."""

    PAGE: ClassVar[str] = ""

    def playback_target(self, document: Document) -> PlaybackTarget:
        """What the transport plays while this page is on view."""
        return PlaybackTarget.RUN

    def corrected(self) -> Self:
        """Without any value from a file that has the right type but makes no sense."""
        return self


V = TypeVar("V", bound=ViewState)
_FIELDS: dict[str, tuple[type[ViewState], structs.FieldInfo]] = {}  # by name, each with the class that has it
_PAGES: dict[str, type[ViewState]] = {}


def registered(kind: type[V]) -> type[V]:
    """Makes a view state's fields known by name. Files list them all in one table, so no two may share a name."""
    assert not _FIELDS.keys() & kind.__struct_fields__
    _FIELDS.update({field.name: (kind, field) for field in structs.fields(kind)})
    if kind.PAGE:
        _PAGES[kind.PAGE] = kind
    return kind


def has_trait(name: str, *traits: Trait) -> bool:
    return any(trait in traits for trait in getattr(_FIELDS[name][1].type, "__metadata__", ()))


@registered
class SharedState(ViewState, frozen=True):
    """The page that is on view, and the choices that hold on several pages."""

    page: Annotated[str, SAVED] = "train"
    filled: Annotated[str, MOMENTARY, PER_PAGE] = ""  # the ID of a card that takes the place of the whole page
    camera: Annotated[Camera, SAVED] = Camera()
    log_loss: Annotated[bool, SAVED] = False
    lit_class: Annotated[int | None, POINTED] = None  # one of many, in any view
    dismissed: frozenset[str] = frozenset()  # kinds of diagnosis

    def corrected(self) -> Self:
        return structs.replace(self, page=self.page if self.page in _PAGES else "train", camera=self.camera.moved())


@registered
class MapState(ViewState, frozen=True):
    """How the map of a network's answers is drawn, on the Train page and on the Backprop page."""

    hard: Annotated[bool, SAVED] = False
    test_points: Annotated[bool, SAVED] = False
    mistakes: Annotated[bool | None, SAVED] = None
    axes: Annotated[tuple[Index, Index] | None, SAVED, PER_DATA] = None  # two of many columns, or else a projection
    focus: Annotated[Neuron | None, POINTED, PER_PAGE] = None  # in the diagram, and so enlarged on the map
    probe: Annotated[tuple[float, float] | None, POINTED, PER_PAGE] = None  # a place on the map
    pen: Annotated[str, MOMENTARY] = ""  # the tool in hand: "point", "spray", "move" or "erase"


@dataclass(init=False)
class ViewStates:
    """All the view states, as one value that never changes. `views[CompareState]` is the Compare page's."""

    _states: dict[type[ViewState], ViewState]  # those that differ from their defaults

    def __init__(self, **values: Any) -> None:
        self._states = {}
        for name, value in values.items():
            kind, field = _FIELDS[name]
            if value != field.default:
                self._states[kind] = structs.replace(self[kind], **{name: value})

    def __getitem__(self, kind: type[V]) -> V:
        return cast(V, self._states.get(kind) or kind())

    @property
    def page(self) -> str:
        return self[SharedState].page

    def playback_target(self, document: Document) -> PlaybackTarget:
        return self[_PAGES.get(self.page, ViewState)].playback_target(document)

    def value(self, name: str) -> Any:
        return getattr(self[_FIELDS[name][0]], name)

    def changed(self, **changes: Any) -> "ViewStates":
        return ViewStates(**{name: self.value(name) for name in _FIELDS} | changes)

    def forgetting(self, *traits: Trait) -> "ViewStates":
        """With the fields that have any of these traits back at their defaults."""
        return ViewStates(**{name: self.value(name) for name in _FIELDS if not has_trait(name, *traits)})

    def saved(self) -> dict[str, Any]:
        """The table that a file holds."""
        return {name: msgspec.to_builtins(self.value(name)) for name in _FIELDS if has_trait(name, SAVED)}


def read_view(table: dict[str, Any], strict: bool = False) -> dict[str, Any]:
    """A value for each saved field. What makes no sense is left at its default, unless a person wrote the table."""
    saved, values = [name for name in _FIELDS if has_trait(name, SAVED)], {}
    for name, value in table.items():
        if name not in saved and strict:
            raise InputError(f"view has no {name!r}. It has: {', '.join(saved)}.")
        try:
            if name in saved:
                values[name] = msgspec.convert(value, _FIELDS[name][1].type)
        except msgspec.ValidationError as error:
            if strict:
                raise InputError(f"view.{name} cannot be {value!r}: {str(error).replace('`', '')}.") from None
    views = ViewStates(**values)
    return {name: getattr(views[_FIELDS[name][0]].corrected(), name) for name in saved}
