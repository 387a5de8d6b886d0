"""Replay is exact only with one BLAS thread, whatever other threads do meanwhile."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from nnviz.training.metrics import computing
from tests.runs import start


def threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


@pytest.fixture(autouse=True)
def own_setting():
    with threadpool_limits(2, "blas"):
        if threads() != {2}:
            pytest.skip("this BLAS has no threads to set")
        yield


@pytest.mark.parametrize("first_to_leave", [0, 1])
def test_the_limit_holds_until_the_last_thread_leaves(first_to_leave):
    with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(1) as other:
        workers = [(one, ExitStack()), (other, ExitStack())]
        for worker, stack in workers:
            worker.submit(stack.enter_context, computing()).result()
        (early, its_stack), (late, stack) = workers[first_to_leave], workers[1 - first_to_leave]
        early.submit(its_stack.close).result()
        assert late.submit(threads).result() == {1}
        late.submit(stack.close).result()
        assert threads() == {2}


def test_an_error_gives_the_callers_setting_back():
    with pytest.raises(KeyError), computing(), computing():
        raise KeyError
    assert threads() == {2}


def test_a_replay_is_exact_while_another_thread_comes_and_goes():
    run = start({"network.hidden": [300, 300], "data.points": 1500, "training.batch_size": "full"})
    alone = run.trained(12)
    with ThreadPoolExecutor(1) as other:
        with computing():
            beside = other.submit(run.trained, 12)
        while not beside.done():
            with computing():
                pass
    np.testing.assert_array_equal(beside.result().latest.parameters, alone.latest.parameters)
    assert threads() == {2}
