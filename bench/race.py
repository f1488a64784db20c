"""Races bitsieve against its peers and prints the tables of docs/benchmarks.md."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import contenders
from contenders import THREADS, Contender
from jobs import Column, Job, StoredJob, Task
from track import Timing, Track

ROWS: dict[Column, int] = {"u32": 100_000_000, "u64": 50_000_000, "text": 20_000_000}
SHAPES: dict[Column, list[str]] = {
    "u32": ["dense", "sorted", "zipf32", "hot32"],
    "u64": ["phone", "window", "stride", "zipf64", "hot64"],
    "text": ["zipfurl", "hoturl", "hex", "prefix", "sortedurl"],
}


def uniform(task: Task, column: Column, scale: float) -> Job:
    return Job(task, "url" if column == "text" else column, column, int(ROWS[column] * scale))


def main_jobs(scale: float) -> list[Job]:
    return [uniform("intersect", "u32", scale), uniform("once", "u32", scale), uniform("intersect", "u64", scale)]


def text_jobs(scale: float) -> list[Job]:
    return [
        uniform("intersect", "text", scale),
        uniform("dedup", "text", scale),
        Job("drop", "csv", "text", int(10_000_000 * scale)),
        Job("top", "zipfurl", "text", int(ROWS["text"] * scale)),
    ]


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_head(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def seconds(timing: Timing) -> str:
    return f"{timing.seconds:.3g} s" + (f" ({timing.method})" if timing.method else "")


def race_jobs(track: Track, scale: float) -> None:
    print_head("Job", "bitsieve", "Polars", "DuckDB", "NumPy", "GNU sort", "Lead over Polars and DuckDB")
    for job in main_jobs(scale):
        field = [contenders.bitsieve(track.binary, job), *contenders.peers(job), contenders.gnu_sort(job)]
        times = track.race([(job, contender) for contender in field])
        lead = min(times["Polars"].seconds, times["DuckDB"].seconds) / times["bitsieve"].seconds
        print_row(job.title, *map(seconds, times.values()), f"{lead:.1f}x")


def race_text(track: Track, scale: float) -> None:
    print_head("Job", "bitsieve", "Polars", "DuckDB", "GNU sort", "Lead")
    for job in [*text_jobs(scale), uniform("capped", "text", scale)]:
        rivals = [contenders.gnu_sort(job)] if job.task == "capped" else contenders.peers(job)
        field = [contenders.bitsieve(track.binary, job), *rivals]
        if job.task == "intersect":
            field.append(contenders.gnu_sort(job))
        times = track.race([(job, contender) for contender in field])
        lead = min(times[rival.name].seconds for rival in rivals) / times["bitsieve"].seconds
        names = ("bitsieve", "Polars", "DuckDB", "GNU sort")
        print_row(job.title, *(seconds(times[name]) if name in times else "" for name in names), f"{lead:.1f}x")


def race_shapes(track: Track, scale: float, columns: list[Column]) -> None:
    """At a fifth of the full size, which spares the peers most of an hour."""
    print_head("Shape", "bitsieve", "Against uniform keys", "Fastest peer", "Lead")
    for column in columns:
        plain = uniform("intersect", column, scale / 5)
        for job in (Job("intersect", shape, column, plain.rows) for shape in SHAPES[column]):
            entries = [(job, each) for each in [*contenders.peers(job), contenders.bitsieve(track.binary, job)]]
            times = track.race([*entries, (plain, contenders.bitsieve(track.binary, plain, name="uniform"))])
            ours, baseline = times.pop("bitsieve"), times.pop("uniform")
            name, best = min(times.items(), key=lambda entry: entry[1].seconds)
            cost, lead = ours.seconds / baseline.seconds, best.seconds / ours.seconds
            print_row(job.shape, seconds(ours), f"{cost:.2f}", f"{name} {seconds(best)}", f"{lead:.1f}x")


def race_scaling(track: Track, scale: float) -> None:
    print_head("Job", "1 thread", "2 threads", "Gain", "A tenth of the rows", "Cost of ten times the rows")
    for job in [*main_jobs(scale), *text_jobs(scale)[:2]]:
        tenth = replace(job, rows=job.rows // 10)
        entries = [(job, 1, "one"), (job, 2, "two"), (tenth, 2, "tenth")]
        times = track.race([(each, contenders.bitsieve(track.binary, each, n, name)) for each, n, name in entries])
        one, two, small = times.values()
        gain, growth = one.seconds / two.seconds, two.seconds / small.seconds
        print_row(job.title, seconds(one), seconds(two), f"{gain:.2f}x", seconds(small), f"{growth:.1f}x")


def print_stats(track: Track, title: str, time: str) -> None:
    # GNU time starts the job from a small process; the peak that a child of Python reports includes Python's.
    peak = int((track.folder / "peak").read_text()) / 1024
    spilled = json.loads((track.folder / "stats.json").read_text())["bytes_spilled"] / 2**20
    print_row(title, time, f"{peak:.0f} MiB", f"{spilled:.0f} MiB")


def watched(command: list[str]) -> list[str]:
    return ["time", "-f%M", "-opeak", *command, "--stats", "stats.json"]


def measure_job(track: Track, job: Job, options: list[str], title: str) -> None:
    track.generate(job)
    command = watched([*contenders.bitsieve(track.binary, job).methods[""], *options])
    times = [track.time(command, job.inputs) for _ in range(track.runs)]
    print(title, *(f"{each:.3f}" for each in times), file=sys.stderr)
    print_stats(track, title, f"{statistics.median(times):.3g} s")


def measure_large(track: Track, scale: float) -> None:
    """Needs 35 GB of disk."""
    print_head("Job", "Time", "Peak memory", "Spilled")
    for size, cap in ((1, "128M"), (10, "512M")):
        job = uniform("dedup", "text", size * scale)
        measure_job(track, job, ["--memory", cap], f"`dedup --memory {cap}`, {job.rows:,} URLs")


def measure_extremes(track: Track, scale: float) -> None:
    print_head("Job", "Time", "Peak memory", "Spilled")
    ten = Job("intersect", "u32", "u32", 10)
    track.generate(ten)
    command = contenders.bitsieve(track.binary, ten).methods[""]
    median = statistics.median(track.time(command, ten.inputs) for _ in range(101))
    track.time(watched(command), ten.inputs)
    print_stats(track, f"{ten.title}, ten lines", f"{median * 1000:.1f} ms")

    for job in [*main_jobs(scale), *text_jobs(scale)]:
        for cap in ([], ["--memory", "128M"]):
            measure_job(track, job, cap, " ".join([job.title, *cap]))

    rows = int(4_000_000_000 * scale)
    pipe = ["bash", "-o", "pipefail", "-c", '"$1" "$2" "$3" "$4" | "${@:5}"', "-", *track.generator("random32", rows)]
    time = track.time([*pipe, *watched([str(track.binary), "occurs", "once", "-t", "int", "-c"])], ten.inputs)
    print_stats(track, f"`occurs once -c`, {rows:,} random 32-bit values from a pipe", f"{time:.3g} s")


def race_stored(track: Track, scale: float) -> None:
    """Both programs write the smallest form, so their answers must have the same bytes."""
    print_head("Job on 200 sets", "Size", "bitsieve", "CRoaring", "Lead")
    peer = str(track.bin_dir / "bitsieve-croaring")
    for shape, limit, gap in (("dense", 2**26, 3), ("thin", 2**26, 64), ("sparse", 2**32, 16384)):
        names = [f"{seed}.roaring" for seed in range(200)]
        for seed, name in enumerate(names):
            track.time([peer, "make", str(int(limit * scale)), str(gap), str(seed)], ["/dev/null"])
            track.answer.rename(track.folder / name)
        os.sync()
        size = sum((track.folder / name).stat().st_size for name in names)
        for command, methods in (("intersect", ["and"]), ("union", ["or", "lazy", "lazy-bitsets"])):
            ours = Contender("bitsieve", {"": [str(track.binary), command, "--to", "roaring", *names]})
            theirs = Contender("CRoaring", {method: [peer, method, *names] for method in methods})
            job = StoredJob(f"`{command}` {shape}", names)
            times = track.race([(job, ours), (job, theirs)])
            lead = times["CRoaring"].seconds / times["bitsieve"].seconds
            print_row(job.title, f"{size / 1e6:.0f} MB", *map(seconds, times.values()), f"{lead:.1f}x")


def race_filters(track: Track, scale: float) -> None:
    """Two filters never make the same mistakes, so each answer is checked against the exact one instead."""
    job = uniform("intersect", "text", scale)
    track.generate(job)
    keys, rows = job.inputs
    ours = [str(track.binary), "bloom"]
    piped = ["bash", "-c", 'exec "${@:2}" <"$1"', "-"]
    commands = {
        "build": [*ours, "build", "-n", str(job.rows), keys, "-o", "ours.bloom"],
        "peer build": [*piped, keys, "bloom", "create", "-p", "0.01", "-n", str(job.rows), "peer.bloom"],
        "sized build": [*ours, "build", keys, "-o", "sized.bloom"],
        "check": [*ours, "check", "ours.bloom", rows],
        "peer check": [*piped, rows, "bloom", "check", "peer.bloom"],
    }
    for name, command in commands.items():
        track.time(command, job.inputs)
        if name.endswith("check"):
            track.check_filtered(keys, rows, rate=0.01)
    runs = [[track.time(command, job.inputs) for command in commands.values()] for _ in range(track.runs)]
    print(*runs, sep="\n", file=sys.stderr)
    build, peer_build, sized, check, peer_check = (statistics.median(times) for times in zip(*runs, strict=True))
    print_head("Job", "bitsieve", "Debian's `bloom`", "Ratio")
    print_row("`bloom build -n` url", f"{build:.3g} s", f"{peer_build:.3g} s", f"{peer_build / build:.0f}x")
    print_row("`bloom check` url", f"{check:.3g} s", f"{peer_check:.3g} s", f"{peer_check / check:.0f}x")
    print_row("`bloom build` url, sizing itself", f"{sized:.3g} s", "", f"{sized / build:.1f} times the time of `-n`")


def measure_rates(track: Track, scale: float) -> None:
    chart = track.bin_dir.with_name("filter-rates.svg")
    subprocess.run([track.bin_dir / "bitsieve-rates", chart, str(scale)], check=True)


def measure_kernels(track: Track, _scale: float) -> None:
    flags = ["min_time=0.1", f"repetitions={max(track.runs, 2)}", "enable_random_interleaving=true", "format=json"]
    command = [str(track.bin_dir / "bitsieve-bench"), *(f"--benchmark_{flag}" for flag in flags)]
    results = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["benchmarks"]
    figures: dict[str, dict[str, str]] = defaultdict(dict)
    for result in sorted(results, key=lambda each: each["family_index"]):
        if result.get("aggregate_name") == "median":
            work, who = result["run_name"].split("/")
            per_key = result.get("per_key")
            figures[work][who] = f"{per_key * 1e9:.2f} ns" if per_key else f"{result['bytes'] / 1e9:.0f} GB/s"
            if "rate" in result:
                figures[work][who] += f" at {result['rate']:.2%}"
    back_ends = list(figures["find_ends"])
    print_head("Work", *back_ends, "Peer")
    for work, row in sorted(figures.items()):
        ours = [row.pop(name) for name in back_ends]
        print_row(f"`{work}`", *ours, "; ".join(f"{who} {figure}" for who, figure in row.items()))


PARTS: dict[str, Callable[[Track, float], None]] = {
    "jobs": race_jobs,
    "shapes": partial(race_shapes, columns=["u32", "u64"]),
    "text": race_text,
    "text-shapes": partial(race_shapes, columns=["text"]),
    "scaling": race_scaling,
    "memory": measure_extremes,
    "large": measure_large,
    "stored": race_stored,
    "filters": race_filters,
    "rates": measure_rates,
    "kernels": measure_kernels,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--scale", type=float, default=1, help="share of the full number of rows (default: 1)")
    parser.add_argument("--runs", type=int, default=5, help="timed runs after the warm-up (default: 5)")
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build directory; holds the workloads")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    if options.runs < 1 or options.scale < 0.0001:
        parser.error("--runs must be at least 1, and --scale at least 0.0001")

    with tempfile.TemporaryDirectory(prefix="race-", dir=options.build) as folder:
        track = Track(options.build.resolve() / "bin", Path(folder).resolve(), options.runs)
        version = subprocess.run([track.binary, "--version"], stdout=subprocess.PIPE, text=True, check=True).stdout
        print(f"{', '.join(version.splitlines())}, {THREADS} threads", flush=True)
        for part in options.parts or PARTS:
            PARTS[part](track, options.scale)
            track.clear()


if __name__ == "__main__":
    main()
