import runpy
import subprocess
from functools import partial
from pathlib import Path

import pytest
from pyspark import SparkConf, SparkContext

BIN = Path(__file__).parents[2] / "build" / "bin"
MASTER = "local-cluster[2,1,1024]"


@pytest.fixture(scope="session")
def on_loopback():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_LOCAL_HOSTNAME", "127.0.0.1")
        yield


@pytest.fixture(scope="session")
def cluster(on_loopback):
    """Two executor processes, for many jobs, as they take seconds to start."""
    settings = SparkConf().setMaster(MASTER).setAppName("test").set("spark.ui.enabled", "false")
    with SparkContext(conf=settings.set("spark.scheduler.minRegisteredResourcesRatio", "1")) as spark:
        yield spark


class Jobs:
    """Runs jobs in one folder, on one machine and on the cluster."""

    program = BIN / "bitsieve-spark"
    native = BIN / "bitsieve"

    def __init__(self, folder, spark):
        self.folder = folder
        self.main = partial(runpy.run_path(str(self.program), run_name="driver")["main"], spark=spark)
        self.runs = 0

    def alone(self, *words):
        return subprocess.run([self.native, *words], capture_output=True, check=False)

    def start(self, *words):
        """The exit status, and the output directory."""
        self.runs += 1
        output = self.folder / f"out{self.runs}"
        return self.main(["-o", str(output), *words]), output

    def answer(self, *words):
        status, output = self.start(*words)
        assert status == 0
        parts = sorted(output.glob("part-*"))
        assert sorted(output.iterdir()) == [output / "_SUCCESS", *parts]
        return b"".join(part.read_bytes() for part in parts)

    def expect_same(self, *words, spark=("--partitions", "3")):
        expected = self.alone(*words)
        assert expected.returncode == 0
        assert expected.stdout
        answer = self.answer(*spark, *words)
        if {"--top", "-c", "bloom"} & set(words):
            assert answer == expected.stdout
        else:
            assert sorted(answer.split(b"\n")) == sorted(expected.stdout.split(b"\n"))


@pytest.fixture
def jobs(tmp_path, monkeypatch, cluster):
    monkeypatch.chdir(tmp_path)
    return Jobs(tmp_path, cluster)
