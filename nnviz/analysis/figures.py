"""Numbers as people read them, and the round numbers of axes and scales."""

import math
import re
from typing import Any

from nnviz.settings import Choice

ROUND = (1, 1.5, 2, 3, 4, 5, 6, 8, 10)


def figure(value: float, digits: int = 3, signed: bool = False, zeros: bool = False) -> str:
    """`digits` significant digits and a true minus sign. With `zeros`, trailing ones stay, for a steady width."""
    if not math.isfinite(value):
        return "–"
    sign = "+" if signed and value else ""
    if 10**digits - 0.5 <= abs(value) < 1e7:
        text = f"{value:{sign},.0f}"
    else:
        text = f"{value + 0.0:{sign}{'#' if zeros else ''}.{digits}g}"
    mantissa, _, exponent = text.partition("e")
    return (mantissa.rstrip(".") + (f"e{int(exponent)}" if exponent else "")).replace("-", "−")


def loss_text(loss: float) -> str:
    """In about six characters, however large or small."""
    if 0 < loss < 0.001 or 1e5 <= loss < math.inf:
        mantissa, exponent = f"{loss:.1e}".split("e")
        return f"{mantissa}e{figure(int(exponent))}"
    return f"{loss:.4f}" if loss < 1 else figure(loss, 4, zeros=True)


def short(value: float, decimals: int) -> str:
    """No wider than a number below 10 with these decimals."""
    if value and not 10.0 ** (1 - decimals) / 10 <= abs(value) < 10**decimals:
        if math.isfinite(value):
            return re.sub(r"e\+?(-?)0?", r"e\1", f"{value:.{max(decimals - 3, 0)}e}").replace("-", "−")
        return "–"
    whole = len(str(int(abs(value))))
    return f"{value + 0.0:.{max(decimals + 1 - whole, 0)}f}".replace("-", "−")


def percent(share: float) -> str:
    """Only a perfect score reads 100.0%."""
    return f"{min(share, 0.999) if share < 1 else share:.1%}" if math.isfinite(share) else "–"


def setting_text(value: Any) -> str:
    if isinstance(value, Choice):
        return value.title
    if isinstance(value, tuple):
        return ", ".join(map(setting_text, value))
    return figure(value, 6) if isinstance(value, float) else str(value).replace("_", " ")


def round_up(value: float, steps: tuple[float, ...] = ROUND) -> float:
    """The smallest round number that is at least `value`."""
    value = min(max(value, 1e-300), 1e300)
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in steps if step * power >= value * (1 - 1e-12))


def calm_limit(limit: float, needed: float) -> float:
    """A scale's new end. It grows at once, but shrinks only when most of it is unused."""
    return limit if limit / 4 < needed <= limit else round_up(needed)


def ticks(low: float, high: float, most: int) -> list[float]:
    """Round values between `low` and `high`, in no more than `most` intervals."""
    step = round_up((high - low) / max(most, 1), (1, 2, 5, 10))
    return [k * step for k in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
