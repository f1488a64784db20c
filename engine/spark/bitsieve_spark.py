#!/usr/bin/env python3
"""Runs one of bitsieve's key commands, or `bloom build`, on Apache Spark.

Every other argument is bitsieve's own; see `bitsieve COMMAND --help`.
"""

# One file, so that Spark sends its functions to the executors by itself. They handle blocks, never keys.

import argparse
import json
import logging
import os
import re
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from operator import itemgetter
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyspark import SparkContext

Json = dict[str, Any]
Block = tuple[tuple[int, int, int], bytes]  # By partition, share and place in the share.

FRAME = "<II"  # A block's partition, and the size of its rest.
FRAME_BYTES = struct.calcsize(FRAME)
MIB = 1 << 20
DEFAULT_TASK_MEMORY = 1024 * MIB
FAILURE_MARK = "bitsieve-failure:"


class JobError(Exception):
    """In hexadecimal as text, in which form its message comes whole through Spark's own."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(FAILURE_MARK + message.encode(errors="backslashreplace").hex())
        self.message = message
        self.status = status


@dataclass
class Running:
    blocks_in: IO[bytes]
    blocks_out: IO[bytes]
    stats: Json


@dataclass(frozen=True)
class Engine:
    """The native command, with the user's arguments."""

    program: str
    version: str
    arguments: list[str]
    folder: str
    threads: int = 1

    def locate(self) -> str:
        host = os.uname().nodename
        program = shutil.which(self.program) or shutil.which("bitsieve")
        if program is None:
            raise JobError(f"bitsieve-spark: {host} has no bitsieve at {self.program!r} or on its PATH; install it")
        if (version := version_of(program)) != self.version:
            raise JobError(f"bitsieve-spark: {host} has {version!r}, and the driver {self.version!r}; use one version")
        return program

    @contextmanager
    def step(self, task: Json, output: Path, stats_file: Path | None = None) -> Iterator[Running]:
        """Its statistics are there once it has ended well. The survey has none, and only checks `stats_file`."""
        task = {**task, "memory": DEFAULT_TASK_MEMORY, "threads": self.threads}
        with tempfile.TemporaryFile() as errors, tempfile.TemporaryFile() as stats:
            stats_name = str(stats_file or f"/dev/fd/{stats.fileno()}")
            own = ["--task", json.dumps(task), "--output", str(output), "--stats", stats_name]
            child = subprocess.Popen(
                [self.locate(), *own, *self.arguments],
                cwd=self.folder if Path(self.folder).is_dir() else None,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                pass_fds=[stats.fileno()],
            )
            assert child.stdin and child.stdout
            running = Running(child.stdin, child.stdout, {})
            with suppress(BrokenPipeError), child:  # If it stops reading, its status says why.
                try:
                    yield running
                except BaseException:
                    child.kill()
                    raise
            if child.wait() != 0:
                errors.seek(0)
                message = errors.read().decode(errors="replace").strip()
                raise JobError(message or f"bitsieve ended with status {child.returncode}", max(child.returncode, 1))
            stats.seek(0)
            running.stats = json.loads(stats.read() or "{}")


def version_of(program: str) -> str:
    printed = subprocess.run([program, "--version"], stdin=subprocess.DEVNULL, capture_output=True, check=False)
    return (printed.stdout or printed.stderr).decode(errors="replace").partition("\n")[0]


