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
from itertools import product
from pathlib import Path

import contenders
from chart import Lead, to_svg
from cluster import race_spark
from contenders import AVX2, THREADS, Contender
from jobs import Column, Job, StoredJob, main_jobs, text_jobs, uniform
from memory import measure_extremes, measure_large
from tables import print_head, print_row
from track import Timing, Track

SHAPES: dict[Column, list[str]] = {
    "u32": ["dense", "sorted", "zipf32", "hot32"],
    "u64": ["phone", "window", "stride", "zipf64", "hot64"],
    "text": ["zipfurl", "hoturl", "hex", "prefix", "sortedurl"],
}


def seconds(timing: Timing) -> str:
    return f"{timing.seconds:.3g} s" + (f" ({timing.method})" if timing.method else "")


def race_whole_jobs(track: Track, jobs: list[Job]) -> None:
    """The lead is over the faster of Polars and DuckDB, or under a cap over GNU sort."""
    names = ["bitsieve", "On AVX2", "Polars", "DuckDB", *(["NumPy"] if jobs[0].column != "text" else []), "GNU sort"]
    print_head("Job", *names, "Lead", "On AVX2")
    for job in jobs:
        field = contenders.peers(job) if job.task != "capped" else []
        if job.task in ("intersect", "once", "capped"):
            field.append(contenders.gnu_sort(job))
        times = track.race([(job, contender) for contender in contenders.with_each_back_end(track.binary, job, field)])
        peer = min(["GNU sort"] if job.task == "capped" else ["Polars", "DuckDB"], key=lambda name: times[name].seconds)
        leads = (f"{times[peer].seconds / times[name].seconds:.1f}x" if name in times else "" for name in names[:2])
        print_row(job.title, *(seconds(times[name]) if name in times else "" for name in names), *leads)
        track.leads.append(Lead(job.title, times["bitsieve"].seconds, peer, times[peer].seconds))


def race_jobs(track: Track, scale: float) -> None:
    race_whole_jobs(track, main_jobs(scale))


def race_text(track: Track, scale: float) -> None:
    race_whole_jobs(track, [*text_jobs(scale), uniform("capped", "text", scale)])


def race_shapes(track: Track, scale: float, columns: list[Column]) -> None:
    """At a fifth of the full size, which spares the peers most of an hour."""
    print_head("Shape", "bitsieve", "Against uniform keys", "On AVX2", "Fastest peer", "Lead", "On AVX2")
    back_ends = contenders.back_end_options(track.binary)
    for column in columns:
        plain = uniform("intersect", column, scale / 5)
        for job in (Job("intersect", shape, column, plain.rows) for shape in SHAPES[column]):
            ours_first = contenders.with_each_back_end(track.binary, job, contenders.peers(job))
            entries = [(job, each) for each in [*ours_first[1:], ours_first[0]]]
            for name, isa in zip(("uniform", "uniform on AVX2"), back_ends, strict=False):
                entries.append((plain, contenders.bitsieve(track.binary, plain, name=name, extra=isa)))
            times = track.race(entries)
            costs, leads = ["", ""], ["", ""]
            peer = min((each.name for each in contenders.peers(job)), key=lambda name: times[name].seconds)
            for i, (ours, baseline) in enumerate([("bitsieve", "uniform"), ("On AVX2", "uniform on AVX2")]):
                if ours in times:
                    costs[i] = f"{times[ours].seconds / times[baseline].seconds:.2f}"
                    leads[i] = f"{times[peer].seconds / times[ours].seconds:.1f}x"
            print_row(job.shape, seconds(times["bitsieve"]), *costs, f"{peer} {seconds(times[peer])}", *leads)


def race_scaling(track: Track, scale: float) -> None:
    print_head("Job", "1 thread", "2 threads", "Gain", "A tenth of the rows", "Cost of ten times the rows")
    for job, isa in product([*main_jobs(scale), *text_jobs(scale)[:2]], contenders.back_end_options(track.binary)):
        tenth = replace(job, rows=job.rows // 10)
        entries = [(job, 1, "one"), (job, 2, "two"), (tenth, 2, "tenth")]
        times = track.race([(each, contenders.bitsieve(track.binary, each, n, name, isa)) for each, n, name in entries])
        one, two, small = times.values()
        gain, growth = one.seconds / two.seconds, two.seconds / small.seconds
        title = " ".join([job.title, *isa])
        print_row(title, seconds(one), seconds(two), f"{gain:.2f}x", seconds(small), f"{growth:.1f}x")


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
    if contenders.runs_avx2(track.binary):
        commands |= {f"avx2 {name}": [*commands[name], *AVX2] for name in ("build", "sized build", "check")}
    for name, command in commands.items():
        track.time(command, job.inputs)
        if name.endswith("check"):
            track.check_filtered(keys, rows, rate=0.01)
    runs = [[track.time(command, job.inputs) for command in commands.values()] for _ in range(track.runs)]
    print(*runs, sep="\n", file=sys.stderr)
    times = dict(zip(commands, map(statistics.median, zip(*runs, strict=True)), strict=True))
    print_head("Job", "bitsieve", "Debian's `bloom`", "Lead", "On AVX2")
    for name, title in (("build", "`bloom build -n` url"), ("check", "`bloom check` url")):
        own, peer, narrow = times[name], times[f"peer {name}"], times.get(f"avx2 {name}")
        print_row(
            title, f"{own:.3g} s", f"{peer:.3g} s", f"{peer / own:.0f}x", f"{peer / narrow:.0f}x" if narrow else ""
        )
        track.leads.append(Lead(title, own, "bloom", peer))
    costs = (
        f"{times[f'{isa}sized build'] / times[f'{isa}build']:.1f} times `-n`" if f"{isa}build" in times else ""
        for isa in ("", "avx2 ")
    )
    print_row("`bloom build` url, sizing itself", f"{times['sized build']:.3g} s", "", *costs)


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
    "spark": race_spark,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all but spark)")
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
        for part in options.parts or [name for name in PARTS if name != "spark"]:
            PARTS[part](track, options.scale)
            track.clear()
        if track.leads:
            (options.build / "leads.svg").write_text(to_svg(track.leads))


if __name__ == "__main__":
    main()
