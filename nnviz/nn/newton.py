"""Newton's method: it fits a bowl to the loss where it stands, and jumps to the bottom of that bowl."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Literal

import numpy as np

from nnviz.arrays import Floats
from nnviz.nn.optimizers import Objective, Optimizer, Rate
from nnviz.settings import About

MAX_PARAMETERS = 2_500  # a step's time grows with the cube of their number
FIRST_DAMPING, LEAST_DAMPING = 1.0, 1e-8
MOST_TRIES = 30


class Newton(Optimizer, frozen=True, tag="newton"):
    """Uses the curvature H of the loss as well as its slope, over all the points. It needs no learning rate.

    w ← w − (H + λI)⁻¹ g
    """

    title = "Newton"
    second_order = True
    # The last step's damping, and the share of the fall that it promised that came true: 0 if it stalled.
    state_names = ("λ", "ρ")

    curvature: Annotated[
        Literal["exact", "blocks", "gauss_newton"],
        About(
            "Curvature",
            "The whole Hessian; only each layer's own block of it; or the Gauss-Newton matrix, which is never "
            "negative.",
            labels={"exact": "Exact", "blocks": "Per layer", "gauss_newton": "Gauss-Newton"},
        ),
    ] = "exact"
    damped: Annotated[
        bool,
        About(
            "Damping",
            "Adds λ to the curvature, and raises it until the step lowers the loss. Without it, the pure method "
            "heads for any flat place, saddles and peaks too.",
        ),
    ] = True

    def matrix(self, at: Objective) -> Floats:
        """The H that this method uses."""
        hessian = at.hessian(gauss_newton=self.curvature == "gauss_newton")
        if self.curvature == "blocks":
            for start, stop in pairwise(at.blocks()):
                hessian[start:stop, stop:] = hessian[stop:, start:stop] = 0.0
        return hessian

    def step(self, at: Objective, state: Sequence[Floats], rate: Rate, t: int, out: Floats) -> None:
        hessian, (damping, kept) = self.matrix(at), state
        if not np.isfinite(hessian).all():
            out.fill(np.nan)
        elif self.damped:
            first = _adapted(float(damping[0]), float(kept[0])) if damping[0] else FIRST_DAMPING
            out[...], damping[...], kept[...] = _damped_step(at, hessian, first)
        else:
            out[...], damping[...], kept[...] = -inverse(hessian, 0.0) @ at.gradient, 0.0, 1.0

    def damping(self, state: Sequence[Floats] | Floats) -> float:
        return float(state[0][0]) or np.nan

    def stalled(self, state: Floats) -> bool:
        return bool(state[0, 0] and not state[1, 0])


def _with_damping(hessian: Floats, damping: float) -> Floats:
    damped = hessian.copy()
    damped.flat[:: len(damped) + 1] += damping
    return damped


def inverse(hessian: Floats, damping: float) -> Floats:
    """(H + λI)⁻¹. Without damping, directions with no curvature at all, which softmax always has, are left alone."""
    if damping:
        return np.linalg.inv(_with_damping(hessian, damping))
    return np.linalg.pinv(hessian, hermitian=True, rtol=1e3 * np.finfo(hessian.dtype).eps)


def _adapted(damping: float, kept: float) -> float:
    """The bowl is trusted more after it has kept its promise, and less after it has not."""
    if kept > 0.75:
        return max(damping / 3, LEAST_DAMPING)
    return 2 * damping if 0 < kept < 0.25 else damping


def _is_bowl(matrix: Floats) -> bool:
    """Whether it curves upwards in every direction."""
    try:
        np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        return False
    return True


def _damped_step(at: Objective, hessian: Floats, damping: float) -> tuple[Floats | float, float, float]:
    """The first step that lowers the loss as λ grows, its λ, and the share of its promise that it kept."""
    before, gradient = at.loss(at.parameters), at.gradient
    rounding = np.finfo(gradient.dtype).eps * (1 + abs(before))
    while not _is_bowl(_with_damping(hessian, damping)):
        damping *= 4
        at.interrupt()
    for _ in range(MOST_TRIES):
        change = np.linalg.solve(_with_damping(hessian, damping), -gradient)
        promised = -float(change @ (gradient + hessian @ change / 2))
        if not promised > rounding:
            break
        if (kept := (before - at.loss(at.parameters + change)) / promised) > 0:
            return change, damping, kept
        damping *= 4
    return 0.0, damping, 0.0
