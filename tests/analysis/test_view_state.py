"""View states in files, and the answers that a frame keeps."""

import subprocess
import sys

import msgspec
import pytest

from nnviz.analysis.fields import Neuron
from nnviz.analysis.pictures import MapRequest, ProbeRequest
from nnviz.analysis.relief import Camera
from nnviz.analysis.view_state import ViewStates, read_view
from nnviz.app.playback import SetView
from nnviz.errors import InputError
from nnviz.pages.train.compute.pictures import ReliefRequest, TerrainRequest
from tests.frames import frame_of
from tests.runs import start

# Files and lessons that people have written hold these names.
VERSION_1 = {
    **{"page": "train", "edges": "weights", "picture": "map", "images": "predictions", "axes": None, "mistakes": None},
    **{"camera": {"turn": 0.5, "tilt": 0.72, "zoom": 1.0}, "plots": ["Loss", "Accuracy", "Gradient size"]},
    **{"cards": ["network", "regions", "plots"], "gallery": ["relu", "sigmoid", "tanh"], "space_layer": None},
    **{"relief_class": None, "against": "epoch", "split": "test", "goal": None, "landscape": "surface"},
    **{"land_weights": [0, 1], "hard": False, "test_points": False, "log_loss": False, "per_batch": False},
    **{"heat_map": True, "land_in_3d": False, "arrows": True, "derivatives": True},
}


def test_the_saved_fields_and_their_defaults_are_those_of_the_first_version():
    saved = msgspec.json.decode(msgspec.json.encode(ViewStates().saved()))
    assert saved | {"gallery": sorted(saved["gallery"])} == VERSION_1
    assert ViewStates(**read_view(VERSION_1, strict=True)) == ViewStates()


def test_what_makes_no_sense_in_a_file_is_left_at_its_default():
    table = {"page": "table", "cards": [], "axes": [-1, 2], "goal": {"measure": "luck", "value": 1}, "pen": "move"}
    views = ViewStates(**read_view(table | {"hard": True, "camera": {"zoom": 99}, "unknown": 1}))
    assert views == ViewStates(hard=True, camera=Camera(zoom=3))


@pytest.mark.parametrize(
    ("table", "said"), [({"pen": "move"}, "view has no 'pen'"), ({"edges": "all"}, "view.edges cannot be 'all'")]
)
def test_a_person_hears_what_is_wrong_with_a_view(table, said):
    with pytest.raises(InputError, match=said):
        read_view(table, strict=True)


def test_the_commands_know_every_saved_field_without_loading_qt():
    code = "import sys, nnviz.cli.group, nnviz.analysis.view_state as v\n"
    code += "print(len(v.ViewStates().saved()), 'PyQt6' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == [str(len(VERSION_1)), "False"]


def test_only_what_follows_the_pointer_goes_ahead_of_other_actions():
    assert SetView({"probe": (0, 0), "lit_class": 3, "spot": None}).jumps_queue
    assert not any(SetView({"probe": None} | other).jumps_queue for other in ({"pen": "move"}, {"hard": True}))


def test_an_answer_is_kept_until_its_request_or_the_moment_changes():
    run, picture, terrain = start(), MapRequest((30, 30)), TerrainRequest()
    sharp = frame_of(run, picture, terrain, ReliefRequest(terrain, Camera(), (30, 30)))
    turned = ReliefRequest(terrain, Camera(turn=1), (30, 30))
    moved = frame_of(run, picture, terrain, turned, ProbeRequest((0, 0)), fine=False, before=sharp)
    assert [moved[kind] is sharp[kind] for kind in (MapRequest, TerrainRequest, ReliefRequest)] == [True, True, False]
    rested = frame_of(run, picture, terrain, turned, before=moved)
    assert [rested[kind] is moved[kind] for kind in (MapRequest, TerrainRequest, ReliefRequest)] == [True, True, False]
    assert rested[ProbeRequest] is None
    for subject, request in ((run, MapRequest((30, 30), Neuron(1, 0))), (run.trained(1), picture)):
        assert frame_of(subject, request, fine=False, before=sharp)[MapRequest] is not sharp[MapRequest]
