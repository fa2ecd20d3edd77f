"""Where models fail, which labels they all doubt, and whether the ranking depends on a setting."""

from typing import assert_never

import streamlit as st

from pagelens.components import blocks, pickers
from pagelens.components.frame.shell import Page
from pagelens.components.pickers import Part
from pagelens.components.requirements import requirement_pages
from pagelens.components.state import url
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.analysis.requirements import configured
from pagelens.scoring.analysis.sensitivity import (
    Sweep,
    against_iou,
    against_k,
    against_pca,
    against_tolerance,
    longest_embedding,
    pca_sweep_seconds,
)
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.notes import counted
from pagelens.scoring.images.findings.cases import failed_by_all
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.splitting.findings.cases import cases_of_kind, confused_pages, kinds_by_count
from pagelens.scoring.splitting.findings.errors import ERROR_KINDS
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.scoring.wording.sentences import NO_SUSPECTS, SUSPECTS
from pagelens.scoring.wording.verdicts import dependence
from pagelens.views.agreement import why_unscored
from pagelens.views.elements import charts
from pagelens.views.elements.confusion import NO_ANSWER
from pagelens.views.elements.markup import link, render
from pagelens.views.images import errors as image_errors
from pagelens.views.images.classes import classification_summary, images_of
from pagelens.views.images.rank_grid import queries_per_page, rank_grids
from pagelens.views.images.tiles import gallery
from pagelens.views.scene import Scene
from pagelens.views.splitting import errors as split_errors

_EXCERPTS = 5
_SECONDS_UNASKED = 3


def draw(scene: Scene[AnyScores]) -> None:
    scores = scene.scores
    if not scores.applicable():
        blocks.heading("Errors", why_unscored(scores))
        return
    blocks.heading("Errors", scores.method(medians=False))
    required = {"requirements": Part("Requirements", requirement_pages)} if configured(scores)[0] else {}
    pickers.part(_parts(scores) | required).draw(scene)


def _parts(scores: AnyScores) -> dict[str, Part]:
    """The parts that apply, by their name in the URL."""
    match scores:
        case SplitScores():
            return _split_parts(scores)
        case ImageScores():
            return _image_parts(scores)
        case _:
            assert_never(scores)


def _typed_models(scores: SplitScores) -> list[ModelId]:
    return [model for model in scores.standings() if scores.matches(model).alignment.typed]


def _kinds(scene: Scene[SplitScores]) -> None:
    scores = scene.scores
    model = pickers.model(scores, scores.standings(), width=320)
    blocks.section("By kind", split_errors.reconciliation(scores, model))
    blocks.table("kinds", split_errors.kind_table(scene, model))
    if (by_type := split_errors.kind_by_type_table(scene, model)).items:
        blocks.section(
            "By type", "The errors that involve a segment of each type. Click a count to see its pages."
        )
        blocks.table("by-type", by_type, 10)

    with blocks.row():
        blocks.section("The pages", "An error that spans several segments is listed once.", key="cases")
        usual = next(iter(kinds_by_count(scores, model)))
        kind = url.select("Kind", "kind", list(ERROR_KINDS), usual, width=190)
        name = pickers.one_or_all("Type", "type", sorted(by_type.items), width=240) if by_type.items else ""
    blocks.listing(
        "cases",
        cases_of_kind(scores, model, kind, name),
        _EXCERPTS,
        lambda cases: split_errors.case_excerpts(scene, cases, [model]),
        "This model makes no such error.",
    )


def _page_types(scene: Scene[SplitScores]) -> None:
    scores = scene.scores
    model = pickers.model(scores, _typed_models(scores), width=320)
    matrix = split_errors.page_confusion(scene, model)
    blocks.section(
        matrix.name,
        "The counts are pages, and those on the diagonal are right. Click a count to see its pages.",
        key="matrix",
    )
    blocks.table("matrix", matrix)

    with blocks.row():
        blocks.section("The pages", "The longest run of pages is first.", key="cases")
        names = [*scores.benchmark.all_types, NO_ANSWER]
        true = pickers.one_or_all("True type", "true", names, width=230)
        predicted = pickers.one_or_all("Predicted type", "predicted", names, width=230)
    blocks.listing(
        "cases",
        confused_pages(scores, model, true, predicted),
        _EXCERPTS,
        lambda stretches: split_errors.stretch_excerpts(scene, stretches, model),
        "There is no such page.",
    )


def _suspect_segments(scene: Scene[SplitScores]) -> None:
    table = split_errors.suspect_table(scene)
    blocks.section("Suspect labels", SUSPECTS)
    if not table.items:
        blocks.text("none", NO_SUSPECTS)
        return
    shown = blocks.table("suspects", table, _EXCERPTS)
    blocks.show("suspect pages", split_errors.suspect_excerpts(scene, shown))


