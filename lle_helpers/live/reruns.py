"""Free what a cell showed when it is run again. Jupyter would keep every widget for ever."""

from typing import Any, Protocol

from IPython import get_ipython


class Shown(Protocol):
    def close(self) -> None: ...


shown_in_cell: dict[str, tuple[int, list[Shown]]] = {}  # the cell's last run, and its panels


def close_when_rerun(panel: Shown) -> None:
    """Note that the running cell shows `panel`, and close those of its earlier run."""
    shell: Any = get_ipython()
    request = getattr(shell, "parent_header", {}).get("metadata", {})
    cell = request.get("cellId") or request.get("colab", {}).get("cell_id")
    if not cell:
        return
    for panels in (panels for _, panels in shown_in_cell.values() if panel in panels):
        panels.remove(panel)
    now = shell.displayhook.prompt_count
    run, panels = shown_in_cell.get(cell, (0, []))
    while panels and run != now:
        stale = panels.pop()
        if shell.user_ns["Out"].get(run) is stale:  # it may hold the user's data
            del shell.user_ns["Out"][run]
            for names in (shell.user_ns, shell.user_ns_hidden):
                names.pop(f"_{run}", None)
        stale.close()
    shown_in_cell[cell] = now, [*panels, panel]
