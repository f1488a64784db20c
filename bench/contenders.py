"""The command lines with which each program does a job."""

import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jobs import CAP, COMMANDS, Job

THREADS = len(os.sched_getaffinity(0))
AVX2 = ["--isa", "avx2"]


@dataclass(frozen=True)
class Contender:
    """A program with the ways it has to do a job, by name. Each prints its answer to standard output."""

    name: str
    methods: dict[str, list[str]]
    runs_once: bool = False


def bitsieve(
    binary: Path, job: Job, threads: int = THREADS, name: str = "bitsieve", extra: Sequence[str] = ()
) -> Contender:
    options = ["-t", "text" if job.column == "text" else "int", "-j", str(threads)]
    options += [] if "--temp-dir" in extra else ["--temp-dir", "."]
    return Contender(name, {"": [str(binary), *COMMANDS[job.task], *options, *job.inputs, *extra]})


def runs_avx2(binary: Path) -> bool:
    return subprocess.run([binary, *AVX2, "--version"], capture_output=True, check=False).returncode == 0


def back_end_options(binary: Path) -> list[list[str]]:
    """For the default, and for AVX2 where that runs."""
    return [[], AVX2] if runs_avx2(binary) else [[]]


def with_each_back_end(binary: Path, job: Job, others: list[Contender]) -> list[Contender]:
    """Adds the default, and AVX2 where that runs. Each follows a peer, as our own run leaves its memory warm."""
    on_avx2 = [bitsieve(binary, job, name="On AVX2", extra=AVX2)] if runs_avx2(binary) else []
    return [bitsieve(binary, job), others[0], *on_avx2, *others[1:]]


def duckdb_queries(job: Job) -> dict[str, str]:
    column = {"u32": "UINTEGER", "u64": "UBIGINT", "text": "VARCHAR"}[job.column]
    options = f"header=false, auto_detect=false, quote='', columns={{'k': '{column}'}}"
    a, b = (f"read_csv('{name}', {options})" for name in (job.inputs[0], job.inputs[-1]))
    table = f"read_csv('{job.inputs[0]}', header=true, all_varchar=true, quote='\"', escape='\"')"
    numbered = f"(select k, row_number() over () as n from {a})"
    return {
        "intersect": {
            "intersect": f"from {a} intersect from {b}",
            "semi join": f"select distinct k from {a} where k in (from {b})",
        },
        "once": {"group by": f"select k from {a} group by k having count(*) = 1"},
        "dedup": {"group by": f"select k from {numbered} group by k order by min(n)"},
        "drop": {
            "anti join": f"select t.* from {table} t anti join {b} l on t.email = l.k",
            "not in": f"select * from {table} where email not in (select k from {b})",
        },
        "top": {"group by": f"select count(*) as n, k from {a} group by k order by n desc limit 10"},
    }[job.task]


def duckdb(job: Job) -> Contender:
    settings = f"set threads = {THREADS}; set preserve_insertion_order = {job.task == 'dedup'}"
    program = str(Path(sys.executable).with_name("duckdb"))
    form = "header true" if job.task == "drop" else "header false, delimiter '\t'"
    copy = f"to '/dev/stdout' (format csv, {form}, use_tmp_file false)"
    queries = duckdb_queries(job).items()
    return Contender("DuckDB", {name: [program, "-c", f"{settings}; copy ({sql}) {copy}"] for name, sql in queries})


def script(name: str, job: Job, methods: list[str]) -> Contender:
    start = [sys.executable, str(Path(__file__).with_name("peer.py")), job.task]
    return Contender(name, {each: [*start, f"{name.lower()}-{each}", job.column, *job.inputs] for each in methods})


def gnu_sort(job: Job) -> Contender:
    sort = f"sort --parallel={THREADS} -S {CAP if job.task == 'capped' else '30%'} -T ."
    pipeline = {
        "intersect": f'comm -12 <({sort} -u "$1") <({sort} -u "$2")',
        "once": f'{sort} "$1" | uniq -u',
        "capped": f'{sort} -u "$1"',
    }[job.task]
    command = ["env", "LC_ALL=C", "bash", "-c", pipeline, "-", *job.inputs]
    return Contender("GNU sort", {"": command}, runs_once=job.task != "capped")


def peers(job: Job) -> list[Contender]:
    if job.column == "text":
        # For the joins, `is_in` takes minutes on these keys.
        expression = ["expression"] if job.task in ("dedup", "top") else []
        return [script("Polars", job, ["hash", "eager", *expression]), duckdb(job)]
    return [script("Polars", job, ["hash", "sort"]), duckdb(job), script("NumPy", job, ["sort"])]