def _split_parts(scores: SplitScores) -> dict[str, Part]:
    offered = {"kinds": Part("Kinds of error", _kinds)}
    if _typed_models(scores):
        offered["types"] = Part("Page types", _page_types)
    offered["suspects"] = Part("Suspect labels", _suspect_segments)
    return offered | {"sensitivity": Part("Sensitivity", _split_sensitivity)}


def _mistakes(scene: Scene[ImageScores]) -> None:
    scores = scene.scores
    with blocks.row():
        model = pickers.model(scores, [m for m in scores.standings() if m in scores.classifiers], width=320)
        pickers.partition(scene, width=260)
    blocks.section("Most confused classes", classification_summary(scene, model))
    blocks.table("pairs", image_errors.confused_pairs(scene, model), 8)

    images, description = images_of(scene, model, "", "")
    blocks.section("Misclassified images", description)
    blocks.listing("mistakes", images.tolist(), 24, lambda shown: gallery(scene, shown, [model]))


def _failed_queries(scene: Scene[ImageScores]) -> None:
    scores = scene.scores
    pickers.partition(scene, width=260)
    queries, models = failed_by_all(scores, scene.partition).tolist(), scores.ranked(scores.retrieval_metric)
    top, count = f"in its top {scores.settings.k}", counted(len(queries), "query", "queries")
    if scores.short_runs(scores.retrieval_metric):
        top = f"among those that it saved, up to {scores.settings.k}"
    said = f"For {count}, no model has a relevant result {top}."
    if not queries:
        said = f"There are none: for every query, some model has a relevant result {top}."
    blocks.section("Queries that every model fails", said)
    if not queries:
        blocks.show("worst", link("See the worst queries →", scene.link("retrieval", order="worst")))
        return
    size = queries_per_page(scores, scores.retrievers)
    blocks.listing("queries", queries, size, lambda shown: rank_grids(scene, shown, models))


def _suspect_images(scene: Scene[ImageScores]) -> None:
    scores, table = scene.scores, image_errors.suspect_table(scene)
    sentences = [SUSPECTS]
    if len(scores.partitions) > 1:
        sentences.append("All partitions count.")
    if set(scores.retrievers) - set(scores.classifiers):
        sentences.append("A model without predictions votes with the labels of its top results.")
    blocks.section("Suspect labels", " ".join(sentences))
    if not table.items:
        blocks.text("none", NO_SUSPECTS)
        return
    pictures = st.container()
    tiles = [image_errors.suspect_tile(scene, suspect) for suspect in blocks.table("suspects", table, 14)]
    with pictures:
        blocks.show("suspect images", render("gallery", tiles=tiles, wide=False))


def _image_parts(scores: ImageScores) -> dict[str, Part]:
    offered = {}
    if scores.classifiers:
        offered["mistakes"] = Part("Mistakes", _mistakes)
    if scores.retrievers:
        offered["queries"] = Part("Failed queries", _failed_queries)
    if scores.benchmark.catalogue.classes:
        offered["suspects"] = Part("Suspect labels", _suspect_images)
    if scores.retrievers:
        offered["sensitivity"] = Part("Sensitivity", _retrieval_sensitivity)
    return offered


def _split_sensitivity(scene: Scene[SplitScores]) -> None:
    _sweep_chart(scene.scores, against_iou(scene.scores))
    _sweep_chart(scene.scores, against_tolerance(scene.scores))


def _retrieval_sensitivity(scene: Scene[ImageScores]) -> None:
    scores = scene.scores
    pickers.partition(scene, marks_median=False, width=260)
    _sweep_chart(scores, against_k(scores, scene.partition))
    if not longest_embedding(scores, scene.partition):
        return
    if (seconds := pca_sweep_seconds(scores, scene.partition)) > _SECONDS_UNASKED:
        wait = counted(round(seconds), "second") if seconds < 100 else counted(round(seconds / 60), "minute")
        if not url.toggle(f"Try other PCA sizes. That may take about {wait}", "sizes"):
            return
    _sweep_chart(scores, against_pca(scores, scene.partition))


def _sweep_chart(scores: AnyScores, sweep: Sweep) -> None:
    if sweep.curves:
        title = charts.sweep_title(sweep)
        blocks.section(
            title, f"{dependence(scores, sweep)} The dotted line marks the value in use.", key=sweep.setting
        )
        blocks.chart(sweep.setting, charts.sweep_lines(scores, sweep), title)


PAGE = Page("errors", "Errors", "troubleshoot", draw)
