"""The README's animation: the overview, with each slider swept in turn. Usage: FILE.gif"""

import sys
from io import BytesIO
from typing import Any

from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

from lle_helpers.live import ink
from lle_helpers.panels.overview import Overview

WIDTH, STRIP = 1344, 70  # pixels, before shrinking
FONT = ImageFont.truetype(findfont("DejaVu Sans"), 25)
SLIDERS = Overview.controls[:3]
TOUR = [("eps", 0.1), ("eps", 0.01), ("K", 48), ("K", 36), ("eps", 0.001), ("alpha", 0.75)]


def picture(state: dict[str, Any], moving: str) -> Image.Image:
    frame = Image.open(BytesIO(Overview(**state).frame()[0]))
    page = Image.new("RGB", (WIDTH, STRIP + frame.height), "white")
    page.paste(frame, (0, STRIP))
    pen = ImageDraw.Draw(page)
    for k, slider in enumerate(SLIDERS):
        left, value = 10 + k * WIDTH / 3, state[slider.name]
        color = ink.LDR if slider.name == moving else ink.TRUTH
        pen.text((left, 30), f"{slider.label} = {slider.show(value)}", color, FONT, anchor="lm")
        handle = left + 275 + 130 * slider.values.index(value) / (len(slider.values) - 1)
        pen.line([left + 275, 30, left + 405, 30], ink.MUTED, 5)
        pen.ellipse([handle - 11, 19, handle + 11, 41], color)
    return page.resize((840, page.height * 840 // WIDTH), Image.Resampling.LANCZOS).quantize(48)


if __name__ == "__main__":
    state, pictures = Overview().state, []
    for name, goal in [*TOUR, ("alpha", state["alpha"])]:
        values = next(slider.values for slider in SLIDERS if slider.name == name)
        while (ahead := values.index(goal) - values.index(state[name])) != 0:
            step = 1 if ahead > 0 else max(ahead, -3)
            state[name] = values[values.index(state[name]) + step]
            pictures.append(picture(state, name))
    pictures[0].save(sys.argv[1], save_all=True, append_images=pictures[1:], duration=260, loop=0)
