import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnviz.app.opening import opening
from nnviz.errors import InputError
from nnviz.nn.activations import LeakyReLU, Tanh
from nnviz.nn.optimizers import Adam, AdamW
from nnviz.settings import assign
from nnviz.settings.typed import parse_assignments
from nnviz.training.config import Config
from tests.docs import every_setting

EXPERIMENT = """
# café
seed = 3
[data]
kind = "moons"
noise = 0.1
[network]
hidden = [4, 2]
[training]
optimizer = { kind = "adam", beta1 = 0.8 }
"""


def config(*assignments):
    return assign(Config(), parse_assignments(assignments))


def test_a_choices_parameters_hang_below_it_in_any_order():
    keys = ["training.optimizer.beta1=.8", "training.optimizer=AdamW"]
    assert config(*keys).training.optimizer == config(*keys[::-1]).training.optimizer == AdamW(beta1=0.8)


def test_an_activation_per_layer():
    shape = config("network.activation=[leaky_relu, TANH]", "network.activation.slope=0.2").network
    assert shape.activations == (LeakyReLU(slope=0.2), Tanh())


def test_another_data_set_keeps_what_the_user_set_where_it_fits():
    data = assign(config("data.points=77", "data.classes=5"), {"data.kind": "xor"}).data
    assert (data.points, data.classes, data.noise) == (77, 2, 0.03)


def test_numpy_values_are_welcome():
    changed = assign(Config(), {"seed": np.int64(4), "network.hidden": np.array([3]), "training.l2": np.float32(0.5)})
    assert (changed.seed, changed.network.hidden, changed.training.l2) == (4, (3,), 0.5)


@pytest.mark.parametrize(
    ("assignment", "said"),
    [
        ("training.learning_rat=1", "Did you mean training.learning_rate"),
        ("learning_rate=1", "Did you mean training.learning_rate"),
        ("network.activation=rleu", "one of sigmoid, tanh, relu.*not 'rleu'"),
        ("training.optimizer.momentum=0.5", "no setting training.optimizer.momentum for Adam.*beta1"),
        ("training.dropout=1", "at least 0 and below 1, not 1"),
        ("training.learning_rate=nan", "above 0, not nan"),
        ("training.learning_rate=inf", "above 0, not inf"),
        ("training.learning_rate=0,1", "must be a number"),
        ("training.batch_size=2.5", "whole number.*or full"),
        ("network.hidden=[8,513]", "from 1 to 512"),
        ("network.hidden=[1,1,1,1,1,1,1,1,1,1,1,1,1]", "13 layers.*0 to 12"),
        ("network.activation=[relu]", "one activation per hidden layer"),
        ("data.classes=101", "from 2 to 100"),
        ("seed=true", "whole number"),
        ("training=3", "group of settings"),
        ("seed", "KEY=VALUE"),
    ],
)
def test_a_wrong_key_or_value_is_named(assignment, said):
    with pytest.raises(InputError, match=said):
        config(assignment)


VALUES = st.recursive(
    st.one_of(st.text(max_size=4), st.integers(), st.floats(), st.booleans(), st.none(), st.just("relu")),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["kind", "slope", ""]), inner, max_size=2)
    ),
    max_leaves=3,
)


@given(VALUES)
def test_any_value_is_either_taken_or_refused_in_words(value):
    for key in {setting.key for _, setting in every_setting()}:
        try:
            assert isinstance(assign(Config(), {key: value}), Config)
        except InputError as error:
            assert key.split(".")[0] in str(error)  # noqa: PT017


def test_every_slider_stop_is_a_valid_value():
    for owner, setting in every_setting():
        for stop in setting.field.about.stops:
            assert assign(owner, {setting.key: stop}) is not None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_experiment_file_however_it_was_saved(tmp_path, encoding, newline):
    path = tmp_path / "moons.TOML"
    path.write_text(EXPERIMENT, encoding, newline=newline)
    read = opening(str(path)).config
    assert (read.seed, read.data.kind(), read.network.hidden) == (3, "moons", (4, 2))
    assert read.training.optimizer == Adam(beta1=0.8)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"[network]\nactivation = relu", "line 2.*in quotes"),
        (b'[training]\noptimizer = "adam"\noptimizer.beta1 = 0.8', 'kind = "adam"'),
        (b"[data]\nnoize = 1", "bad.toml.*Did you mean data.noise"),
        (b"#" * 10_000_001, "over 10 MB"),
    ],
    ids=range(4),
)
def test_a_bad_experiment_file_is_explained(tmp_path, content, said):
    (tmp_path / "bad.toml").write_bytes(content)
    with pytest.raises(InputError, match=said):
        opening(str(tmp_path / "bad.toml"))


def test_a_list_may_be_typed_without_its_brackets():
    shape = config("network.hidden=16, 8", "network.features=x1,x1_x2").network
    assert (shape.hidden, shape.features) == ((16, 8), ("x1", "x1_x2"))
