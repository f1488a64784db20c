"""Runs one job as a user of Polars or NumPy would, and prints its answer.

usage: peer.py TASK METHOD COLUMN FILE [FILE]
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

KEY = pl.col("key")


def scan(path: str, column: str) -> pl.LazyFrame:
    schema = {"key": {"u32": pl.UInt32, "u64": pl.UInt64, "text": pl.String}[column]}
    return pl.scan_csv(path, has_header=False, quote_char=None, schema=schema)


def polars_hash(task: str, inputs: list[pl.LazyFrame]) -> pl.LazyFrame:
    if task == "intersect":
        return inputs[0].join(inputs[1], on="key", how="semi").unique()
    if task == "drop":
        return inputs[0].join(inputs[1], left_on="email", right_on="key", how="anti")
    if task == "dedup":
        return inputs[0].unique(maintain_order=True, keep="first")
    counts = inputs[0].group_by("key").len()
    if task == "top":
        return counts.top_k(10, by="len").select("len", "key")
    return counts.filter(pl.col("len") == 1).select("key")


def polars_eager(task: str, inputs: list[pl.LazyFrame]) -> pl.LazyFrame:
    return polars_hash(task, inputs).collect(engine="in-memory").lazy()


def polars_expression(task: str, inputs: list[pl.LazyFrame]) -> pl.LazyFrame:
    if task == "dedup":
        return inputs[0].filter(KEY.is_first_distinct())
    return inputs[0].select(KEY.value_counts()).unnest("key").top_k(10, by="count").select("count", "key")


def polars_sort(task: str, inputs: list[pl.LazyFrame]) -> pl.LazyFrame:
    firsts = KEY.ne_missing(KEY.shift(1))
    ordered = [keys.select(KEY.sort()) for keys in inputs]
    if task == "intersect":
        return ordered[0].filter(firsts).merge_sorted(ordered[1].filter(firsts), "key").filter(~firsts)
    return ordered[0].filter(firsts & KEY.ne_missing(KEY.shift(-1)))


def numpy_sort(task: str, inputs: list[pl.LazyFrame]) -> pl.LazyFrame:
    def changes(keys: NDArray[Any]) -> NDArray[np.bool_]:
        return np.concatenate(([True], keys[1:] != keys[:-1], [True]))

    ordered = [np.sort(keys.collect()["key"].to_numpy()) for keys in inputs]
    if task == "intersect":
        both = np.concatenate([keys[changes(keys)[:-1]] for keys in ordered])
        both.sort()
        return pl.LazyFrame({"key": both[~changes(both)[:-1]]})
    edges = changes(ordered[0])
    return pl.LazyFrame({"key": ordered[0][edges[:-1] & edges[1:]]})


METHODS: dict[str, Callable[[str, list[pl.LazyFrame]], pl.LazyFrame]] = {
    "polars-hash": polars_hash,
    "polars-eager": polars_eager,
    "polars-expression": polars_expression,
    "polars-sort": polars_sort,
    "numpy-sort": numpy_sort,
}


def main(task: str, method: str, column: str, *paths: str) -> None:
    inputs = [scan(path, column) for path in paths]
    if task == "drop":
        inputs[0] = pl.scan_csv(paths[0], infer_schema=False)
    answer = METHODS[method](task, inputs)
    answer.sink_csv("/dev/stdout", include_header=task == "drop", separator="\t" if task == "top" else ",")


if __name__ == "__main__":
    main(*sys.argv[1:])
