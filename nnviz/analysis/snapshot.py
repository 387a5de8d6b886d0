"""One frame's worth of numbers: everything that the visible views draw, and nothing else."""

from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import TypeVar, cast

from nnviz.analysis import contributions, curves, inspection, pictures, relief
from nnviz.analysis.backprop.walk import Worked, work_out
from nnviz.analysis.compare.board import Board, board_of
from nnviz.analysis.diagnoses import Diagnosis, diagnose
from nnviz.analysis.document import Document, PlaybackTarget
from nnviz.analysis.fields import affordable_cells
from nnviz.analysis.hidden_space import Space, space_of
from nnviz.analysis.images import Sight, Verdicts, sight_of, verdicts_of
from nnviz.analysis.landscape.land import Land
from nnviz.analysis.landscape.network import network_land
from nnviz.analysis.landscape.toy import race_land
from nnviz.analysis.options import Options
from nnviz.analysis.plane import Plane, plane_of
from nnviz.analysis.spectrum import Spectrum, spectrum_of
from nnviz.analysis.spreads import Spreads, spreads_of
from nnviz.arrays import Floats, Ints
from nnviz.data.source import FEW_CLASSES
from nnviz.training.history import Metrics
from nnviz.training.metrics import Interrupt, computing, measure, never
from nnviz.training.run import Run

T = TypeVar("T")
# The options that each part of a snapshot depends on, besides the run and the silenced neuron.
DEPENDS = {
    "metrics_without": ("selected",),
    "wiring": ("edges", "inspecting", "walking", "walk"),
    "tiles": ("tile_pixels", "axes"),
    "map": ("map_pixels", "focus", "hard", "mistakes", "axes"),
    "terrain": ("relief_class", "axes"),
    "relief": ("relief_class", "relief_pixels", "camera", "axes"),
    "space": ("space_layer", "space_neurons", "axes"),
    "verdicts": ("images", "image_count"),
    "inspection": ("selected",),
    "worked": ("walk",),
}
ALWAYS_SHARP = ("worked", "wiring", "inspection")  # more time would not improve them
WITHOUT_POINTS = ("wiring", "tiles", "map", "terrain", "relief")
RETHINK_SECONDS = 1.0  # between diagnoses while training, so that they do not flicker


@dataclass(frozen=True, eq=False)
class Snapshot:
    document: Document
    options: Options
    fine: bool
    sharp: set[str]  # the parts that are as good as they can be
    metrics: Metrics | None  # of this very step, unless that is too slow to measure while training
    metrics_without: Metrics | None  # with the selected neuron silenced
    diagnoses: tuple[float, list[Diagnosis]]  # when they were made, and what they found
    wiring: pictures.Wiring | None
    tiles: list[Floats] | None
    probe: list[Floats] | None
    map: pictures.Map | None
    terrain: relief.Terrain | None
    relief: relief.Relief | None
    space: Space | None
    spreads: Spreads | None
    confusion: Ints | None
    contributions: contributions.Contributions | None

    inspection: inspection.Inspection | None
    worked: Worked | None
    batch_losses: Floats | None
    spectrum: Spectrum | None
    verdicts: Verdicts | None
    sight: Sight | None
    board: Board | None
    land: Land | None

    @property
    def run(self) -> Run:
        """The open run, at the moment on view."""
        return self.document.cursor.now

    @property
    def lit_class(self) -> int | None:
        """The class to light up. The data may have changed since it was pointed at."""
        lit, classes = self.options.lit_class, len(self.run.problem.data.classes)
        return lit if lit is not None and classes > max(lit, FEW_CLASSES) else None

    @property
    def unfinished(self) -> bool:
        """Whether some picture is still filling in."""
        return any(part and part.unfinished for part in (self.board, self.land))

    @property
    def diagnosis(self) -> Diagnosis | None:
        """The one to show."""
        return next((found for found in self.diagnoses[1] if found.kind not in self.options.dismissed), None)


