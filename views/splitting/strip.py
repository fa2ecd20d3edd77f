"""A document's pages under the truth's band and each model's.

`assets/strip/run.js` draws what is gathered here.
"""

from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.segments import Segment, runs
from pagelens.scoring.splitting.alignment import type_codes
from pagelens.scoring.splitting.findings.agreement import disputed_pages
from pagelens.scoring.splitting.findings.error_pages import boundary_errors, error_pages, wrong_type_pages
from pagelens.scoring.splitting.findings.errors import Outcome, outcomes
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
    length: int = EXCERPT_PAGES,
) -> Markup:
    """A few pages around one, with a link to that page in the whole strip."""
    document = scene.scores.benchmark.documents[position]
    first = max(1, min((page or 1) - (length - 1) // 2, document.page_count - length + 1))
    pages = range(first, min(first + length, document.page_count + 1))
    data = strip_data(scene, position, models, pages) | {"selected": page}
    return render(
        "excerpt", data=data, caption=caption, link=scene.link("document", doc=document.name, page=page)
    )


def legend() -> Markup:
    return render("legend")


def strip_data(
    scene: Scene[SplitScores], position: int, models: Sequence[ModelId], pages: range
) -> dict[str, Any]:
    """Only what touches `pages`. A segment is its type's number, runs of pages, outcome and confidence.

    In an unlabelled document nothing is right or wrong, so it has no outcomes and no errors.
    """
    scores = scene.scores
    document, codes = scores.benchmark.documents[position], type_codes(scores.benchmark)
    types: dict[str | None, int] = {}

    def touches(segment: Segment) -> bool:
        return segment.pages[0] <= pages[-1] and segment.pages[-1] >= pages[0]

    def packed(segment: Segment, *more: object) -> list[object]:
        return [types.setdefault(segment.type, len(types)), _ends(segment.pages), *more]

    true = [index for index, segment in enumerate(document.truth) if touches(segment)]
    truth = [packed(document.truth[index]) for index in true]
    judged = pages if document.truth else range(0)
    bands = []
    for model in models:
        matches = scores.matches(model)
        alignment, found = matches.alignment, outcomes(matches)
        own = alignment.predicted.segments_of(position)
        kinds = [kind if document.truth else None for kind in found.predicted[own].tolist()]
        predicted = zip(alignment.predicted.segments[own], kinds, strict=True)
        boundaries = {
            kind: [page for page in found_at if page in judged]
            for kind, found_at in boundary_errors(matches, position)._asdict().items()
        }
        bands.append(
            {
                "name": scores.label(model),
                "colour": model_colour(scores, model),
                "answered": bool(scores.answered(model)[position]),
                "segments": [packed(s, outcome, s.confidence) for s, outcome in predicted if touches(s)],
                "outcomes": found.true[alignment.truth.segments_of(position)][true].tolist(),
                "wrong": _ends([page for page in wrong_type_pages(matches, position) if page in judged]),
                "boundaries": boundaries,
            }
        )
    return {
        "name": document.name,
        "first": pages[0],
        "last": pages[-1],
        "pageCount": document.page_count,
        "pictures": scene.pictures.of_document(position, pages),
        "reviewLink": scene.review_link(doc=document.name),
        "ignored": sorted(page for page in document.ignored if page in pages),
        "types": [[name, type_colour(codes[name]) if name else NO_TYPE] for name in types],
        "outcomes": [str(outcome) for outcome in Outcome],
        "unlabelled": not document.truth,
        "truth": truth,
        "models": bands,
    }


def _ends(pages: Sequence[int]) -> list[int]:
    return [end for run in runs(pages) for end in (run[0], run[-1])]
