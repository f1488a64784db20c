import os
import signal
import subprocess
import time
from pathlib import Path

import pytest


@pytest.mark.parametrize("launcher", ["itself", "spark-submit"])
def test_it_starts_as_a_command(jobs, launcher):
    Path("a").write_text("1\n2\n3\n")
    Path("b").write_text("3\n2\n5\n")
    quiet = ["--conf", "spark.ui.enabled=false"]
    start = {
        "itself": [jobs.program, *quiet],
        "spark-submit": ["spark-submit", "--master", "local-cluster[2,1,1024]", *quiet, f"{jobs.program}.py"],
    }[launcher]
    subprocess.run([*start, "intersect", "a", "b", "-c", "-o", "out"], check=True)
    assert {file.name: file.read_text() for file in Path("out").iterdir()} == {"part-00000": "2\n", "_SUCCESS": ""}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_nothing(jobs, number):
    Path("a").write_text("1\n")
    Path("engine").write_text(
        f'#!/bin/bash\n[[ $2 == *reduce* ]] && echo >started && exec sleep 20\nexec "{jobs.native}" "$@"'
    )
    Path("engine").chmod(0o755)
    call = [jobs.program, "--conf", "spark.ui.enabled=false", "--bitsieve", "./engine", "--partitions", "1"]
    call = ["env", "--default-signal", *call, "union", "a", "-o", "out"]  # The tests may run under nohup.
    with subprocess.Popen(call, stderr=subprocess.PIPE, process_group=0) as driver:
        while not Path("started").exists():
            assert driver.poll() is None
            time.sleep(0.05)
        os.killpg(driver.pid, number)
        assert b"bitsieve-spark:" not in driver.communicate()[1]
    assert (driver.returncode, Path("out").exists()) == (128 + number, False)
