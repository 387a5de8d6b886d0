"""The Hessian's eigenvalues: how sharply the loss curves along each of its principal directions."""

from dataclasses import dataclass
from time import perf_counter

import numpy as np

from nnviz.analysis.frame import FrameMaker, Request
from nnviz.arrays import Floats
from nnviz.training.checkpoint import Checkpoint
from nnviz.training.epochs import next_gradient

QUICK_SIZE = 400


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The eigenvalues of the Hessian at one moment of a run."""

    moment: Checkpoint
    values: Floats  # largest first, with what is only rounding error set to 0
    due: float  # while training, when it is worth renewing


class SpectrumRequest(Request[Spectrum], frozen=True):
    """Asks for the eigenvalues of the loss over all training points, with the penalty."""

    def compute(self, maker: FrameMaker, earlier: Spectrum | None) -> Spectrum | None:
        run, fine, interrupt = maker.run, maker.fine, maker.interrupt
        if not run.latest.training.optimizer.second_order:
            return None
        start = perf_counter()
        if earlier:
            same = earlier.moment is run.latest
            if (same and len(earlier.values)) if fine else (same or start < earlier.due):
                return earlier
        if not earlier and not fine and run.problem.network.size > QUICK_SIZE:
            return Spectrum(run.latest, np.empty(0), start)  # the change that led here is shown first
        rows = np.arange(len(run.problem.data.train))
        hessian = np.nan_to_num(next_gradient(run.latest, rows, interrupt).hessian(), posinf=0, neginf=0)
        interrupt()
        values = np.linalg.eigvalsh(hessian)[::-1]
        values[np.abs(values) < 100 * np.finfo(values.dtype).eps * np.abs(values).max()] = 0.0
        return Spectrum(run.latest, values, start + 4 * (perf_counter() - start))  # a quarter of the time at most
