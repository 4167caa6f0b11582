"""Colours and a legend for a reader's labels, which are drawn as the text that they are."""

from collections import Counter
from itertools import product, takewhile

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import findfont, get_font

from ... import Array
from ...live import ink

STYLES = list(product("o^", (ink.LDR, ink.TWIN, ink.OURS, ink.PLAIN, ink.SKY, ink.TRUTH)))
LONGEST = 13  # characters that fit


class Legend:
    """One style for each of the commonest labels. `notes` spells out those that do not fit."""

    def __init__(self, labels: Array) -> None:
        texts = np.array([label.strip() or "(blank)" for label in labels], dtype=object)
        counts, font = Counter(texts), get_font(findfont("DejaVu Sans"))
        room = len(STYLES) - (len(counts) > len(STYLES))
        common = [name for name, _ in counts.most_common(room)]
        self.entries, self.notes = [], []
        for k, name in enumerate(sorted(common, key=lambda name: name.zfill(20 * name.isdigit()))):
            shown = "".join(
                takewhile(lambda c: c.isprintable() and font.get_char_index(ord(c)), name)
            )
            if shown != name or len(name) > LONGEST:
                shown = f"#{k + 1} {shown[: LONGEST - 4]}…"
                self.notes.append(f"Label #{k + 1} is “{name}”.")
            self.entries.append((shown.replace("$", r"\$"), texts == name, *STYLES[k]))
        if rest := len(counts) - len(common):
            self.entries.append((f"{rest:,} others", ~np.isin(texts, common), "s", ink.MUTED))

    def dots(self, ax: Axes, x: Array, y: Array, size: float) -> None:
        for _, rows, marker, color in self.entries[::-1]:
            ink.dots(ax, x[rows], y[rows], color, size, marker)

    def draw(self, ax: Axes) -> None:
        for k, (text, _, marker, color) in enumerate(self.entries):
            ink.dots(ax, 0.06, k, color, 8, marker)
            ink.label(ax, 0.16, k, text, va="center", size=10)
