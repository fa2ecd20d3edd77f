"""A document's pages under the truth's band and each model's.

`assets/strip/run.js` draws what is gathered here.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.segments import Reason, Segment, runs
from pagelens.scoring.splitting.alignment import type_codes
from pagelens.scoring.splitting.findings.agreement import disputed_pages
from pagelens.scoring.splitting.findings.error_pages import error_pages
from pagelens.scoring.splitting.findings.marks import marks, wrong_type_pages
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.views.elements.colours import NO_TYPE, model_colour, type_colour
from pagelens.views.elements.markup import render
from pagelens.views.scene import Scene

EXCERPT_PAGES = 8
LONGEST_EMBEDDED_STRIP = 6000
"""A report or a notebook draws only an excerpt of a document with more pages."""


def strip(
    scene: Scene[SplitScores],
    position: int,
    models: Sequence[ModelId],
    *,
    main: bool = False,
    selected: int | None = None,
) -> Markup:
    """The whole document, to scroll through. The `main` strip of a page takes the keys and the URL."""
    pages = range(1, scene.scores.benchmark.documents[position].page_count + 1)
    data = strip_data(scene, position, models, pages)
    if data["unlabelled"]:
        stops = disputed_pages(scene.scores.of_models(tuple(models)), position)
    else:
        stops = error_pages(scene.scores, models, position)
    return render("strip", data=data | {"errorPages": stops, "selected": selected}, main=main)


def excerpt(
    scene: Scene[SplitScores],
    position: int,
    models: Sequence[ModelId],
    page: int | None,
    caption: str = "",
    pages: range | None = None,
) -> Markup:
    """Some pages, by default a few around one, with a link to that page in the whole strip."""
    document = scene.scores.benchmark.documents[position]
    first = max(1, min((page or 1) - (EXCERPT_PAGES - 1) // 2, document.page_count - EXCERPT_PAGES + 1))
    pages = pages or range(first, min(first + EXCERPT_PAGES, document.page_count + 1))
    data = strip_data(scene, position, models, pages) | {"selected": page}
    return render(
        "excerpt", data=data, caption=caption, link=scene.link("document", doc=document.name, page=page)
    )


def strip_data(
    scene: Scene[SplitScores], position: int, models: Sequence[ModelId], pages: range
) -> dict[str, Any]:
    """Only what touches `pages`. Nothing in an unlabelled document is wrong, so it has no marks.

    A segment is its type's number, runs of pages, confidence, match, and any reason.
    """
    scores = scene.scores
    document, codes = scores.benchmark.documents[position], type_codes(scores.benchmark)
    types: dict[str | None, int] = {}

    def touches(segment: Segment) -> bool:
        return segment.pages[0] <= pages[-1] and segment.pages[-1] >= pages[0]

    def packed(segment: Segment, *more: object) -> list[object]:
        return [types.setdefault(segment.type, len(types)), _ends(segment.pages), *more]

    def band(model: ModelId) -> dict[str, Any]:
        matches = scores.matches(model)
        own = matches.alignment.predicted.segments_of(position)
        said = zip(matches.alignment.predicted.segments[own], matches.confirmed[own].tolist(), strict=True)
        found = marks(matches, position) if document.truth else []
        return {
            "name": scores.label(model),
            "colour": model_colour(scores, model),
            "answered": bool(scores.answered(model)[position]),
            "segments": [
                packed(s, s.confidence, int(matched), *_reason(s, pages)) for s, matched in said if touches(s)
            ],
            "marks": [mark for mark in found if mark.first <= pages[-1] and mark.last >= pages[0]],
            "wrong": _ends([page for page in wrong_type_pages(matches, position) if page in pages]),
        }

    truth, bands = [packed(s) for s in document.truth if touches(s)], [band(model) for model in models]
    return {
        "name": document.name,
        "first": pages[0],
        "last": pages[-1],
        "pageCount": document.page_count,
        "pictures": scene.pictures.of_document(position, pages),
        "reviewLink": scene.review_link(doc=document.name),
        "ignored": sorted(page for page in document.ignored if page in pages),
        "types": [[name, type_colour(codes[name]) if name else NO_TYPE] for name in types],
        "unlabelled": not document.truth,
        "truth": truth,
        "models": bands,
    }


def _reason(segment: Segment, pages: range) -> list[Reason]:
    """An empty list where there is none, which keeps a report small."""
    reason = segment.reason
    if isinstance(reason, Mapping):
        reason = {page: text for page, text in reason.items() if page in pages and page in segment.pages}
    return [reason] if reason else []


def _ends(pages: Sequence[int]) -> list[int]:
    return [end for run in runs(pages) for end in (run[0], run[-1])]
