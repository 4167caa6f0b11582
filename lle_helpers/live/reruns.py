"""Free what a cell showed when it is run again. Jupyter would keep every widget for ever."""

from typing import TYPE_CHECKING, Any

from IPython import get_ipython

if TYPE_CHECKING:
    from .view import View

shown_in_cell: dict[str, tuple[int, list["View"]]] = {}  # the cell's last run, and its views


def replace_earlier_views(view: "View") -> None:
    """Note that the running cell shows `view`, and close those of its earlier run."""
    shell: Any = get_ipython()
    cell = getattr(shell, "parent_header", {}).get("metadata", {}).get("cellId")
    if not cell:
        return
    for views in (views for _, views in shown_in_cell.values() if view in views):
        views.remove(view)
    now = shell.displayhook.prompt_count
    run, views = shown_in_cell.get(cell, (0, []))
    while views and run != now:
        stale = views.pop()
        if shell.user_ns["Out"].get(run) is stale.panel:  # it may hold the user's data
            del shell.user_ns["Out"][run]
            for names in (shell.user_ns, shell.user_ns_hidden):
                names.pop(f"_{run}", None)
        stale.close()
    shown_in_cell[cell] = now, [*views, view]
