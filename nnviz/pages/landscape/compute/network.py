"""The real network's loss as a landscape, over two of its weights or over the main plane of runs' paths."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from nnviz.analysis import curves
from nnviz.analysis.compare.entries import lineup_of
from nnviz.analysis.compare.standings import has_diverged
from nnviz.analysis.document import Document, PlaybackTarget
from nnviz.analysis.edges import Parameter, neuron_name
from nnviz.analysis.fields import Neuron
from nnviz.analysis.frame import FrameMaker
from nnviz.analysis.plane import Plane
from nnviz.arrays import Floats
from nnviz.pages.landscape.compute.contours import Levels, resampled
from nnviz.pages.landscape.compute.loss_landscape import HeightMap, LossLandscape, Path, Study, Viewpoint, height_map_of
from nnviz.pages.landscape.compute.slices import SIDES, Survey, main_slice, weight_slice
from nnviz.pages.landscape.state import LandscapeState
from nnviz.training.checkpoint import Checkpoint
from nnviz.training.metrics import Interrupt
from nnviz.training.problem import Problem
from nnviz.training.run import Run

MOST_PATHS, MOST_CHOICES = 16, 900
POINTS_IN_ALL, VALUES_IN_ALL = 400, 4_000_000
FURTHEST = 3  # times as far as any other, and a path is left out
LIVE_SIDE = 17  # while training, a slice is kept until its grid is this fine
FILL_SECONDS = {False: 0.002, True: 0.025}


@dataclass(frozen=True, eq=False)
class _Walker:
    name: str
    colour: int
    shade: float
    run: Run
    epoch: int  # on view


def _walkers(document: Document, state: LandscapeState) -> tuple[list[_Walker], int]:
    """The runs whose paths can share a landscape, and how many there are in all."""
    comparison, cursor = document.comparison, document.cursor
    if not comparison or state.playback_target(document) == PlaybackTarget.RUN:
        return [_Walker(cursor.name, 0, 0.0, cursor.now, cursor.now.epoch)], 1
    runs, lineup = comparison.runs, lineup_of(comparison)
    kinds = [(run.problem.points_key, run.problem.network, run.loss_function) for run in runs]
    # A run that ran away would shrink all the other paths to a dot.
    sound = [number for number, run in enumerate(runs) if run.status == "ok"] or [0]
    commonest = max((kinds[number] for number in sound), key=kinds.count)
    numbers = [number for number in sound if kinds[number] == commonest][:MOST_PATHS]
    ways = [float(np.linalg.norm(runs[n].latest.parameters - runs[n].checkpoints[0].parameters)) for n in numbers]
    if len(numbers) > 2 and max(ways) > FURTHEST * sorted(ways)[-2]:
        del numbers[ways.index(max(ways))]
    entries = map(lineup.entry_of, numbers)
    return [
        _Walker(entry.short, entry.colour, entry.shade, runs[number], comparison.position)
        for number, entry in zip(numbers, entries, strict=True)
    ], len(runs)


def _trace(walker: _Walker, most: int, exact: bool, interrupt: Interrupt) -> Floats:
    """Its parameters at some of its checkpoints, which lie closer together early on, and at the moment on view."""
    run, kept = walker.run, [each for each in walker.run.checkpoints if each.epoch < walker.epoch]
    stride = 1 << (len(kept) // most).bit_length()
    end: Checkpoint = run.latest
    if walker.epoch < run.epoch:
        end = run.at(walker.epoch, interrupt) if exact else run.stored(walker.epoch)
    return np.array([each.parameters for each in (*kept[::stride], end)])


def chosen_weights(run: Run, state: LandscapeState) -> tuple[int, int]:
    """Always two different ones that the network has."""
    size = run.problem.network.size
    first, second = (index if index < size else default for default, index in enumerate(state.land_weights))
    return first, second if second != first else (first + 1) % size


@lru_cache(maxsize=1)
def weight_choices(problem: Problem) -> list[tuple[str, int]]:
    """Parameters by name and index. Of a large layer, only the first ones."""
    network = problem.network
    most = MOST_CHOICES // len(network.shapes)
    indices = [index for start, stop in pairwise(network.offsets) for index in range(start, stop)[:most]]
    return [(_short_name(problem, Parameter.at(network, index)), index) for index in indices]


def _short_name(problem: Problem, parameter: Parameter) -> str:
    def name(neuron: Neuron) -> str:
        return neuron_name(problem, neuron).replace("hidden ", "h").replace(", neuron ", " #")

    neuron, source = parameter.neuron, parameter.source
    return f"bias of {name(neuron)}" if source is None else f"{name(Neuron(neuron.layer - 1, source))} → {name(neuron)}"


def _moment(walkers: Sequence[_Walker]) -> object:
    return [(walker.run.latest, walker.epoch) for walker in walkers]


def network_landscape(
    maker: FrameMaker, state: LandscapeState, viewpoint: Viewpoint, earlier: LossLandscape | None
) -> LossLandscape:
    document, fine = maker.document, maker.fine
    walkers, count = _walkers(document, state)
    run = walkers[0].run
    indices = chosen_weights(run, state) if state.landscape == "weights" else None
    old = earlier.study if earlier else None
    if old and (old.survey.slice.problem is not run.problem or old.indices != indices):
        old = earlier = None
    study = _studied(walkers, indices, fine, old, maker.interrupt)
    survey = study.survey
    ground = _ground(survey, viewpoint, fine, earlier.ground if earlier else None)
    # The paths belong on the plane of the picture, which stays until the next one has heights to show.
    shown = ground.source.slice if ground and isinstance(ground.source, Survey) else survey.slice
    paths = []
    for walker, traced in zip(walkers, study.traced, strict=True):
        losses = curves.until(curves.line(walker.run.history.outline, "train_loss"), walker.epoch)
        diverged = has_diverged(walker.run, walker.epoch)
        paths.append(Path(walker.name, walker.colour, shown.places(traced), losses, walker.shade, diverged))
    comparing = state.playback_target(document) == PlaybackTarget.COMPARISON
    limit = document.comparison.length if document.comparison and comparing else None
    span, notes = max(limit or curves.epoch_limit(document.cursor.whole), 1), _notes(len(walkers), count, bool(indices))
    return LossLandscape(("u", "v"), ground, paths, span, notes, (), study, shown, shown.captured(study.traced))


def _studied(
    walkers: list[_Walker], indices: tuple[int, int] | None, fine: bool, old: Study | None, interrupt: Interrupt
) -> Study:
    run, moment = walkers[0].run, _moment(walkers)
    if old and old.moment == moment and (old.exact or not fine):
        study = old
    else:
        most = max(min(POINTS_IN_ALL, VALUES_IN_ALL // run.problem.network.size) // len(walkers), 4)
        traced = [_trace(walker, most, fine, interrupt) for walker in walkers]
        if old and not fine and old.survey.side < min(LIVE_SIDE, old.survey.last_side):
            survey = old.survey
        elif indices:
            survey = Survey(weight_slice(run.problem, run.loss_function, traced[0], indices))
        else:
            survey = Survey(main_slice(run.problem, run.loss_function, traced, old.survey.slice if old else None))
        study = Study(indices, moment, fine, traced, survey)
    most = SIDES[-1] if study.exact else LIVE_SIDE
    return replace(study, survey=study.survey.filled(FILL_SECONDS[fine], most, interrupt))


def _ground(survey: Survey, viewpoint: Viewpoint, fine: bool, earlier: HeightMap | None) -> HeightMap | None:
    """A picture gives way only to a new one that is not much rougher."""
    source = earlier.source if earlier and isinstance(earlier.source, Survey) else None
    if survey.grid is not None and (not source or survey.side >= min(LIVE_SIDE, survey.last_side)):
        source = source if source and source.grid is survey.grid else survey
    if not source or source.grid is None:
        return None
    grid = source.grid
    known = grid[np.isfinite(grid)] if np.isfinite(grid).any() else np.zeros(1)
    low = float(known.min())
    high = max(float(known.max()), low + 1e-9)
    levels = Levels(low, high, max(low, (high - low) / 1000))

    def shares(plane: Plane, columns: int, rows: int) -> Floats:
        return resampled(levels.shares(grid), columns, rows)

    return height_map_of(source, source.slice.plane, levels, shares, viewpoint, fine and survey.progress == 1, earlier)


def _notes(drawn: int, count: int, weights: bool) -> tuple[str, ...]:
    if weights:
        return "The training loss as two parameters vary, with all the others as they are now.", "Others held fixed."
    if drawn < count:
        return (
            f"{drawn} of {count} runs: those that have the same points and network, and have not run far away.",
            f"{drawn} of {count} runs.",
        )
    spreading = "paths spread" if drawn > 1 else "path spreads"
    return f"The training loss along u and v, the directions in which the {spreading} most.", "The training loss."
