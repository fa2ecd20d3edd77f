"""What a report says, from the views that the app draws."""

import base64
from collections.abc import Iterator

from markupsafe import Markup

from pagelens.scoring.benchmark import ModelId
from pagelens.scoring.discovery import AnyScores
from pagelens.scoring.images import cases as image_cases
from pagelens.scoring.images.scores import ImageScores, is_classification
from pagelens.scoring.notes import counted
from pagelens.scoring.splitting import cases as split_cases
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.scoring.statistics.comparison import Change, compare_within
from pagelens.views import sentences, verdicts
from pagelens.views.comparison import difference_table
from pagelens.views.elements import numbers
from pagelens.views.elements.markup import paragraph, render
from pagelens.views.elements.tables import Cell, Table, text_column
from pagelens.views.heat_map import worst_documents
from pagelens.views.images.classes import images_of
from pagelens.views.images.rank_grid import ordered_queries, queries_per_page, rank_grids, retrieval_summary
from pagelens.views.images.tiles import gallery
from pagelens.views.leaderboard import leaderboard, shown_metrics
from pagelens.views.notes import notes_table
from pagelens.views.published import caveat, published_table
from pagelens.views.scene import Scene
from pagelens.views.splitting.errors import case_excerpts
from pagelens.views.splitting.strip import EXCERPT_PAGES, excerpt, legend, strip
from pagelens.views.splitting.tables import document_scores

Parts = Iterator[Markup]

_WORST, _MODELS_DRAWN, _CASES, _IMAGES, _NOTES = 5, 8, 3, 16, 50
_LONGEST_STRIP = 6000


def standings(scene: Scene[AnyScores]) -> Parts:
    scores = scene.scores
    yield _section("Leaderboard", f"Ranked by “{scores.ranking_metric.title}”. {sentences.method(scores)}")
    yield _with_csv(leaderboard(scene, shown_metrics(scores)))
    if (published := published_table(scores)).items:
        yield _section("Published figures", caveat(scores)) + published.html()


def top_two(scene: Scene[AnyScores]) -> Parts:
    if len(ranked := scene.scores.ranked()) < 2:
        return
    a, b = ranked[1], ranked[0]
    comparison = compare_within(scene.scores, a, b, scene.partition)
    scores = scene.scores
    more = [verdicts.across_partitions(comparison), verdicts.dissent(comparison)]
    yield _section("Comparison of the top two", f"A is {scores.label(a)}, and B is {scores.label(b)}.")
    yield render("verdict", lead=verdicts.who_leads(comparison, comparison.main), more=more, links=[])
    yield _with_csv(difference_table(comparison, shown_metrics(scores, further=True)))
    if comparison.main is None:
        return
    sides: dict[Change, tuple[ModelId, ModelId]] = {"fixed": (b, a), "broke": (a, b)}
    for change, (right, wrong) in sides.items():
        if isinstance(scores, SplitScores):
            cases = split_cases.disagreements(scores, a, b)[change]
            count, drawing = len(cases), case_excerpts(scene.of(scores), cases[:_CASES], [b, a])
        else:
            found = image_cases.disagreements(scores, a, b, scores.ranking_metric, scene.partition)[
                change
            ].tolist()
            labels = is_classification(scores.ranking_metric)
            draw, most = (gallery, 2 * _CASES) if labels else (rank_grids, 1)
            count, drawing = len(found), draw(scene.of(scores), found[:most], [b, a])
        if count:
            title = f"{scores.label(right)} is right where {scores.label(wrong)} is wrong"
            yield _subheading(f"{title}: {counted(count, 'case')}, beginning with") + drawing


def worst(scene: Scene[AnyScores]) -> Parts:
    scores = scene.scores
    return (
        _worst_documents(scene.of(scores))
        if isinstance(scores, SplitScores)
        else _worst_images(scene.of(scores))
    )


