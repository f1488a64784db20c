"""The jobs that are raced, and the files that they read."""

from dataclasses import dataclass
from typing import Literal

Task = Literal["intersect", "once", "dedup", "capped", "drop", "top"]
Column = Literal["u32", "u64", "text"]

CAP = "256M"
ROWS: dict[Column, int] = {"u32": 100_000_000, "u64": 50_000_000, "text": 20_000_000}
COMMANDS: dict[Task, list[str]] = {
    "intersect": ["intersect"],
    "once": ["occurs", "once"],
    "dedup": ["dedup"],
    "capped": ["dedup", "--memory", CAP],
    "drop": ["drop", "--left-field", "email"],
    "top": ["count", "--top", "10"],
}


@dataclass(frozen=True)
class Workload:
    """The generator's arguments for one file."""

    shape: str
    rows: int
    part: int = 0

    @property
    def name(self) -> str:
        return f"{self.shape}-{self.rows}-{self.part}.txt"


@dataclass(frozen=True)
class Job:
    task: Task
    shape: str
    column: Column
    rows: int

    @property
    def workloads(self) -> list[Workload]:
        first = Workload(self.shape, self.rows)
        if self.task == "drop":
            return [first, Workload("emails", self.rows // 10, 1)]
        return [first, Workload(self.shape, self.rows, 1)] if self.task == "intersect" else [first]

    @property
    def inputs(self) -> list[str]:
        return [workload.name for workload in self.workloads]

    @property
    def title(self) -> str:
        return f"`{' '.join(COMMANDS[self.task])}` {self.shape}"


@dataclass(frozen=True)
class StoredJob:
    """Its files are made beforehand."""

    title: str
    inputs: list[str]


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
