"""What to fix first, which labels the models doubt, and whether the ranking depends on a setting."""

from collections.abc import Callable, Sequence
from typing import TypeVar, assert_never

import streamlit as st
from markupsafe import Markup

from pagelens.components import blocks, pickers
from pagelens.components.conditions import condition_pages
from pagelens.components.frame.shell import Page
from pagelens.components.pickers import Part
from pagelens.components.requirements import requirement_pages
from pagelens.components.state import url
from pagelens.scoring.analysis.gains import Gain, gain_metric, gains, queries_of_kind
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
from pagelens.scoring.core.notes import counted, quoted
from pagelens.scoring.images.findings.cases import chosen_images, failed_by_all
from pagelens.scoring.images.findings.suspects import suspects as suspect_images
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.splitting.findings.cases import confused_pages, errors_by_type, scored_errors
from pagelens.scoring.splitting.findings.conditions import drops
from pagelens.scoring.splitting.findings.errors import ERROR_KINDS
from pagelens.scoring.splitting.findings.suspects import suspects as suspect_pages
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.scoring.statistics.votes import shortlist_length
from pagelens.scoring.wording import scope
from pagelens.scoring.wording.suspects import about_suspects
from pagelens.scoring.wording.verdicts import dependence
from pagelens.views.agreement import why_unscored
from pagelens.views.elements import charts
from pagelens.views.elements.confusion import NO_ANSWER
from pagelens.views.elements.markup import link, render
from pagelens.views.elements.tables import Table
from pagelens.views.gains import METHOD, first_fix, gain_cards, gain_table
from pagelens.views.images import errors as image_errors
from pagelens.views.images.rank_grid import queries_per_page, rank_grids
from pagelens.views.images.tiles import gallery, image_tile
from pagelens.views.scene import Scene
from pagelens.views.splitting import errors as split_errors

Item = TypeVar("Item")

_EXCERPTS = 5
_TILES = 24
_FOR_COMPARISON = 6
_SECONDS_UNASKED = 3


def draw(scene: Scene[AnyScores]) -> None:
    scores = scene.scores
    if not scores.applicable():
        blocks.heading("Errors", why_unscored(scores))
        return
    blocks.heading("Errors")
    required = {"requirements": Part("Requirements", requirement_pages)} if configured(scores)[0] else {}
    pickers.part(_parts(scores) | required).draw(scene)


def _parts(scores: AnyScores) -> dict[str, Part]:
    """The parts that apply, by their name in the URL."""
    match scores:
        case SplitScores():
            conditions = {"conditions": Part("Conditions", condition_pages)} if drops(scores) else {}
            return _split_parts(scores) | conditions
        case ImageScores():
            return _image_parts(scores)
        case _:
            assert_never(scores)


def _typed_models(scores: SplitScores) -> list[ModelId]:
    return [model for model in scores.standings() if scores.matches(model).alignment.typed]


def _what_to_fix(scene: Scene[AnyScores]) -> None:
    scores = scene.scores
    with blocks.row(vertical_alignment="center"):
        answer = st.container()
        models = [model for model in scores.standings() if gain_metric(scores, model)] or scores.standings()
        model = pickers.model(scores, models, drops=["kind", "type"], width=220, label_visibility="collapsed")
        pickers.partition(scene, marks_median=False, width=110, label_visibility="collapsed")
    metric = gain_metric(scores, model) or scores.ranking_metric
    fixes = gains(scores, model, scene.partition)
    with answer:
        blocks.text("first fix", first_fix(scene, model, metric, fixes), "lead")
    if not fixes:
        return
    chosen = next((fix for fix in fixes if fix.kind == url.text("kind")), fixes[0])
    blocks.show("gains", gain_cards(scene, model, metric, fixes, chosen))
    if isinstance(scores, SplitScores):
        _segments_of_kind(scene.of(scores), model, chosen)
    elif chosen.classes:
        _images_of_pair(scene.of(scores), model, chosen)
    else:
        _queries_of_kind(scene.of(scores), model, chosen)
    with st.expander("All kinds, and how the gains are computed"):
        blocks.text("method", f"{METHOD} {scope.method(scores, medians=False, shown=[metric])}", "quiet")
        blocks.table("kinds", gain_table(scene, model, metric, fixes), 20)


