import subprocess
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