def basis(scores: AnyScores, fingerprint: str, release: str) -> Parts:
    """What a reader needs to understand the figures, and to get them again."""
    yield _section("What the scores mean")
    yield _pairs(
        "Metric", "Meaning", {m.title: numbers.definition(m) for m in shown_metrics(scores, further=True)}
    )
    if scores.notes:
        shown = f"The first {_NOTES} of {len(scores.notes):,}." * (len(scores.notes) > _NOTES)
        yield _section("Notes on the files", shown) + notes_table(scores.notes).html(slice(_NOTES))
    yield _section(
        "Settings", "The fingerprint is a SHA-256 of the truth and of these models' results, as read."
    )
    facts = {name: str(value) for name, value in scores.options.items()}
    yield _pairs("Setting", "Value", facts | {"Fingerprint of the inputs": fingerprint, "Made with": release})


def _worst_documents(scene: Scene[SplitScores]) -> Parts:
    scores, models = scene.scores, scene.scores.standings()[:_MODELS_DRAWN]
    best = f" The best {_MODELS_DRAWN} models are drawn." * (len(scores.models) > _MODELS_DRAWN)
    yield _section(
        "The worst documents", f"By the models' mean score on “{scores.ranking_metric.title}”.{best}"
    )
    positions = worst_documents(scores)[:_WORST]
    # Paper cannot scroll, so it gets the first mistakes. They are drawn first, while pictures have room.
    printed = {position: _first_mistakes(scene, position, models) for position in positions}
    for position in positions:
        yield _subheading(scores.item_name(position))
        yield document_scores(scores, position, shown_metrics(scores)).html()
        if scores.benchmark.documents[position].page_count > _LONGEST_STRIP:
            yield paragraph("It is too long to be drawn whole.", "quiet") + printed[position]
        else:
            yield strip(scene, position, models) + Markup('<div class="pl-on-paper">{}</div>').format(
                printed[position]
            )


def _first_mistakes(scene: Scene[SplitScores], position: int, models: list[ModelId]) -> Markup:
    pages: list[int] = []
    for page in sorted(
        {page for model in models for page in split_cases.error_pages(scene.scores, model, position)}
    ):
        if len(pages) < 2 and (not pages or page >= pages[-1] + EXCERPT_PAGES):
            pages.append(page)
    return Markup().join([*(excerpt(scene, position, models, page) for page in pages or [1]), legend()])


def _worst_images(scene: Scene[ImageScores]) -> Parts:
    scores = scene.scores
    if searchers := scores.ranked(scores.metric("map"))[:_MODELS_DRAWN]:
        queries = ordered_queries(scene, searchers[0], "worst")[
            : min(_WORST, queries_per_page(scores, searchers))
        ]
        yield _section(f"The worst searches of {scores.label(searchers[0])}", retrieval_summary(scene))
        yield rank_grids(scene, queries.tolist(), searchers)
    for model in scores.ranked(scores.metric("accuracy"))[:1]:
        images, description = images_of(scene, model, "", "")
        yield _section(f"The worst mistakes of {scores.label(model)}", description)
        yield gallery(scene, images[:_IMAGES].tolist(), [model])


def _section(title: str, detail: str = "") -> Markup:
    return render("section", title=title, detail=detail, name="")


def _subheading(text: str) -> Markup:
    return Markup("<h3>{}</h3>").format(text)


def _pairs(left: str, right: str, rows: dict[str, str]) -> Markup:
    columns = [text_column(left), text_column(right)]
    return Table(f"{left}s", columns, list(rows.items()), lambda row: [*map(Cell, row)], "prose").html()


def _with_csv(table: Table) -> Markup:
    content = base64.b64encode(table.csv().encode("utf-8-sig")).decode()
    link = Markup(
        '<p class="pl-on-screen"><a download="{}.csv" href="data:text/csv;base64,{}">Save as CSV</a></p>'
    )
    return table.html() + link.format(table.name.lower(), content)
