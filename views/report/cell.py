"""One item as a report of its own, in a frame that keeps its styles and scripts apart from a notebook's."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from markupsafe import Markup

from pagelens.media.pictures import Renderer
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.core import limits
from pagelens.scoring.core.display import printable
from pagelens.scoring.core.notes import InputError, LimitError, examples, quoted
from pagelens.scoring.wording.sentences import in_partition
from pagelens.views.elements.markup import render, script, stylesheet
from pagelens.views.kinds import views_of
from pagelens.views.report.pictures import NO_ROOM, InlinePictures
from pagelens.views.scene import NoPictures, Scene

_PAGES_BEFORE = 12
_SPARE_BYTES = 100_000
"""For the markup around each picture."""


@dataclass(frozen=True, repr=False)
class Cell:
    """A drawing that a notebook shows. `html` is the whole of it, with its pictures."""

    caption: str
    html: str

    def __repr__(self) -> str:
        return f"<{printable(self.caption)}: a drawing that shows in a notebook>"

    def _repr_html_(self) -> str:
        return self.html


def draw_cell(
    scores: AnyScores, name: str, renderer: Renderer, partition: str | None, page: int | None
) -> Cell:
    """The pictures get the room that the rest of the drawing leaves under `limits.CELL_BYTES`."""
    found = views_of(Scene(scores, NoPictures())).find_item(name, page)
    partition = _chosen_partition(scores, name, partition, found.partitions)
    where = in_partition(scores, partition) if found.partitions else ""
    caption = f"{scores.item_name(found.item)}{where} · {scores.benchmark.name}"

    def drawn(scene: Scene[AnyScores]) -> Cell:
        styles = [Path(__file__).with_name(file).read_text("utf-8") for file in ("report.css", "cell.css")]
        document = render(
            "report",
            title=caption,
            styles=Markup(stylesheet()),
            own_styles=Markup("\n".join(styles)),
            script=Markup(script("report/cell.js")),
            first_page="",
            parts=[views_of(scene).one_item(found.item, page)],
        )
        # As plain text, the document is escaped once more to stand in an attribute.
        framed = render("cell", caption=caption, document=str(document))
        return Cell(caption, framed.encode(errors="replace").decode())

    size = len(drawn(Scene(scores, NoPictures(NO_ROOM), partition)).html.encode())
    if (room := limits.CELL_BYTES - size - _SPARE_BYTES) < 0:
        too_large = limits.too_large("The drawing without its pictures", size, limits.CELL_BYTES)
        raise LimitError(f"{too_large} Choose fewer models, or a smaller k for a query.")
    return drawn(Scene(scores, _PicturesFrom(page or 1, scores, renderer, room), partition))


def _chosen_partition(scores: AnyScores, name: str, named: str | None, scoring: list[str]) -> str:
    if named is None:
        return next(iter(scoring), scores.first_partition)
    if named not in scores.partitions:
        raise InputError(f"There is no partition {quoted(named)}. There are {examples(scores.partitions)}.")
    if scoring and named not in scoring:
        raise InputError(
            f"{quoted(name)} is not scored in partition {quoted(named)}. Choose {examples(scoring, 10)}."
        )
    return named


class _PicturesFrom(InlinePictures):
    """Where not all of a document's pictures fit, it keeps those from just before one page on."""

    def __init__(self, page: int, scores: AnyScores, renderer: Renderer, room: int) -> None:
        super().__init__(scores.benchmark, renderer, room, confined=False)
        self.page = page

    def in_turn(self, pages: range) -> list[int]:
        start = max(0, self.page - _PAGES_BEFORE - pages.start)
        return [*pages[start:], *reversed(pages[:start])]

    def of_document(self, position: int, pages: range) -> dict[str, Any]:
        pictures = super().of_document(position, pages)
        if pictures.get("why") == NO_ROOM and (kept := pictures["inline"]):
            span = f"pages {min(kept):,} to {max(kept):,}"
            pictures["why"] = f"To keep the notebook small, only {span} have one. Pass page= to see others."
        return pictures
