"""A long run reports what it is doing, stops at Ctrl-C, and says if memory ran out."""

import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager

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


def watched[T](work: Callable[[], T], large: bool) -> T:
    """Large work goes on a thread, as Python cannot take an interrupt inside a factorisation."""
    if not large or sys.platform == "emscripten":  # a browser has no threads
        return work()
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            # SciPy frees a sparse factor only on the thread that made it.
            traceback.clear_frames(error.__traceback__)
            outcome.set_exception(error)

    job, start, line = _Job(target=run, daemon=True), time.monotonic(), ""
    try:
        job.start()
        while not outcome.done():
            job.join(0.1)  # Windows takes an interrupt only between waits
            seconds = time.monotonic() - start
            if seconds > QUIET_SECONDS and not line.startswith(elapsed := f"{seconds:.0f} s"):
                line = f"{elapsed}: {job.stage}".ljust(len(line))
                print("\r" + line, end="", file=sys.stderr, flush=True)
        return outcome.result()
    finally:
        job.abandoned = True
        if line:
            print("\r" + " " * len(line), end="\r", file=sys.stderr, flush=True)


@contextmanager
def memory_advice() -> Iterator[None]:
    try:
        yield
    except MemoryError as error:
        traceback.clear_frames(error.__traceback__)  # a notebook keeps the last traceback alive
        raise MemoryError(
            "There is not enough memory for these points. Pass a subsample, take fewer "
            "neighbours, or keep fewer columns by PCA."
        ) from None
