"""Races bitsieve against its peers and prints the tables of docs/benchmarks.md."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import contenders
from contenders import THREADS, Job
from track import Timing, Track

ROWS = {32: 100_000_000, 64: 50_000_000}
SHAPES = {32: ["dense", "sorted", "zipf32", "hot32"], 64: ["phone", "window", "stride", "zipf64", "hot64"]}


def uniform(bits: int, scale: float, files: int = 2) -> Job:
    return Job(f"u{bits}", bits, int(ROWS[bits] * scale), files)


def main_jobs(scale: float) -> list[Job]:
    return [uniform(32, scale), uniform(32, scale, files=1), uniform(64, scale)]


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_head(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def seconds(timing: Timing, name_method: bool = False) -> str:
    return f"{timing.seconds:.3g} s" + (f" ({timing.method})" if name_method else "")


def race_jobs(track: Track, scale: float) -> None:
    print_head("Job", "bitsieve", "Polars", "DuckDB", "NumPy", "GNU sort", "Lead over Polars and DuckDB")
    for job in main_jobs(scale):
        field = [contenders.bitsieve(track.binary, job), *contenders.peers(job), contenders.gnu_sort(job)]
        times = track.race([(job, contender) for contender in field])
        lead = min(times["Polars"].seconds, times["DuckDB"].seconds) / times["bitsieve"].seconds
        cells = [seconds(timing, name in ("Polars", "DuckDB")) for name, timing in times.items()]
        print_row(job.title, *cells, f"{lead:.1f}x")


def race_shapes(track: Track, scale: float) -> None:
    """At a fifth of the full size, which spares the peers most of an hour."""
    print_head("Shape", "bitsieve", "Against uniform keys", "Fastest peer", "Lead")
    for bits, shapes in SHAPES.items():
        plain = uniform(bits, scale / 5)
        for job in (Job(shape, bits, plain.rows) for shape in shapes):
            entries = [(job, each) for each in [*contenders.peers(job), contenders.bitsieve(track.binary, job)]]
            times = track.race([*entries, (plain, contenders.bitsieve(track.binary, plain, name="uniform"))])
            ours, baseline = times.pop("bitsieve"), times.pop("uniform")
            name, best = min(times.items(), key=lambda entry: entry[1].seconds)
            cost, lead = ours.seconds / baseline.seconds, best.seconds / ours.seconds
            print_row(job.shape, seconds(ours), f"{cost:.2f}", f"{name} {seconds(best)}", f"{lead:.1f}x")


def race_scaling(track: Track, scale: float) -> None:
    print_head("Job", "1 thread", "2 threads", "Gain", "A tenth of the rows", "Cost of ten times the rows")
    for job, tenth in zip(main_jobs(scale), main_jobs(scale / 10), strict=True):
        entries = [(job, 1, "one"), (job, 2, "two"), (tenth, 2, "tenth")]
        times = track.race([(each, contenders.bitsieve(track.binary, each, n, name)) for each, n, name in entries])
        one, two, small = times.values()
        gain, growth = one.seconds / two.seconds, two.seconds / small.seconds
        print_row(job.title, seconds(one), seconds(two), f"{gain:.2f}x", seconds(small), f"{growth:.1f}x")


def measure_extremes(track: Track, scale: float) -> None:
    print_head("Job", "Time", "Peak memory", "Spilled")

    def print_stats(title: str, time: str) -> None:
        # GNU time starts the job from a small process; the peak that a child of Python reports includes Python's.
        peak = int((track.folder / "peak").read_text()) / 1024
        spilled = json.loads((track.folder / "stats.json").read_text())["bytes_spilled"] / 2**20
        print_row(title, time, f"{peak:.0f} MiB", f"{spilled:.0f} MiB")

    def watched(command: list[str]) -> list[str]:
        return ["time", "-f%M", "-opeak", *command, "--stats", "stats.json"]

    ten = Job("u32", 32, 10)
    track.generate(ten)
    command = contenders.bitsieve(track.binary, ten).methods[""]
    median = statistics.median(track.time(command, ten.inputs) for _ in range(101))
    track.time(watched(command), ten.inputs)
    print_stats(f"{ten.title}, ten lines", f"{median * 1000:.1f} ms")

    for job in main_jobs(scale):
        track.generate(job)
        for cap in ([], ["--memory", "128M"]):
            command = watched([*contenders.bitsieve(track.binary, job).methods[""], "--temp-dir", ".", *cap])
            median = statistics.median(track.time(command, job.inputs) for _ in range(track.runs))
            print_stats(" ".join([job.title, *cap]), f"{median:.3g} s")

    rows = int(4_000_000_000 * scale)
    pipe = ["bash", "-o", "pipefail", "-c", '"$1" "$2" "$3" "$4" | "${@:5}"', "-", *track.generator("random32", rows)]
    time = track.time([*pipe, *watched([str(track.binary), "occurs", "once", "-t", "int", "-c"])], ten.inputs)
    print_stats(f"`occurs once -c`, {rows:,} random 32-bit values from a pipe", f"{time:.3g} s")


def race_filters(track: Track, scale: float) -> None:
    """Two filters never make the same mistakes, so each answer is checked against the exact one instead."""
    job = Job("url", 0, int(20_000_000 * scale))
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
    "shapes": race_shapes,
    "scaling": race_scaling,
    "memory": measure_extremes,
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


if __name__ == "__main__":
    main()
