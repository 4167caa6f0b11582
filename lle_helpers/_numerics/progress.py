"""Long runs report what they are doing, and Ctrl-C ends them at once."""

import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")

QUIET_SECONDS = 3.0


class _Job(threading.Thread):
    stage = "reading the points"
    abandoned = False


def report(stage: str, done: int = 0, total: int = 0) -> None:
    """Say what the running job is doing. This is also where an interrupted job stops."""
    job = threading.current_thread()
    if isinstance(job, _Job):
        if job.abandoned:
            raise KeyboardInterrupt
        job.stage = f"{stage} ({done / total:.0%})" if total else stage


def watched(work: Callable[[], T]) -> T:
    """Run `work` on a thread, as Python cannot take an interrupt inside a sparse factorisation."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    job, start, line = _Job(target=run, daemon=True), time.monotonic(), ""
    try:
        job.start()
        job.join(QUIET_SECONDS)
        while not outcome.done():
            line = f"{time.monotonic() - start:.0f} s: {job.stage}".ljust(len(line))
            print("\r" + line, end="", file=sys.stderr, flush=True)
            job.join(1)
        return outcome.result()
    finally:
        job.abandoned = True
        if line:
            print("\r" + " " * len(line), end="\r", file=sys.stderr, flush=True)
