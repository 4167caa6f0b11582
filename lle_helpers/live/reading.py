"""What a panel says about its current state, as plain text and as HTML."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from numbers import Integral

import numpy as np

from ..proofs.ledger import Hypothesis, Step

SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
LEDGER_HEADINGS = ("step", "claim", "left side", "right side", "slack")


def number(value: float | np.number, figures: int = 2, *, plain_from: float = 1e-3) -> str:
    """A number for people, with few enough figures to be the same on any machine.

    >>> number(0.0123), number(3.04e-7), number(1e-4), number(1234), number(113.2)
    ('0.012', '3×10⁻⁷', '10⁻⁴', '1,234', '110')
    """
    if isinstance(value, Integral):
        text = f"{value:,}"
    elif math.isinf(value):
        text = "∞" if value > 0 else "-∞"
    elif (rounded := float(f"{value:.{figures}g}")) == 0 or plain_from <= abs(rounded) < 1e5:
        text = f"{rounded + 0.0:,g}"
    else:
        mantissa, exponent = f"{rounded:e}".split("e")
        text = f"{float(mantissa):g}×10{str(int(exponent)).translate(SUPERSCRIPT)}"
        text = text.removeprefix("1×")
    return text.replace("-", "−")


def number_above(value: float, floor: float) -> str:
    """As `number`, but silent about digits that may be rounding."""
    return number(value) if value >= floor else f"under {number(floor)}"


def lamp_text(lamp: Hypothesis) -> str:
    figures = 2
    while figures < 5 and number(lamp.value, figures) == number(lamp.threshold, figures):
        figures += 1
    value, threshold = number(lamp.value, figures), number(lamp.threshold, figures)
    if lamp.relation == "≤" and lamp.threshold == 0:
        return (
            f"✓ holds: {lamp.name} = 0" if lamp.holds else f"✗ fails: {lamp.name} = {value}, not 0"
        )
    if lamp.holds:
        return f"✓ holds: {lamp.name} = {value} {lamp.relation} {threshold}"
    return f"✗ fails: {lamp.name} = {value}, not {lamp.relation} {threshold}"


def ledger_cells(step: Step) -> tuple[str, ...]:
    left, right = (
        "0" if abs(side) <= step.rounding else number(side) for side in (step.left, step.right)
    )
    if not step.claimed:
        slack = "no claim" + ", and false here" * step.crossed
    elif step.crossed:
        slack = "CROSSED"
    elif step.relation == "=":
        slack = "equal"
    elif math.isinf(step.slack):
        slack = "holds" if step.relation == "≤" else ""
    else:
        slack = f"× {number(step.slack, 3 if 1 < step.slack < 2 else 2)}" + " (a rate)" * (
            step.relation == "≈"
        )
    return step.label, step.claim, left, right, slack


@dataclass(frozen=True)
class Reading:
    """A sentence with the key numbers, the lamps, and the steps that the picture illustrates."""

    says: str
    lamps: Sequence[Hypothesis] = ()
    steps: Sequence[Step] = ()
    refused: bool = False
    off_scale: str = ""  # added by the canvas

    def html(self, with_ledger: bool) -> str:
        lamps = "".join(
            f'<span class="lle-lamp{" lle-fails" * (not lamp.holds)}">'
            f"{escape(lamp_text(lamp))}</span>"
            for lamp in self.lamps
        )
        return (
            f'<div class="lle-readout"><div class="lle-says" role="status">{escape(self.says)}'
            f'</div><div class="lle-lamps">{lamps}</div>'
            f'<div class="lle-off-scale">{escape(self.off_scale)}</div>'
            f"{self.ledger_html() if with_ledger and self.steps else ''}</div>"
        )

    def ledger_html(self) -> str:
        rows = ["<tr>" + "".join(f"<th>{heading}</th>" for heading in LEDGER_HEADINGS) + "</tr>"]
        for step in self.steps:
            cells = [escape(cell) for cell in ledger_cells(step)]
            if step.claimed and step.relation == "≤" and 1 < step.slack < math.inf:
                width = min(22 * math.log10(step.slack), 66)
                cells[-1] = f'<span class="lle-bar" style="width:{width:.0f}px"></span>{cells[-1]}'
            row = "".join(f"<td>{cell}</td>" for cell in cells)
            rows.append(f'<tr class="{"lle-unclaimed" * (not step.claimed)}">{row}</tr>')
        return f'<table class="lle-ledger">{"".join(rows)}</table>'
