"""Measures jobs under a cap, and the smallest and largest of them."""

import json
import statistics
import sys

import contenders
from jobs import Job, main_jobs, text_jobs, uniform
from tables import print_head, print_row
from track import Track

HEAD = ("Job", "Time", "Processor time: own, system's", "Peak memory", "Spilled")


def print_stats(track: Track, title: str, time: str) -> None:
    # GNU time starts the job from a small process; the peak that a child of Python reports includes Python's.
    peak, own, system = (track.folder / "usage").read_text().split()
    spilled = json.loads((track.folder / "stats.json").read_text())["bytes_spilled"] / 2**20
    print_row(title, time, f"{own} s, {system} s", f"{int(peak) / 1024:.0f} MiB", f"{spilled:.0f} MiB")


def watched(command: list[str]) -> list[str]:
    return ["time", "-f%M %U %S", "-ousage", *command, "--stats", "stats.json"]


def measure_job(track: Track, job: Job, options: list[str], title: str) -> float:
    track.generate(job)
    command = watched(contenders.bitsieve(track.binary, job, extra=options).methods[""])
    times = [track.time(command, job.inputs) for _ in range(track.runs)]
    print(title, *(f"{each:.3f}" for each in times), file=sys.stderr)
    print_stats(track, title, f"{statistics.median(times):.3g} s")
    return statistics.median(times)


def measure_large(track: Track, scale: float) -> None:
    """Needs 35 GB of disk."""
    print_head(*HEAD)
    jobs = {"128M": uniform("dedup", "text", scale), "512M": uniform("dedup", "text", 10 * scale)}
    small, large = (
        measure_job(track, job, ["--memory", cap], f"`dedup --memory {cap}`, {job.rows:,} URLs")
        for cap, job in jobs.items()
    )
    print_row("the second against the first", f"{large / small:.1f}x", "", "", "")


def measure_extremes(track: Track, scale: float) -> None:
    print_head(*HEAD)
    ten = Job("intersect", "u32", "u32", 10)
    track.generate(ten)
    for isa in contenders.back_end_options(track.binary):
        command = contenders.bitsieve(track.binary, ten, extra=isa).methods[""]
        median = statistics.median(track.time(command, ten.inputs) for _ in range(101))
        track.time(watched(command), ten.inputs)
        print_stats(track, " ".join([ten.title, *isa]) + ", ten lines", f"{median * 1000:.1f} ms")

    for job in [*main_jobs(scale), *text_jobs(scale)]:
        for cap in ([], ["--memory", "128M"]):
            measure_job(track, job, cap, " ".join([job.title, *cap]))

    rows = int(4_000_000_000 * scale)
    pipe = ["bash", "-o", "pipefail", "-c", '"$1" "$2" "$3" "$4" | "${@:5}"', "-", *track.generator("random32", rows)]
    time = track.time([*pipe, *watched([str(track.binary), "occurs", "once", "-t", "int", "-c"])], ten.inputs)
    print_stats(track, f"`occurs once -c`, {rows:,} random 32-bit values from a pipe", f"{time:.3g} s")
