"""A student's kernel on one thread: Run All, then 400 slider moves and 4 re-runs, shuffled"""

import json
import os
import random
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import nbformat
import psutil
from jupyter_client.manager import start_new_kernel

from ..catalog import lessons
from .measure import heading, row, seconds

MOVES, RERUNS = 400, 4
MOVE = """
import random as _random
from lle_helpers.live import reruns as _reruns
def _move(seed):
    draw = _random.Random(seed)
    views = [panel.view for _, shown in _reruns.shown_in_cell.values() for panel in shown]
    control = draw.choice(list(draw.choice(views).controls.values()))
    control.index = draw.randrange(len(control.options))
"""


class Kernel:
    def __init__(self, name_cell: Callable[[Any], Any] = lambda cell: {"cellId": cell}) -> None:
        self.name_cell = name_cell
        self.manager, self.client = start_new_kernel(env=os.environ | {"OMP_NUM_THREADS": "1"})
        self.process = psutil.Process(self.manager.provisioner.pid)  # type: ignore[union-attr]

    def run(self, code: str, cell_id: str | None = None) -> None:
        """Run code as JupyterLab does, and raise if it raises or writes to stderr."""
        session = self.client.session
        content = {"code": code, "silent": False, "store_history": bool(cell_id)}
        request = session.msg("execute_request", content, metadata=self.name_cell(cell_id))
        self.client.shell_channel.send(request)
        while True:
            message: dict[str, Any] = self.client.get_iopub_msg()
            if message["msg_type"] == "error" or message["content"].get("name") == "stderr":
                raise RuntimeError(f"{code}\n{json.dumps(message['content'], indent=1)}")
            ours = message["parent_header"].get("msg_id") == request["msg_id"]
            if ours and message["content"].get("execution_state") == "idle":
                return

    def stop(self) -> None:
        self.client.stop_channels()
        self.manager.shutdown_kernel(now=True)

    @property
    def megabytes(self) -> str:
        return f"{self.process.memory_info().rss / 1e6:.0f}"


def soak(path: Path) -> list[str]:
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    kernel = Kernel()

    def run_all() -> None:
        for cell in cells:
            kernel.run(cell.source, cell.id)

    try:
        figures = [f"{seconds(run_all):.1f}", kernel.megabytes]
        kernel.run(MOVE)
        draw = random.Random(0)
        for quarter in range(4):
            moves = range(quarter * MOVES // 4, (quarter + 1) * MOVES // 4)
            actions = [partial(kernel.run, f"_move({seed})") for seed in moves]
            actions += [partial(kernel.run, c.source, c.id) for c in cells] * (RERUNS // 4)
            draw.shuffle(actions)
            for action in actions:
                action()
            figures.append(kernel.megabytes)
        return figures
    finally:
        kernel.stop()


def main() -> None:
    heading("Lesson", "Run All, s", "MB after it", "After ¼ of the soak", "½", "¾", "All")
    for path in lessons():
        row(path.stem, *soak(path))
