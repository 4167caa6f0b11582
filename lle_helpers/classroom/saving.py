"""A Jupyter server extension, so that a saved lesson reopens with its pictures.

A widget lives only as long as its kernel, and JupyterLab never falls back on the picture that is
stored beside it. So a panel is saved as its picture alone. Other widgets are left as they are.
"""

from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
STILL_MARK = "lle_helpers"  # in the metadata of a panel's output


def keep_only_pictures(notebook: Any) -> None:
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            if STILL_MARK in output.get("metadata", {}):
                output["data"].pop(WIDGET_VIEW, None)


def _before_saving(model: dict[str, Any], **_: Any) -> None:
    if model["type"] == "notebook":
        keep_only_pictures(model["content"])


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(_before_saving)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
