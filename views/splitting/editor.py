"""What the splitting editor is drawn from. `assets/review/editor.js` draws it, and sends versions back."""

from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup

from pagelens.scoring.core.segments import Segment, runs
from pagelens.scoring.splitting.benchmark import SplitBenchmark
from pagelens.scoring.splitting.findings.drafts import Doubt, Draft, doubts, draft
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.scoring.splitting.versions import Version, filed_truth, saved_version
from pagelens.views.elements import markup
from pagelens.views.elements.colours import NO_TYPE, model_colour, type_colour
from pagelens.views.scene import Scene


def editor_frame() -> Markup:
    """It never changes, so drawing the page again leaves the editor as it is."""
    return markup.render("split_editor")


def editor_feed(
    scene: Scene[SplitScores], benchmark: SplitBenchmark, names: Sequence[str], facts: Mapping[str, object]
) -> Markup:
    """The documents in `names`, with their truth from `benchmark`, which has every correction."""
    asked_for = [subdocument.name for subdocument in benchmark.config.subdocuments]
    types = dict.fromkeys([*benchmark.all_types, *asked_for])
    feed = {
        "types": [[name, type_colour(code)] for code, name in enumerate(types)],
        "noType": NO_TYPE,
        "documents": [_document(scene, benchmark, name) for name in names],
    }
    return markup.feed("editor", {**facts, **feed})


def saved_state(benchmark: SplitBenchmark, name: str, first_draft: Draft) -> dict[str, Any]:
    """A document's saved version, with who made it and the notes on it."""
    log, version = benchmark.corrections, saved_version(benchmark, name, first_draft)
    return {
        "segments": _packed(version.segments),
        "confirmed": version.confirmed,
        "source": version.source,
        "labelled": bool(filed_truth(benchmark, name)),
        "corrected": log.truth_of(name) is not None,
        "revision": log.revision(name),
        "by": next((entry.by for entry in reversed(log.of(name)) if not entry.is_note), ""),
        "notes": [{"text": entry.note, "by": entry.by} for entry in log.of(name) if entry.note],
    }


def sent_version(sent: Mapping[str, Any]) -> Version:
    segments = (
        Segment.of(part["type"], (page for first, last in part["runs"] for page in range(first, last + 1)))
        for part in sent["segments"]
    )
    return Version(tuple(segments), sent["confirmed"], sent["source"])


def _document(scene: Scene[SplitScores], benchmark: SplitBenchmark, name: str) -> dict[str, Any]:
    scores = scene.scores
    position = scores.benchmark.positions[name]
    document, first_draft = scores.benchmark.documents[position], draft(scores, position)
    segments = saved_version(benchmark, name, first_draft).segments
    results = scores.benchmark.results
    return {
        "name": name,
        "pageCount": document.page_count,
        "ignored": sorted(document.ignored),
        "pictures": scene.pictures.of_document(position, range(1, document.page_count + 1)),
        "saved": saved_state(benchmark, name, first_draft),
        "doubts": [{"page": d.page, "why": _why(scores, d)} for d in doubts(scores, position, segments)],
        "models": [
            {
                "id": str(model),
                "name": scores.label(model),
                "colour": model_colour(scores, model),
                "segments": _packed(results[model].predictions.get(name, ())),
                "starts": {
                    p: round(v, 2) for p, v in results[model].start_probabilities.get(name, {}).items()
                },
            }
            for model in scores.models
        ],
    }


def _why(scores: SplitScores, doubt: Doubt) -> str:
    if not doubt.dissenters:
        subject = "The models are" if len(scores.models) > 1 else "The model is"
        return f"{subject} unsure whether a segment starts here."
    count = len(doubt.dissenters)
    subject = f"{count} models" if count > 1 else scores.label(doubt.dissenters[0])
    return f"{subject} disagreed with the {'type' if doubt.about_type else 'boundary'} here."


def _packed(segments: Sequence[Segment]) -> list[dict[str, object]]:
    return [{"type": s.type, "runs": [[run[0], run[-1]] for run in runs(s.pages)]} for s in segments]
