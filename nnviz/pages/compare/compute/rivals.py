"""The values that are worth racing, for any setting."""

from typing import Any

from nnviz.settings import Choice, Setting
from nnviz.training.config import Config

MOST = 5
DEPTHS = (1, 2, 3, 5)
FEATURE_SETS = (["x1", "x2"], ["x1", "x2", "x1_squared", "x2_squared", "x1_x2"], ["x1", "x2", "sin_x1", "sin_x2"])


def candidates(setting: Setting, config: Config) -> list[Any]:
    """All the values on offer."""
    field, width = setting.field, (config.network.hidden or (8,))[0]
    if field.family:
        return list(field.family.family())
    if setting.key == "network.hidden":
        depth = len(config.network.hidden) or 1
        shapes = [(), *((width,) * count for count in (*DEPTHS, 8)), *((size,) * depth for size in (2, 4, 8, 16, 32))]
        return [list(shape) for shape in dict.fromkeys(shapes)]
    if setting.key == "network.features":
        return list(FEATURE_SETS)
    if bool in field.atoms:
        return [True, False]
    return list(field.about.stops or (range(10) if int in field.atoms else field.words))


def rivals(setting: Setting, config: Config) -> tuple[Any, ...]:
    """A handful of them, and always the value in use."""
    offered = candidates(setting, config)
    if setting.key == "network.hidden":
        chosen = offered[1 : 1 + len(DEPTHS)]
    elif setting.key == "data":
        chosen = ["spiral", "circles", "xor", "moons"]
    else:
        chosen = list(setting.field.about.rivals) or offered[:: -(-len(offered) // MOST)]
    own = setting.value
    own = own.kind() if isinstance(own, Choice) else list(own) if isinstance(own, tuple) else own
    if own not in chosen and (own in offered or not setting.field.family):
        chosen.append(own)
    numbers = sorted(value for value in chosen if type(value) in (int, float))
    return (*numbers, *(value for value in chosen if type(value) not in (int, float)))
