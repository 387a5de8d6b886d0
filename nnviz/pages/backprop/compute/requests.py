"""What the Backprop page asks for."""

from nnviz.analysis.edges import strongest_edges
from nnviz.analysis.frame import FrameMaker, Request
from nnviz.analysis.pictures import Quantity, Wiring
from nnviz.analysis.walk import Walk
from nnviz.arrays import Floats
from nnviz.pages.backprop.compute.walk import Worked, work_out

SHOWN_AT: dict[str, Quantity] = {"gradient": "gradients", "update": "updates", "rule": "updates"}  # by kind of stage


class WorkingRequest(Request[Worked], frozen=True):
    """Asks for the arithmetic of one stage of the next step."""

    walk: Walk
    is_exact = True

    def compute(self, maker: FrameMaker, earlier: Worked | None) -> Worked:
        return work_out(maker.run, self.walk, earlier, maker.interrupt)


class StageWiringRequest(Request[Wiring], frozen=True):
    """Asks for what the diagram's edges show at that stage."""

    working: WorkingRequest
    is_exact = True

    def compute(self, maker: FrameMaker, earlier: object) -> Wiring:
        worked = maker.answer_to(WorkingRequest)
        assert worked
        learner, shown = worked.point.trace.learner, SHOWN_AT.get(worked.stage.kind, "weights")
        values: dict[Quantity, Floats] = {"weights": maker.run.latest.parameters}
        values |= {"gradients": learner.gradient, "updates": learner.change}
        return Wiring(values, shown, strongest_edges(maker.problem.network, values[shown]))
