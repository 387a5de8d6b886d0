"""One folder for each page of the window, with its view state, its actions, its computing and its Qt views.

Importing this package registers the pages' view states, which files and lessons name. It loads no Qt.
"""

from nnviz.pages.backprop.state import BackpropState
from nnviz.pages.compare.state import CompareState
from nnviz.pages.landscape.state import LandscapeState
from nnviz.pages.train.state import TrainState

__all__ = ["BackpropState", "CompareState", "LandscapeState", "TrainState"]
