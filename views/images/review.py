"""The grid in which labels are reviewed, and what is saved of each of its images."""

from collections.abc import Iterable, Sequence
from typing import Any

from markupsafe import Markup

from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.findings.opinions import candidate_classes
from pagelens.scoring.images.findings.suspects import Suspect, given_label
from pagelens.scoring.images.scores import ImageScores
from pagelens.views.elements.colours import type_colour
from pagelens.views.elements.markup import feed, render
from pagelens.views.images.tiles import similar_link
from pagelens.views.scene import Scene


def review_grid(scene: Scene[ImageScores], shown: Sequence[Suspect]) -> Markup:
    """It holds nothing that an edit changes, so the browser keeps it, with its focus and selection."""
    scores = scene.scores
    cards = [
        {
            "id": scores.item_name(suspect.image),
            "given": given_label(scores.benchmark, suspect.image),
            "proposed": suspect.proposed,
            "backers": len(suspect.backers),
            "answers": [[scores.label(model), answer] for model, answer in suspect.answers.items()],
            "picture": scene.pictures.of_image(suspect.image)._asdict(),
            "similarLink": similar_link(scene, suspect.image),
        }
        for suspect in shown
    ]
    return render("label_grid", cards=cards)


def saved_states(benchmark: ImageBenchmark, names: Iterable[str]) -> dict[str, Any]:
    log, states = benchmark.corrections, {}
    for name in names:
        standing = log.standing(name)
        states[name] = {
            "revision": log.revision(name),
            "decision": standing
            and {
                "label": benchmark.catalogue.class_name(benchmark.catalogue.positions[name]),
                "excluded": standing.excluded,
                "by": standing.by,
            },
            "notes": [
                f"{entry.by}: {entry.note}" if entry.by else entry.note
                for entry in log.of(name)
                if entry.note
            ],
        }
    return states


def saved_feed(scores: ImageScores, benchmark: ImageBenchmark, names: Iterable[str]) -> Markup:
    """It shows nothing itself, and tells the grid what is saved. `benchmark` may be newer than the scores."""
    classes = [
        {"label": name, "value": name, "colour": type_colour(code)}
        for code, name in enumerate(dict.fromkeys([*benchmark.catalogue.classes, *candidate_classes(scores)]))
    ]
    return feed("label", {"states": saved_states(benchmark, names), "classes": classes})
