"""Runs contenders side by side, times them, and checks that their answers are equal."""

import hashlib
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from chart import Lead
from contenders import Contender
from jobs import Job, StoredJob


@dataclass(frozen=True)
class Timing:
    seconds: float
    method: str


@dataclass(frozen=True)
class Track:
    bin_dir: Path
    folder: Path
    runs: int
    leads: list[Lead] = field(default_factory=list)

    @property
    def binary(self) -> Path:
        return self.bin_dir / "bitsieve"

    @property
    def answer(self) -> Path:
        return self.folder / "answer.txt"

    def generator(self, shape: str, rows: int, part: int = 0) -> list[str]:
        return [str(self.bin_dir / "bitsieve-generate"), shape, str(rows), str(part)]

    def generate(self, job: Job | StoredJob) -> None:
        for each in job.workloads if isinstance(job, Job) else []:
            if not (self.folder / each.name).exists():
                with (self.folder / each.name).open("wb") as file:
                    subprocess.run(self.generator(each.shape, each.rows, each.part), stdout=file, check=True)
        os.sync()

    def time(self, command: list[str], inputs: list[str]) -> float:
        """One run, with its inputs in the page cache and no earlier answer waiting for the disk."""
        self.answer.unlink(missing_ok=True)
        subprocess.run(["cat", *inputs], cwd=self.folder, stdout=subprocess.DEVNULL, check=True)
        with self.answer.open("wb") as answer:
            start = time.perf_counter()
            subprocess.run(command, cwd=self.folder, stdout=answer, check=True)
            return time.perf_counter() - start

    def fingerprint(self, job: Job | StoredJob) -> str:
        """Of the last answer. Only `dedup` is held to an order, and keys that tie for a count may differ."""
        if isinstance(job, StoredJob):
            return hashlib.sha256(self.answer.read_bytes()).hexdigest()[:16]
        separator = "\t" if job.task == "top" else ","
        rows = pl.read_csv(self.answer, has_header=False, separator=separator, infer_schema=False)
        hashes = (rows[:, :1] if job.task == "top" else rows).hash_rows()
        ordered = hashes if job.task == "dedup" else hashes.sort()
        return f"{len(rows)} lines, {hashlib.sha256(ordered.to_numpy().tobytes()).hexdigest()[:16]}"

    def clear(self) -> None:
        """Makes room on the disk."""
        for file in self.folder.iterdir():
            file.unlink()

    def check_filtered(self, keys: str, rows: str, rate: float) -> None:
        """The last answer must have every row that is among the keys, and few enough of the others."""

        def hashes(path: Path) -> pl.Series:
            return pl.read_csv(path, has_header=False, schema={"key": pl.String})["key"].hash()

        known, asked, passed = (hashes(path) for path in (self.folder / keys, self.folder / rows, self.answer))
        present = int(asked.is_in(known.implode()).sum())
        found = int(passed.is_in(known.implode()).sum())
        real_rate = (len(passed) - found) / (len(asked) - present)
        print(f"found {found} of {present} rows, and {real_rate:.2%} of the others", file=sys.stderr)
        if found != present or real_rate > 1.2 * rate:
            sys.exit("the filter broke its promise")

    def race(self, entries: Sequence[tuple[Job | StoredJob, Contender]]) -> dict[str, Timing]:
        """A warm-up checks each method's answer and picks each contender's fastest; then they take turns."""
        answers: dict[str, str] = {}
        warm_ups: dict[str, Timing] = {}
        for job, contender in entries:
            self.generate(job)
            tried = []
            for method, command in contender.methods.items():
                tried.append(Timing(self.time(command, job.inputs), method))
                answer = self.fingerprint(job)
                print(f"{job.title}: {contender.name} {method} {tried[-1].seconds:.2f} s, {answer}", file=sys.stderr)
                if answers.setdefault(job.inputs[0], answer) != answer:
                    sys.exit(f"{job.title}: {contender.name} gave {answer}, not {answers[job.inputs[0]]}")
            warm_ups[contender.name] = min(tried, key=lambda timing: timing.seconds)

        times: dict[str, list[float]] = {name: [] for name in warm_ups}
        for _ in range(self.runs):
            for job, contender in entries:
                if not contender.runs_once:
                    command = contender.methods[warm_ups[contender.name].method]
                    times[contender.name].append(self.time(command, job.inputs))
        for name, seconds in times.items():
            print(f"  {name}:", *(f"{each:.3f}" for each in seconds), file=sys.stderr)
        return {
            name: Timing(statistics.median(times[name] or [first.seconds]), first.method)
            for name, first in warm_ups.items()
        }
