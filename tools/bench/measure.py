"""Timing, peak memory and tables, for every benchmark."""

import multiprocessing
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import psutil
from threadpoolctl import threadpool_limits


def heading(*names: str) -> None:
    print()
    row(*names)
    print("|---" * len(names) + "|")


def row(*cells: Any) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def seconds(call: Callable[[], Any], clock: Callable[[], float] = time.perf_counter) -> float:
    start = clock()
    call()
    return clock() - start


def side_by_side(*calls: Callable[[], Any], budget: float = 1.5) -> Any:
    """The median CPU seconds of each call on one thread, taking turns for `budget` seconds.

    There are at least three rounds, unless they pass twice the budget.
    """
    rounds: list[list[float]] = []
    with threadpool_limits(1):
        while np.sum(rounds) < (budget if len(rounds) >= 3 else 2 * budget):
            rounds.append([seconds(call, time.process_time) for call in calls])
    return np.median(rounds, axis=0)


def milliseconds(duration: float) -> str:
    return f"{1e3 * duration:,.{int(duration < 0.01)}f}"


def cost(call: Callable[[Any], Any], X: Any) -> tuple[float, float]:
    """CPU seconds on one thread, and the rise in resident MB, for `call(X)` in a fresh process."""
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
        while not ours.poll(0.002):
            peak = max(peak, process.memory_info().rss)
        duration = ours.recv()
        child.join()
    return duration, (peak - before) / 1e6


def _run(pipe: Connection, call: Callable[[Any], Any], path: Path) -> None:
    X = np.load(path)
    pipe.send("ready")
    pipe.recv()
    with threadpool_limits(1):
        pipe.send(seconds(lambda: call(X), time.process_time))
