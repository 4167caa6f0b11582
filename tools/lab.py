"""Drive a real JupyterLab on this machine with Chromium, for the browser tests and benchmarks."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from playwright.sync_api import Locator, Page, sync_playwright

PATIENCE_MS = 120_000


@contextmanager
def browser_page() -> Iterator[Page]:
    """A page in the Chromium that is on PATH, or else in Playwright's own."""
    flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(PATIENCE_MS)
        yield page


class Lab:
    def __init__(self, url: str, token: str, folder: Path) -> None:
        self.url, self.token, self.folder = url, token, folder

    def open(self, page: Page, urlpath: str) -> None:
        """Follow a link as Binder does: `urlpath` is added to the server's address."""
        page.goto(f"{self.url}{urlpath}?reset&token={self.token}")
        page.locator(".jp-Notebook .jp-Cell").first.wait_for()
        page.wait_for_function(
            "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
        )
        page.locator("#jupyterlab-splash").wait_for(state="detached")


@contextmanager
def jupyter_lab(folder: Path, base_url: str = "/") -> Iterator[Lab]:
    """Serve a copy of `folder` as notebooks/, on loopback, with settings of its own."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token = secrets.token_hex()
    with TemporaryDirectory() as home:
        shutil.copytree(folder, Path(home, "root", "notebooks"))
        quiet = Path(home, "lab", "user-settings", "@jupyterlab", "apputils-extension")
        quiet.mkdir(parents=True)
        (quiet / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
        options = [
            *("--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"),
            f"--ServerApp.base_url={base_url}",
            "--LabApp.expose_app_in_browser=True",
            "--LabApp.news_url=None",
            "--LabApp.extension_manager=readonly",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        ]
        private = {"JUPYTER_CONFIG_DIR": home, "JUPYTER_DATA_DIR": home, "JUPYTER_TOKEN": token}
        with open(Path(home, "log"), "w") as log:
            server = subprocess.Popen(
                [sys.executable, "-m", "jupyterlab", *options],
                cwd=Path(home, "root"),
                env=os.environ | private,
                stdout=log,
                stderr=log,
            )
        try:
            while "is running at" not in (text := Path(log.name).read_text()):
                if server.poll() is not None:
                    raise RuntimeError(f"JupyterLab did not start:\n{text}")
                time.sleep(0.2)
            yield Lab(f"http://127.0.0.1:{port}{base_url}", token, Path(home, "root", "notebooks"))
        finally:
            server.terminate()
            server.wait()


def write_notebook(path: Path, *sources: str) -> None:
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), path)


def command(page: Page, name: str, **arguments: str) -> None:
    page.evaluate(
        "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }",
        [name, arguments],
    )


def each_cell(page: Page) -> Iterator[Locator]:
    """Scroll to each cell in turn: JupyterLab renders only what is in view."""
    for k in range(page.evaluate("jupyterapp.shell.currentWidget.content.widgets.length")):
        page.evaluate("k => jupyterapp.shell.currentWidget.content.scrollToItem(k, 'start')", k)
        cell = page.locator(f'.jp-Notebook .jp-Cell[data-windowed-list-index="{k}"]')
        cell.wait_for()
        cell.evaluate("cell => cell.scrollIntoView()")
        yield cell