def _segments_of_kind(scene: Scene[SplitScores], model: ModelId, fix: Gain) -> None:
    kind = next(kind for kind in ERROR_KINDS if str(kind) == fix.kind)
    by_type = errors_by_type(scene.scores, model, kind)
    options = {pickers.ALL: scored_errors(scene.scores, model)[kind]} | by_type

    def with_count(name: str) -> str:
        return f"{'All types' if name == pickers.ALL else name} ({len(options[name]):,})"

    with blocks.row(vertical_alignment="center"):
        blocks.text("kind", ERROR_KINDS[kind], "quiet")
        name = pickers.ALL
        if len(by_type) > 1:
            name = url.select(
                "Type", "type", list(options), shown=with_count, width=220, label_visibility="collapsed"
            )
    _cases(
        split_errors.clearest_first(scene.scores, model, options[name]),
        _EXCERPTS,
        lambda shown: split_errors.error_excerpts(scene, shown, model),
    )


def _images_of_pair(scene: Scene[ImageScores], model: ModelId, fix: Gain) -> None:
    true, predicted = fix.classes
    images = chosen_images(scene.scores, model, scene.partition, true, predicted or NO_ANSWER)
    _cases(images.tolist(), _TILES, lambda shown: gallery(scene, shown, [model]))
    if predicted and len(right := chosen_images(scene.scores, model, scene.partition, predicted, predicted)):
        blocks.text("likeness", f"For comparison, images that really are {quoted(predicted)}:", "quiet")
        tiles = [image_tile(scene, image) for image in right[:_FOR_COMPARISON].tolist()]
        blocks.show("real ones", render("gallery", tiles=tiles, wide=False))


def _queries_of_kind(scene: Scene[ImageScores], model: ModelId, fix: Gain) -> None:
    queries = queries_of_kind(scene.scores, model, scene.partition, fix.kind).tolist()
    blocks.text("kind", image_errors.QUERY_ERRORS[fix.kind], "quiet")
    _cases(queries, _EXCERPTS, lambda shown: rank_grids(scene, shown, [model]))


def _cases(items: Sequence[Item], size: int, draw: Callable[[Sequence[Item]], Markup]) -> None:
    """The pager is under the pictures, so that they start on the first screen."""
    blocks.show("listing cases", draw(items[url.part("cases", len(items), size)]))
    if len(items) > size:
        with blocks.row(vertical_alignment="center"):
            url.pager("cases", len(items), size)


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


def _shortlist(doubts: Sequence[float]) -> slice:
    """Say which of the suspects are listed, and give that part of them."""
    blocks.text("about suspects", about_suspects(doubts))
    return slice(shortlist_length(doubts))


def _votes(table: Table) -> None:
    if table.items:
        with st.expander("How the models voted"):
            blocks.text("doubt", "The doubt is the share of the vote that the label does not get.", "quiet")
            blocks.table("suspects", table)


def _suspect_segments(scene: Scene[SplitScores]) -> None:
    found = suspect_pages(scene.scores)
    listed = found[_shortlist([suspect.doubt for suspect in found])]
    _cases(listed, _EXCERPTS, lambda shown: split_errors.suspect_excerpts(scene, shown))
    _votes(split_errors.suspect_table(scene.scores, listed))


def _split_parts(scores: SplitScores) -> dict[str, Part]:
    offered = {"kinds": Part("What to fix", _what_to_fix)}
    if _typed_models(scores):
        offered["types"] = Part("Page types", _page_types)
    offered["suspects"] = Part("Suspect labels", _suspect_segments)
    return offered | {"sensitivity": Part("Sensitivity", _split_sensitivity)}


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
    found = suspect_images(scene.scores)
    listed = found[_shortlist([suspect.doubt for suspect in found])]
    blocks.show("suspect images", image_errors.suspect_gallery(scene, listed))
    _votes(image_errors.suspect_table(scene.scores, listed))


def _image_parts(scores: ImageScores) -> dict[str, Part]:
    offered = {"kinds": Part("What to fix", _what_to_fix)}
    if scores.retrievers:
        offered["queries"] = Part("Failed by all", _failed_queries)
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
