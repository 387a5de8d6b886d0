import os
import subprocess
import sys

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="limits its own memory")
def test_damaged_input_gives_a_result_or_a_message():
    command = [sys.executable, "-m", "tests.stress.fuzz", "100"]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("results") == done.stdout.count("messages") == 10
