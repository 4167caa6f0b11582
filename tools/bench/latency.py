"""From a key press on the overview's ε slider to new pixels, in JupyterLab and Chromium"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Locator

from ..catalog import ROOT
from ..lab import browser_page, command, each_cell, jupyter_lab, write_notebook
from .measure import heading, row

OURS, RIVAL = "Our panel", "`interact` + pyplot"
CELLS = {
    OURS: "from lle_helpers.panels.overview import Overview\nOverview()",
    RIVAL: f"""import sys; sys.path.insert(0, {str(ROOT)!r})
import ipywidgets, matplotlib.pyplot as plt
from tools.bench.sliders import through_pyplot
panel, EPS = Overview(), Overview.controls[0]
@ipywidgets.interact(eps=EPS.widget(EPS.default))
def show(eps):
    through_pyplot(panel, eps=eps)
    plt.show()""",
    "A bare round trip: an 8 × 8 picture": """from io import BytesIO
from PIL import Image
picture, slider = ipywidgets.Image(width=50), EPS.widget(EPS.default)
def swap(_=None):
    Image.new("L", (8, 8), slider.index).save(file := BytesIO(), "png")
    picture.value = file.getvalue()
swap()
slider.observe(swap, "value")
ipywidgets.VBox([slider, picture])""",
}

# The clock stops once the browser has painted a picture that was not showing before.
ARM = """cell => {
    const showing = () => [...cell.querySelectorAll('img')]
        .filter(image => image.offsetParent).at(-1);
    const before = showing().src;
    window.elapsed = new Promise((done, fail) => window.addEventListener('keydown', () => {
        setTimeout(() => fail('The picture did not change.'), 30000);
        const start = performance.now();
        const look = () => showing()?.complete && showing().src != before
            ? setTimeout(() => done(performance.now() - start)) : requestAnimationFrame(look);
        requestAnimationFrame(look);
    }, {once: true, capture: true}));
}"""
PAUSE_MS = 250


def step(cell: Locator, key: str) -> float:
    cell.page.wait_for_timeout(PAUSE_MS)
    cell.evaluate(ARM)
    cell.locator(".noUi-handle").first.press(key)
    return cell.page.evaluate("window.elapsed")


def main() -> None:
    times: dict[str, list[float]] = {name: [] for name in CELLS}
    with TemporaryDirectory() as folder:
        write_notebook(Path(folder, "latency.ipynb"), *CELLS.values())
        with jupyter_lab(Path(folder)) as lab, browser_page() as page:
            lab.open(page, "lab/tree/notebooks/latency.ipynb")
            command(page, "notebook:run-all-cells")
            for key in ("ArrowRight", "ArrowLeft") * 2:
                for name, cell in zip(CELLS, each_cell(page), strict=False):
                    cell.locator("img").first.wait_for()
                    page.wait_for_timeout(500)
                    times[name] += [step(cell, key) for _ in range(12)]
                    page.wait_for_timeout(500)
    heading("Way", "Median ms", "90th percentile", "Ratio of medians")
    for name, found in times.items():
        median, slow = np.percentile(found, [50, 90])
        row(name, f"{median:.0f}", f"{slow:.0f}", f"{np.median(times[RIVAL]) / median:.1f}×")