def take_snapshot(
    document: Document, options: Options, fine: bool, shown: Snapshot | None = None, interrupt: Interrupt = never
) -> Snapshot:
    """A `fine` snapshot takes longer: its pictures are sharp, and its metrics are of this very step."""
    with computing():
        return _Maker(document, options, fine, shown, interrupt).snapshot()


class _Maker:
    def __init__(
        self, document: Document, options: Options, fine: bool, shown: Snapshot | None, interrupt: Interrupt
    ) -> None:
        self.document, self.options, self.fine, self.interrupt = document, options, fine, interrupt
        self.run = run = document.cursor.now
        self.problem = problem = run.problem
        self.before = shown
        self.shown = shown if shown and shown.run.problem.origin is problem.origin else None
        self.sharp: set[str] = set()
        self.neuron = options.selected if inspection.is_hidden(problem, options.selected) else None
        self.pictured = run.latest.parameters
        if self.neuron and options.silenced:
            self.pictured = inspection.without(problem, run.latest, self.neuron).parameters
        points = problem.data.size
        self.measurable = fine or points <= affordable_cells(problem.network, 0.001)

    def part(self, name: str, wanted: object, make: Callable[[], T]) -> T | None:
        """What still holds of the shown snapshot is kept, so a sharp picture does not blur as the pointer moves."""
        if not wanted or (self.problem.empty and name not in WITHOUT_POINTS):
            return None
        if self.shown and self._still_holds(self.shown, name):
            self.sharp |= self.shown.sharp & {name}
            return cast(T, getattr(self.shown, name))
        if self.fine or name in ALWAYS_SHARP:
            self.sharp.add(name)
        return make()

    def _still_holds(self, shown: Snapshot, name: str) -> bool:
        depends = [*DEPENDS.get(name, ()), "silenced"] + ["selected"] * self.options.silenced
        return (
            shown.run.latest is self.run.latest
            and getattr(shown, name) is not None
            and (name in shown.sharp or not self.fine)
            and all(getattr(shown.options, option) == getattr(self.options, option) for option in depends)
        )

    def snapshot(self) -> Snapshot:
        run, options, part = self.run, self.options, self.part
        images = bool(self.problem.data.samples.picture)
        worked = part("worked", options.walking, self._worked)
        terrain = part("terrain", options.relief_pixels and not images, self._terrain)
        curved = options.spectrum and run.latest.training.optimizer.second_order
        verdicts = part("verdicts", images and options.image_count, self._verdicts)
        return Snapshot(
            self.document,
            options,
            self.fine,
            self.sharp,
            metrics=run.recorded_metrics if run.just_measured else part("metrics", True, self._metrics),
            metrics_without=part("metrics_without", self.neuron, self._metrics_without),
            diagnoses=self._diagnoses(),
            wiring=part(
                "wiring",
                options.tile_pixels or worked,
                lambda: pictures.wiring_of(run, options, worked, self.interrupt),
            ),
            tiles=part("tiles", options.tile_pixels and not images, self._tiles),
            probe=pictures.probe_of(run, self.pictured, self.plane, options.probe)
            if options.probe and not images
            else None,
            map=part(
                "map",
                options.map_pixels and (options.walking or not images),
                lambda: pictures.map_of(run, self.pictured, options, self.fine),
            ),
            terrain=terrain,
            relief=part("relief", terrain, lambda: self._relief(terrain)),
            space=part("space", options.hidden_space, self._space),
            spreads=part("spreads", options.weight_spread or options.gradient_spread, self._spreads),
            confusion=part("confusion", options.confusion and self.problem.data.classes, self._confusion),
            contributions=part(
                "contributions",
                "Contributions" in options.plots and contributions.applies(self.problem),
                lambda: contributions.contributions_of(self.problem, self.pictured),
            ),
            inspection=part("inspection", self.neuron, self._inspection),
            worked=worked,
            batch_losses=part("batch_losses", options.per_batch and options.page == "train", self._batch_losses),
            spectrum=self._spectrum() if curved and not self.problem.empty else None,
            verdicts=verdicts,
            sight=sight_of(run, self.pictured, options, verdicts) if images and options.page == "train" else None,
            board=self._board(),
            land=self._land() if options.land_pixels else None,
        )

    @property
    def plane(self) -> Plane:
        return plane_of(self.problem.data, self.options.axes)

    def _verdicts(self) -> Verdicts:
        earlier = self.shown.verdicts if self.shown else None
        return verdicts_of(self.run, self.pictured, self.options, self.fine, earlier, self.interrupt)

    def _batch_losses(self) -> Floats:
        return curves.batch_losses(self.run, self.fine, self.interrupt)

    def _spectrum(self) -> Spectrum:
        return spectrum_of(self.run, self.fine, self.shown.spectrum if self.shown else None, self.interrupt)

    def _board(self) -> Board | None:
        if not self.document.comparison or self.options.page != "compare":
            return None
        earlier = self.before.board if self.before else None
        return board_of(self.document.comparison, self.options, self.fine, earlier, self.interrupt)

    def _land(self) -> Land | None:
        before, options = self.before, self.options
        earlier = before.land if before and before.options.landscape == options.landscape else None
        if options.landscape == "surface":
            return race_land(self.document.race, options, self.fine, earlier)
        if self.problem.empty and self.document.playback_target(options) == PlaybackTarget.RUN:
            return None
        return network_land(self.document, options, self.fine, earlier, self.interrupt)

    def _worked(self) -> Worked:
        return work_out(self.run, self.options.walk, self.shown.worked if self.shown else None, self.interrupt)

    def _tiles(self) -> list[Floats]:
        return pictures.tiles_of(self.run, self.pictured, self.plane, self.options.tile_pixels, self.fine)

    def _terrain(self) -> relief.Terrain:
        cells = affordable_cells(self.problem.network, pictures.MAP_TIME[self.fine], live=not self.fine)
        return relief.terrain_of(
            self.problem, self.run.loss_function, self.pictured, self.plane, self.options.relief_class, cells
        )

    def _metrics(self) -> Metrics | None:
        return self.run.metrics(self.interrupt) if self.measurable else None

    def _metrics_without(self) -> Metrics | None:
        assert self.neuron
        if not self.measurable:
            return None
        return measure(inspection.without(self.problem, self.run.latest, self.neuron), self.interrupt)

    def _diagnoses(self) -> tuple[float, list[Diagnosis]]:
        now, shown = perf_counter(), self.shown
        if shown and shown.run.halt == self.run.halt and shown.document.current == self.document.current:
            settled = shown.fine and shown.run.latest is self.run.latest
            if settled or ((self.options.filming or not self.fine) and now - shown.diagnoses[0] < RETHINK_SECONDS):
                return shown.diagnoses
        return now, diagnose(self.run)

    def _relief(self, terrain: relief.Terrain | None) -> relief.Relief:
        assert terrain
        assert self.options.relief_pixels
        return relief.drawn_for(terrain, self.options.camera, self.options.relief_pixels, self.fine)

    def _space(self) -> Space:
        options = self.options
        return space_of(
            self.problem,
            self.pictured,
            self.plane,
            options.space_layer,
            options.space_neurons,
            self.shown.space if self.shown else None,
        )

    def _inspection(self) -> inspection.Inspection:
        assert self.neuron
        return inspection.inspect(self.problem, self.pictured, self.neuron)

    def _spreads(self) -> Spreads:
        return spreads_of(
            self.run, self.shown.spreads if self.shown else None, 2.0 if self.fine else 0.001, self.interrupt
        )

    def _confusion(self) -> Ints:
        if (
            self.shown
            and self.shown.confusion is not None
            and not self.measurable
            and self.shown.run.epoch == self.run.epoch
        ):
            return self.shown.confusion
        return inspection.confusion(self.problem, self.pictured, self.interrupt)
