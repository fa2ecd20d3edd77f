"""A page that has several parts, of which one is shown."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from pagelens.components.state import url
from pagelens.views.scene import Scene


class Part(NamedTuple):
    title: str
    draw: Callable[[Scene[Any]], None]


def choose_part(parts: Mapping[str, Part]) -> Part:
    return parts[url.tabs("Part", "part", {name: part.title for name, part in parts.items()})]


def draw_chosen_part(scene: Scene[Any], parts: Mapping[str, Part]) -> None:
    choose_part(parts).draw(scene)