def cut_shares(survey: Json, share_bytes: int) -> list[Json]:
    shares: list[Json] = []
    for index, each in enumerate(survey["inputs"]):
        count = max(1, -(-each["bytes"] // share_bytes)) if each["divisible"] else 1
        if len(shares) + count > survey["max_shares"]:
            raise JobError("bitsieve-spark: the job has too many shares; raise --share-bytes", 2)
        cuts = [each["bytes"] * number // count for number in range(count)] + [2**64 - 1]
        for number in range(count):
            span = {"begin": cuts[number], "end": cuts[number + 1]}
            shares.append({"number": len(shares), "input": index, "stamp": each["stamp"], **span})
    return shares


def shuffle_and_reduce(
    spark: "SparkContext", engine: Engine, shares: list[Json], parts: list[Path]
) -> tuple[dict[int, Json], list[Json]]:
    """Gives the statistics of each share and of each part."""
    from pyspark import AccumulatorParam

    class ByShare(AccumulatorParam[dict[int, Json]]):
        """A share that is mapped twice still counts once."""

        def zero(self, _value: dict[int, Json]) -> dict[int, Json]:
            return {}

        def addInPlace(self, known: dict[int, Json], more: dict[int, Json]) -> dict[int, Json]:
            known.update(more)
            return known

    nothing: dict[int, Json] = {}
    mapped = spark.accumulator(nothing, ByShare())

    def map_share(share: Json) -> Iterator[Block]:
        sent = 0
        with engine.step({"step": "map", "partitions": len(parts), **share}, parts[0]) as step:
            while len(frame := step.blocks_out.read(FRAME_BYTES)) == FRAME_BYTES:
                partition, size = struct.unpack(FRAME, frame)
                yield (partition, share["number"], sent), frame + step.blocks_out.read(size)
                sent += FRAME_BYTES + size
        mapped.add({share["number"]: {**step.stats["inputs"][0], "share": share["number"], "bytes_shuffled": sent}})

    # A part appears whole or not at all, and any attempt at it has the same keys.
    def reduce_partition(partition: int, blocks: Iterable[Block]) -> Iterator[Json]:
        with engine.step({"step": "reduce"}, parts[partition]) as step:
            step.blocks_in.writelines(block for _, block in blocks)
            step.blocks_in.write(bytes(FRAME_BYTES))
        yield step.stats

    blocks = spark.parallelize(shares, len(shares)).flatMap(map_share)
    in_order = blocks.repartitionAndSortWithinPartitions(len(parts), itemgetter(0))  # type: ignore[call-overload]
    reduced: list[Json] = in_order.mapPartitionsWithIndex(reduce_partition).collect()
    return mapped.value, reduced


def merge_parts(spark: "SparkContext", engine: Engine, parts: list[Path], keys: int, output: Path) -> Json:
    def merge(task: Json) -> Json:
        with engine.step(task, output) as step:
            pass
        return step.stats

    task = {
        "step": "merge",
        "folder": os.path.relpath(parts[0].parent, output.parent),
        "parts": len(parts),
        "keys": keys,
    }
    return spark.parallelize([task], 1).map(merge).collect()[0]


def describe_skipped(engine: Engine, first_share: Json, rows: int, output: Path) -> str:
    """Only an error has its line worked out, so the share is read again as far as one."""
    said = f"bitsieve: skipped {rows:,} invalid row{'' if rows == 1 else 's'}"
    try:
        with engine.step({"step": "map", "partitions": 1, "strict": True, **first_share}, output):
            pass
    except JobError as error:
        said += ", the first at " + error.message.removeprefix("bitsieve: ").rpartition("; ")[0]
    return said


def add_up(records: Iterable[Json], names: Iterable[str]) -> dict[str, int]:
    listed = list(records)
    return {name: sum(record[name] for record in listed) for name in names if name in listed[0]}


def run_job(
    spark: "SparkContext", engine: Engine, survey: Json, options: argparse.Namespace, staging: Path, answer: Path
) -> Json:
    """Leaves part-* in `staging`, or the one merged answer in `answer`, and gives the job's statistics."""
    total, slots = sum(each["bytes"] for each in survey["inputs"]), spark.defaultParallelism
    shares = cut_shares(survey, options.share_bytes or min(max(total // (2 * slots), 16 * MIB), 1024 * MIB))
    usual = max(slots, total // (256 * MIB))
    if survey["filter_bytes"]:  # Each part has the size of the whole, and together they should not outweigh the input.
        usual = min(usual, max(1, total // survey["filter_bytes"]))
    suffix = "" if survey["format"] == "text" else "." + survey["format"]
    merges = survey["needs_merge"] or survey["count_only"]
    numbers = range(options.partitions or min(usual, survey["max_partitions"]))
    parts = [staging / (str(number) if merges else f"part-{number:05}{suffix}") for number in numbers]

    mapped, reduced = shuffle_and_reduce(spark, engine, shares, parts)
    totals = add_up(reduced, ["results", "left_only", "right_only", "in_both"])
    if survey["needs_merge"]:
        totals["results"] = merge_parts(spark, engine, parts, totals["results"], answer)["results"]
    elif survey["count_only"]:
        totals["results"] = min(totals["results"], survey["top"])
        lines = "<\t{left_only}\n>\t{right_only}\n=\t{in_both}\n" if "in_both" in totals else "{results}\n"
        answer.write_text(lines.format(**totals))

    by_input: list[list[Json]] = [[] for _ in survey["inputs"]]
    for share in shares:
        by_input[share["input"]].append(mapped[share["number"]])
    rows = ["rows_read", "rows_skipped", "rows_without_key"]
    inputs = [{"name": each["name"], **add_up(its, rows)} for each, its in zip(survey["inputs"], by_input, strict=True)]
    for each, its in zip(inputs, by_input, strict=True):
        if each["rows_skipped"]:
            first = next(share for share in its if share["rows_skipped"])
            print(describe_skipped(engine, shares[first["share"]], each["rows_skipped"], answer), file=sys.stderr)
    sizes = {"shares": len(shares), "partitions": len(parts), **add_up(mapped.values(), ["bytes_shuffled"])}
    return {"inputs": inputs, **totals, **sizes}


@contextmanager
def spark_context(options: argparse.Namespace, given: "SparkContext | None") -> Iterator["SparkContext"]:
    try:
        from py4j.protocol import Py4JError
        from pyspark import SparkConf, SparkContext
    except ImportError as error:
        raise JobError(f"bitsieve-spark: {error}; install pyspark, or start this through spark-submit") from None

    settings = SparkConf().setAll(options.conf).setIfMissing("spark.app.name", "bitsieve")
    settings.setIfMissing("spark.ui.showConsoleProgress", str(sys.stderr.isatty()))
    if options.master:
        settings.setMaster(options.master)
    spark = given
    try:
        if spark is None:
            spark = SparkContext(conf=settings)
            exit_on_signals()  # Spark has set a handler of its own.
            if not spark.getConf().contains("spark.log.level"):
                spark.setLogLevel("FATAL")  # Else each attempt at a bad row prints pages of stack.
        yield spark
    except (Py4JError, RuntimeError) as error:
        if isinstance(error.__context__, SystemExit):  # Spark's own clean-up failed, after a signal.
            raise error.__context__ from None
        if ours := re.search(FAILURE_MARK + "((?:[0-9a-f]{2})+)", str(error)):
            raise JobError(bytes.fromhex(ours[1]).decode()) from None
        raise JobError(f"bitsieve-spark: Spark failed: {error}") from None
    finally:
        if spark and not given:
            with suppress(Py4JError, OSError):  # A signal may have ended it already.
                spark.stop()


def exit_on_signals() -> None:
    """Through the clean-up."""

    def leave(number: int, _frame: object) -> None:
        logging.disable()  # Py4J would report that Java, which may have got the signal too, is gone.
        sys.exit(128 + number)

    signal.signal(signal.SIGINT, leave)
    signal.signal(signal.SIGTERM, leave)
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # As it is under nohup.
        signal.signal(signal.SIGHUP, leave)


@contextmanager
def staged(output: Path, one_file: bool) -> Iterator[Path]:
    """A folder for this run alone, so that no task left over from another can add to the result."""
    staging = (output.parent if one_file else output) / f"_temporary-{uuid.uuid4().hex}"
    is_new = not one_file and not output.exists()
    if output.is_dir() if one_file else not is_new and (not output.is_dir() or any(output.iterdir())):
        remedy = "remove it if a killed job left it, or name a new or empty directory"
        raise JobError(f"bitsieve-spark: {str(output)!r} is in the way; {remedy}", 2)
    if not output.parent.is_dir():
        raise JobError(f"bitsieve-spark: there is no directory {str(output.parent)!r}; make it first")
    if is_new:
        output.mkdir()
    try:
        staging.mkdir()
        shutil.copymode(output.parent if one_file or is_new else output, staging)  # The executors may be another user.
        yield staging
        for part in staging.glob("part-*"):
            part.rename(output / part.name)
        if not one_file:
            (output / "_SUCCESS").touch()
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        if is_new and not any(output.iterdir()):
            output.rmdir()


def find_program(named: str | None) -> str:
    beside = Path(__file__).absolute().with_name("bitsieve")
    program = shutil.which(named or (beside if beside.exists() else "bitsieve"))
    if program is None or not version_of(program).startswith("bitsieve "):
        raise JobError(f"bitsieve-spark: {named or 'bitsieve'!r} is not found, or is another program")
    return program


def run(options: argparse.Namespace, arguments: list[str], given: "SparkContext | None") -> Json:
    start = time.monotonic()
    program = find_program(options.bitsieve)
    engine = Engine(str(Path(program).absolute()), version_of(program), arguments, str(Path.cwd()))
    output: Path = options.output.absolute()
    with engine.step({"step": "survey"}, output, options.stats) as step:
        report = step.blocks_out.read()
    survey = json.loads(report)
    if (options.partitions or 1) > survey["max_partitions"]:
        raise JobError(f"bitsieve-spark: --partitions is at most {survey['max_partitions']}", 2)

    one_file = survey["filter_bytes"] > 0 and output.suffix == ".bloom"
    with staged(output, one_file) as staging, spark_context(options, given) as spark:
        engine = replace(engine, threads=int(spark.getConf().get("spark.task.cpus", "1")))
        stats = run_job(spark, engine, survey, options, staging, output if one_file else staging / "part-00000")
    return {**stats, "seconds": time.monotonic() - start}


def positive(text: str) -> int:
    if not (parts := re.fullmatch(r"0*([1-9][0-9]*)(?:([KMG])(?:I?B)?)?", text.upper())):
        raise argparse.ArgumentTypeError("needs a whole number from 1, perhaps with K, M or G")
    return int(parts[1]) << 10 * " KMG".index(parts[2] or " ")


def local_path(text: str) -> Path:
    if re.match(r"\w+://", text) or text in ("", "-"):
        raise argparse.ArgumentTypeError("needs a path that every machine has mounted, not a URL or a stream")
    return Path(text)


def setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("needs the form NAME=VALUE")
    return name, value


def main(words: list[str], spark: "SparkContext | None" = None) -> int:
    """Starts and stops a Spark context, unless it is given one."""
    usage = "%(prog)s [--master URL] COMMAND INPUTS... -o DIR"
    parser = argparse.ArgumentParser("bitsieve-spark", usage, __doc__, allow_abbrev=False)
    add = parser.add_argument
    add(
        "-o",
        "--output",
        type=local_path,
        metavar="DIR",
        help="for part-* and _SUCCESS; or a filter's F.bloom",
    )
    add("--master", metavar="URL", help="default: Spark's own setting, else this machine")
    add("--conf", type=setting, action="append", default=[], metavar="NAME=VALUE", help="a setting of Spark's")
    add("--partitions", type=positive, metavar="N", help="reduce tasks (default: one for 256 MiB of input)")
    add("--share-bytes", type=positive, metavar="SIZE", help="the most that a map task reads of a file that can be cut")
    add("--stats", type=Path, metavar="FILE", help="write the job's figures to FILE as JSON")
    add("--bitsieve", metavar="PATH", help="the command (default: beside this one, else on the PATH)")
    add("--version", action="store_true", help="print the version of that command")
    own = words.index("--") if "--" in words else len(words)
    options, arguments = parser.parse_known_args(words[:own])
    if not (options.output or options.version):
        parser.error("name the output with -o")
    try:
        if options.version:
            print(version_of(find_program(options.bitsieve)))
            return 0
        figures = json.dumps(run(options, arguments + words[own:], spark), indent=2)
        if options.stats == Path("-"):
            print(figures)
        elif options.stats:
            options.stats.write_text(figures + "\n")
    except JobError as error:
        print(error.message, file=sys.stderr)
        return error.status
    except OSError as error:
        print(f"bitsieve-spark: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    exit_on_signals()
    sys.exit(main(sys.argv[1:]))
