"""Timing, peak memory and tables, for every benchmark."""

import multiprocessing
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import psutil


def heading(*names: str) -> None:
    print()
    row(*names)
    print("|---" * len(names) + "|")


def row(*cells: Any) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def seconds(call: Callable[[], Any]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def side_by_side(*calls: Callable[[], Any], budget: float = 4.0) -> Any:
    """The median seconds of each call, taking turns for `budget` seconds; slow calls get more."""
    rounds: list[list[float]] = []
    while np.sum(rounds) < (budget if len(rounds) >= 3 else 6 * budget):
        rounds.append([seconds(call) for call in calls])
    return np.median(rounds, axis=0)


def milliseconds(duration: float) -> str:
    return f"{1e3 * duration:,.{int(duration < 0.01)}f}"


class Megabytes(NamedTuple):
    peak: float  # resident memory of the whole process
    rise: float  # the part of it that came after the imports and the data


def megabytes(call: Callable[[Any], Any], X: Any) -> Megabytes:
    """For `call(X)` in a fresh process that imports only what `call` needs, polled from outside."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    with TemporaryDirectory() as folder:
        np.save(path := Path(folder, "X.npy"), X)
        child = context.Process(target=_run, args=(theirs, call, path))
        child.start()
        theirs.close()
        ours.recv()
        process = psutil.Process(child.pid)
        before = peak = process.memory_info().rss
        ours.send("go")
        while not ours.poll(0.0002):
            peak = max(peak, process.memory_info().rss)
        ours.recv()
        child.join()
    return Megabytes(peak / 1e6, (peak - before) / 1e6)


def _run(pipe: Connection, call: Callable[[Any], Any], path: Path) -> None:
    X = np.load(path)
    pipe.send("ready")
    pipe.recv()
    call(X)
    pipe.send("done")
