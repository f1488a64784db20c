"""Races bitsieve-spark against Spark SQL, on two executor processes of this machine."""

import json
import os
import shutil
import sys
from pathlib import Path

from jobs import uniform
from tables import print_head, print_row
from track import Track

SETTINGS = {
    "spark.master": "local-cluster[2,1,1024]",
    "spark.ui.enabled": "false",
    "spark.log.level": "ERROR",
    "spark.eventLog.enabled": "true",
    "spark.eventLog.compress": "false",
    "spark.eventLog.rolling.enabled": "false",
}


def bytes_shuffled(events: Path) -> int:
    """As Spark wrote them, after its compression."""
    with next(events.iterdir()).open() as lines:
        tasks = (event["Task Metrics"] for event in map(json.loads, lines) if "Task Metrics" in event)
        return sum(task["Shuffle Write Metrics"]["Shuffle Bytes Written"] for task in tasks)


def run_on_spark(track: Track, program: list[str], inputs: list[str]) -> tuple[float, int]:
    """The seconds and the bytes shuffled. The parts become the track's answer."""
    events, parts = track.folder / "events", track.folder / "parts"
    events.mkdir()
    settings = {**SETTINGS, "spark.eventLog.dir": str(events)}
    submit = ["spark-submit", *(f"--conf={name}={value}" for name, value in settings.items())]
    seconds = track.time([*submit, *program, str(parts)], inputs)
    shuffled = bytes_shuffled(events)
    with track.answer.open("wb") as answer:
        for part in parts.glob("part-*"):
            answer.write(part.read_bytes())
    shutil.rmtree(events)
    shutil.rmtree(parts)
    return seconds, shuffled


def race_spark(track: Track, scale: float) -> None:
    """One run each, as Spark SQL takes minutes."""
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", SPARK_LOCAL_HOSTNAME="127.0.0.1")
    print_head("Job", "bitsieve-spark", "Shuffled", "Spark SQL", "Shuffled", "Lead")
    for job in (uniform("intersect", "text", scale), uniform("intersect", "u32", scale)):
        track.generate(job)
        kind = "text" if job.column == "text" else "int"
        paths = [str(track.folder / name) for name in job.inputs]
        ours = [str(track.bin_dir / "bitsieve-spark.py"), "intersect", "-t", kind, *paths, "-o"]
        figures, answers = [], set()
        for program in (ours, [str(Path(__file__).with_name("spark_sql.py")), kind, *paths]):
            figures.append(run_on_spark(track, program, job.inputs))
            answers.add(track.fingerprint(job))
        if len(answers) > 1:
            sys.exit(f"{job.title}: the answers differ: {answers}")
        cells = [cell for seconds, shuffled in figures for cell in (f"{seconds:.0f} s", f"{shuffled / 1e6:,.0f} MB")]
        print_row(job.title, *cells, f"{figures[1][0] / figures[0][0]:.1f}x")
