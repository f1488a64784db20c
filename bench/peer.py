"""Runs one job as a user of Polars or NumPy would, and prints its keys in any order.

usage: peer.py METHOD BITS FILE [FILE]    Two files are intersected; of one, the keys seen once are printed.
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

KEY = pl.col("key")


def scan(path: str, bits: int) -> pl.LazyFrame:
    return pl.scan_csv(path, has_header=False, schema={"key": pl.UInt32 if bits == 32 else pl.UInt64})


def polars_hash(inputs: list[pl.LazyFrame]) -> pl.LazyFrame:
    if len(inputs) == 2:
        return inputs[0].join(inputs[1], on="key", how="semi").unique()
    return inputs[0].group_by("key").len().filter(pl.col("len") == 1).select("key")


def polars_sort(inputs: list[pl.LazyFrame]) -> pl.LazyFrame:
    firsts = KEY.ne_missing(KEY.shift(1))
    ordered = [keys.select(KEY.sort()) for keys in inputs]
    if len(inputs) == 2:
        return ordered[0].filter(firsts).merge_sorted(ordered[1].filter(firsts), "key").filter(~firsts)
    return ordered[0].filter(firsts & KEY.ne_missing(KEY.shift(-1)))


def numpy_sort(inputs: list[pl.LazyFrame]) -> pl.LazyFrame:
    def changes(keys: NDArray[Any]) -> NDArray[np.bool_]:
        return np.concatenate(([True], keys[1:] != keys[:-1], [True]))

    ordered = [np.sort(keys.collect()["key"].to_numpy()) for keys in inputs]
    if len(inputs) == 2:
        both = np.concatenate([keys[changes(keys)[:-1]] for keys in ordered])
        both.sort()
        return pl.LazyFrame({"key": both[~changes(both)[:-1]]})
    edges = changes(ordered[0])
    return pl.LazyFrame({"key": ordered[0][edges[:-1] & edges[1:]]})


METHODS: dict[str, Callable[[list[pl.LazyFrame]], pl.LazyFrame]] = {
    "polars-hash": polars_hash,
    "polars-sort": polars_sort,
    "numpy-sort": numpy_sort,
}

if __name__ == "__main__":
    method, width, *paths = sys.argv[1:]
    METHODS[method]([scan(path, int(width)) for path in paths]).sink_csv("/dev/stdout", include_header=False)
