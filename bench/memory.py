"""Measures jobs under a cap, and the smallest and largest of them."""

import json
import statistics
import sys
from collections.abc import Sequence
from typing import NamedTuple

import contenders
from jobs import Job, main_jobs, text_jobs, uniform
from tables import print_head, print_row
from track import Track

HEAD = ("Job", "Time", "Processor time: own, system's", "Peak memory", "Spilled")


class Usage(NamedTuple):
    seconds: float
    own_seconds: float
    system_seconds: float
    peak_mib: float
    spilled_mib: float


def measure(track: Track, command: list[str], inputs: list[str], feeder: Sequence[str] = ()) -> Usage:
    # GNU time starts the job from a small process; the peak that a child of Python reports includes Python's.
    seconds = track.time([*feeder, "time", "-f%M %U %S", "-ousage", *command, "--stats", "stats.json"], inputs)
    peak, own, system = map(float, (track.folder / "usage").read_text().split())
    spilled = json.loads((track.folder / "stats.json").read_text())["bytes_spilled"]
    return Usage(seconds, own, system, peak / 2**10, spilled / 2**20)


def print_usage(title: str, usage: Usage) -> None:
    time = f"{usage.seconds * 1000:.1f} ms" if usage.seconds < 0.1 else f"{usage.seconds:.3g} s"
    processor = f"{usage.own_seconds:.2f} s, {usage.system_seconds:.2f} s"
    print_row(title, time, processor, f"{usage.peak_mib:.0f} MiB", f"{usage.spilled_mib:.0f} MiB")


def measure_in_turn(track: Track, entries: dict[str, tuple[Job, list[str]]]) -> list[Usage]:
    """The median of each figure but the peak, of which the highest counts."""
    runs: dict[str, list[Usage]] = {title: [] for title in entries}
    for _ in range(track.runs):
        for title, (job, options) in entries.items():
            track.generate(job)
            command = contenders.bitsieve(track.binary, job, extra=options).methods[""]
            runs[title].append(measure(track, command, job.inputs))
    usages = []
    for title, each in runs.items():
        print(title, *each, sep="\n  ", file=sys.stderr)
        medians = Usage(*map(statistics.median, zip(*each, strict=True)))
        usages.append(medians._replace(peak_mib=max(run.peak_mib for run in each)))
        print_usage(title, usages[-1])
    return usages


def compare_sizes(track: Track, scale: float, options: list[str], setting: str) -> None:
    jobs = {"128M": uniform("dedup", "text", scale), "512M": uniform("dedup", "text", 10 * scale)}
    entries = {
        f"`dedup --memory {cap}`, {job.rows:,} URLs, {setting}": (job, ["--memory", cap, *options])
        for cap, job in jobs.items()
    }
    small, large = measure_in_turn(track, entries)
    wall, own, system = (f"{a / b:.1f}x" if b else "" for a, b in zip(large[:3], small[:3], strict=True))
    print_row("the second against the first", wall, f"{own}, {system}", "", "")


def measure_large(track: Track, scale: float) -> None:
    """Needs 35 GB of disk, and 24 GiB of memory."""
    print_head(*HEAD)
    compare_sizes(track, scale, [], "to disk")
    compare_sizes(track, scale, ["--temp-dir", "/dev/shm", "-o", "/dev/null"], "disk aside")


def measure_extremes(track: Track, scale: float) -> None:
    print_head(*HEAD)
    ten = Job("intersect", "u32", "u32", 10)
    track.generate(ten)
    for isa in contenders.back_end_options(track.binary):
        command = contenders.bitsieve(track.binary, ten, extra=isa).methods[""]
        median = statistics.median(track.time(command, ten.inputs) for _ in range(101))
        usage = measure(track, command, ten.inputs)._replace(seconds=median)
        print_usage(" ".join([ten.title, *isa]) + ", ten lines", usage)

    for job in [*main_jobs(scale), *text_jobs(scale)]:
        measure_in_turn(track, {" ".join([job.title, *cap]): (job, cap) for cap in ([], ["--memory", "128M"])})

    rows = int(4_000_000_000 * scale)
    pipe = ["bash", "-o", "pipefail", "-c", '"$1" "$2" "$3" "$4" | "${@:5}"', "-", *track.generator("random32", rows)]
    usage = measure(track, [str(track.binary), "occurs", "once", "-t", "int", "-c"], ten.inputs, pipe)
    print_usage(f"`occurs once -c`, {rows:,} random 32-bit values from a pipe", usage)
