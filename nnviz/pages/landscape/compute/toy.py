"""A race on a test surface, as a landscape."""

from functools import cache, partial

import numpy as np

from nnviz.analysis.plane import Plane
from nnviz.arrays import Floats
from nnviz.nn.surfaces import TestSurface
from nnviz.pages.landscape.compute.contours import Levels
from nnviz.pages.landscape.compute.loss_landscape import LossLandscape, Path, Viewpoint, height_map_of
from nnviz.training.race import RACERS, Race, racer_title

PLOTTED_STEPS = 250
FLOOR_DETAIL = 1 / 400  # the share of the whole height below which the scale is no longer logarithmic


def _heights(surface: TestSurface, plane: Plane, columns: int, rows: int) -> Floats:
    x, y = plane.cells(0, columns).astype(np.float32), plane.cells(1, rows)[::-1, None].astype(np.float32)
    heights: Floats = surface.height(x, y)
    return heights


@cache
def _frame(surface: TestSurface) -> tuple[Plane, Levels]:
    plane = Plane(surface.centre, (surface.reach, surface.reach), same_units=True)
    span = float(_heights(surface, plane, 64, 64).max()) * 1.05 - surface.lowest
    return plane, Levels(surface.lowest, surface.lowest + span, min(span * FLOOR_DETAIL, 0.3))


def _shares(surface: TestSurface, plane: Plane, columns: int, rows: int) -> Floats:
    return _frame(surface)[1].shares(_heights(surface, plane, columns, rows))


def _path(race: Race, name: str) -> Path:
    surface, trail, state_names = race.surface, race.trails[name], RACERS[name].state_names
    states = trail.states[: race.position + 1]
    steps = np.append(np.arange(0, len(states) - 1, -(-race.length // PLOTTED_STEPS)), len(states) - 1)
    above = np.maximum(surface.height(*states[steps, 0].T) - surface.lowest, 0)
    moving = next((state_names.index(letter) for letter in "vm" if letter in state_names), None)
    return Path(
        racer_title(name),
        list(RACERS).index(name),
        states[:, 0],
        (steps.astype(float), above),
        diverged=trail.diverged and race.position >= len(trail.states),
        gradient=np.array(surface.gradient(*states[-1, 0]), float),
        momentum=None if moving is None else states[-1, 1 + moving],
    )


def race_landscape(race: Race, viewpoint: Viewpoint, fine: bool, earlier: LossLandscape | None) -> LossLandscape:
    surface, before = race.surface, earlier.ground if earlier else None
    # A surface never changes, so it is drawn sharp at once, unless it is being turned or resized.
    sharp = fine or not before or before.source is not surface or bool(before.relief) != bool(viewpoint.camera)
    ground = height_map_of(surface, *_frame(surface), partial(_shares, surface), viewpoint, sharp, before)
    notes = (f"f = {surface.formula}.  {surface.remark}", f"f = {surface.formula}")
    paths = [_path(race, name) for name in race.trails]
    return LossLandscape(("x", "y"), ground, paths, race.length, notes, surface.minima)
