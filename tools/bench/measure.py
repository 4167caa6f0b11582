"""Timing, peak memory and tables, for every benchmark."""

import multiprocessing
import subprocess
import sys
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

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


def extra_megabytes(call: Callable[..., Any], X: Any, *arguments: Any) -> float:
    """How far `call(X, ...)` raises a fresh process's resident memory, polled from outside."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    with TemporaryDirectory() as folder:
        np.save(path := Path(folder, "X.npy"), X)
        child = context.Process(target=_run, args=(theirs, call, path, arguments))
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
    return (peak - before) / 1e6


def megabytes_on_import(module: str) -> float:
    """A fresh process's resident memory once it has imported `module`."""
    script = f"import {module}, psutil; print(psutil.Process().memory_info().rss)"
    return int(subprocess.check_output([sys.executable, "-c", script])) / 1e6


def _run(pipe: Connection, call: Callable[..., Any], path: Path, arguments: Any) -> None:
    X = np.load(path)
    pipe.send("ready")
    pipe.recv()
    call(X, *arguments)
    pipe.send("done")
