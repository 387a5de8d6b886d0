import numpy as np
import pytest

import nnviz

X = np.random.default_rng(0).normal(size=(120, 3))
SIDES = X[:, 0] * X[:, 1] > 0


def test_history_weights_and_predictions_agree_with_plain_numpy():
    y = np.digitize(X[:, 0] + X[:, 2] ** 2, [0, 1.5])
    run = nnviz.train(X, y, hidden=[6], epochs=150)

    def probabilities(epoch):
        (w1, b1), (w2, b2) = run.weights(epoch)
        scores = np.exp(np.maximum((X - X.mean(axis=0)) / X.std(axis=0) @ w1.T + b1, 0) @ w2.T + b2)
        return scores / scores.sum(axis=1, keepdims=True)

    assert len(run.history["train_loss"]) == 151
    for epoch in (0, 77, 150):
        assert run.history["train_loss"][epoch] == pytest.approx(
            -np.log(probabilities(epoch)[np.arange(120), y]).mean()
        )
    np.testing.assert_allclose(run.predict_proba(X), probabilities(150))
    assert (run.predict(X) == y).mean() == run.history["train_accuracy"][-1] > 0.9


@pytest.mark.parametrize("labels", [(False, True), ("<=50K", "rich"), (-1, 1), (3.0, 7.0)])
def test_predictions_are_the_labels_that_were_given(labels):
    y = np.where(SIDES, labels[1], labels[0])
    run = nnviz.train(X.tolist(), y.tolist(), epochs=300)
    np.testing.assert_array_equal(run.predict(X), y)
    np.testing.assert_array_equal(run.predict_proba(X).argmax(axis=1), SIDES)


def test_a_standardized_regression_answers_in_its_own_units():
    inputs, y = np.column_stack([1e6 + X[:, 0], np.full(120, 0.1)]), 300_000 + 50_000 * X[:, 0]
    run = nnviz.train(inputs, y[:, None], standardize=True, hidden=[], optimizer="sgd", learning_rate=0.5, epochs=100)
    np.testing.assert_allclose(run.predict(inputs), y, rtol=1e-6)


def test_the_run_keeps_its_own_copy_of_the_data():
    inputs = X.copy()
    run = nnviz.train(inputs, SIDES, epochs=10)
    before = run.weights(5)
    inputs[:] = 0
    run.weights()[0][0][:] = 0
    np.testing.assert_array_equal(run.weights(5)[0][0], before[0][0])
    assert run.weights()[0][0].any()


def test_a_schedule_spans_the_epochs_asked_for():
    run = nnviz.train(X, SIDES, schedule="linear", epochs=10, settings={"training.optimizer.beta1": 0.5})
    assert run.history["learning_rate"][6] == pytest.approx(0.005)
    assert run.config.training.optimizer.beta1 == 0.5


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: nnviz.train(X[:, 0], SIDES), "reshape"),
        (lambda: nnviz.train(X, SIDES[:5]), "120 rows but y has 5"),
        (lambda: nnviz.train(np.where(X > 2, np.inf, X), SIDES), r"X\[\d+, \d\] is infinite"),
        (lambda: nnviz.train(X, [None] * 120), "no value that is not missing"),
        (lambda: nnviz.train([[1, 2], [3]], [0, 1]), "not all equally long"),
        (lambda: nnviz.train(X, np.eye(3)[SIDES * 1]), "one-hot"),
        (lambda: nnviz.train(X, np.arange(120), task="classification"), 'task="regression"'),
        (lambda: nnviz.train(X, np.ones(120)), "1 distinct value,"),
        (lambda: nnviz.train(X, SIDES, activation="relo"), "Did you mean relu"),
        (lambda: nnviz.train(X, SIDES, epochs=2.5), "whole number"),
        (lambda: nnviz.train(X, SIDES, epochs=2).weights(3), "from 0 to 2"),
        (lambda: nnviz.train(X, SIDES, epochs=0).predict(X[:, :2]), "trained on 3"),
        (lambda: nnviz.train(X, X[:, 0], epochs=0).predict_proba(X), "regression"),
        (lambda: nnviz.show("run"), "not a str"),
    ],
)
def test_bad_input_is_named(call, said):
    with pytest.raises(nnviz.InputError, match=said):
        call()
