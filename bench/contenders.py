"""The command lines with which each program does a job."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

THREADS = len(os.sched_getaffinity(0))


@dataclass(frozen=True)
class Job:
    """Two files of a shape are intersected; of one, the keys that occur once are wanted."""

    shape: str
    bits: int
    rows: int
    files: int = 2

    @property
    def inputs(self) -> list[str]:
        return [f"{self.shape}-{self.rows}-{part}.txt" for part in range(self.files)]

    @property
    def command(self) -> list[str]:
        return ["intersect"] if self.files == 2 else ["occurs", "once"]

    @property
    def title(self) -> str:
        return f"`{' '.join(self.command)}` {self.shape}"


@dataclass(frozen=True)
class Contender:
    """A program with the ways it has to do a job, by name. Each prints its keys to standard output."""

    name: str
    methods: dict[str, list[str]]
    runs_once: bool = False


def bitsieve(binary: Path, job: Job, threads: int = THREADS, name: str = "bitsieve") -> Contender:
    return Contender(name, {"": [str(binary), *job.command, "-t", "int", "-j", str(threads), *job.inputs]})


def duckdb(job: Job) -> Contender:
    column = "UINTEGER" if job.bits == 32 else "UBIGINT"
    a, *b = (f"read_csv('{name}', header=false, auto_detect=false, columns={{'k': '{column}'}})" for name in job.inputs)
    queries = {"group by": f"select k from {a} group by k having count(*) = 1"}
    if b:
        queries = {
            "intersect": f"from {a} intersect from {b[0]}",
            "semi join": f"select distinct k from {a} where k in (from {b[0]})",
        }
    settings = f"set threads = {THREADS}; set preserve_insertion_order = false"
    program = str(Path(sys.executable).with_name("duckdb"))
    copy = "to '/dev/stdout' (format csv, header false, use_tmp_file false)"
    return Contender(
        "DuckDB", {name: [program, "-c", f"{settings}; copy ({sql}) {copy}"] for name, sql in queries.items()}
    )


def script(name: str, job: Job, methods: list[str]) -> Contender:
    start = [sys.executable, str(Path(__file__).with_name("peer.py"))]
    return Contender(name, {each: [*start, f"{name.lower()}-{each}", str(job.bits), *job.inputs] for each in methods})


def gnu_sort(job: Job) -> Contender:
    sort = f"sort --parallel={THREADS} -S 30% -T ."
    pipeline = f'comm -12 <({sort} -u "$1") <({sort} -u "$2")' if job.files == 2 else f'{sort} "$1" | uniq -u'
    return Contender("GNU sort", {"": ["env", "LC_ALL=C", "bash", "-c", pipeline, "-", *job.inputs]}, runs_once=True)


def peers(job: Job) -> list[Contender]:
    return [script("Polars", job, ["hash", "sort"]), duckdb(job), script("NumPy", job, ["sort"])]
