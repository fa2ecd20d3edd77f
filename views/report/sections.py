"""What a report says, from the views that the app draws."""

import base64
from collections.abc import Iterator, Sequence

from markupsafe import Markup, escape

from pagelens.scoring.analysis.comparison import compare_within
from pagelens.scoring.analysis.correction_history import Effect
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.pairs import Change
from pagelens.scoring.base.selection import attribute, dividing_attributes
from pagelens.scoring.core.notes import counted
from pagelens.scoring.wording import numbers, scope, sentences, verdicts
from pagelens.views.agreement import pair_table, summary
from pagelens.views.briefing.drawing import deck_html, slide_html
from pagelens.views.briefing.slides import Deck
from pagelens.views.comparison import difference_table
from pagelens.views.corrections import effect_table, log_table
from pagelens.views.elements.markup import heading, paragraph, section, subheading, verdict
from pagelens.views.elements.tables import Cell, Table, text_column
from pagelens.views.kinds import views_of
from pagelens.views.overview.breakdowns import slice_table, slice_verdict
from pagelens.views.overview.leaderboard import caveat, leaderboard, published_table
from pagelens.views.overview.notes import notes_table
from pagelens.views.requirements import in_full
from pagelens.views.scene import Scene

Parts = Iterator[Markup]

_ATTRIBUTES, _SLICES = 3, 12
_NOTES = 50
_CORRECTIONS = 200
_ON_THE_FIRST_PAGE = ("recommendation", "result", "failure")
_AS_EVIDENCE = ("conditions", "cost")
_EXPLAINED = (*_ON_THE_FIRST_PAGE, *_AS_EVIDENCE)


def first_page(scene: Scene[AnyScores], deck: Deck) -> Parts:
    """What to do, on what evidence, and what still goes wrong."""
    scores, slides = scene.scores, {slide.key: slide for slide in deck.slides}
    yield heading(deck.name, f"{scope.extent(scores)}. {scores.benchmark.config.description}")
    if slides:
        # Only its button shows, until the slides are presented.
        yield deck_html(scene, deck, stacked=True)
    yield from (slide_html(scene, slides[key]) for key in _ON_THE_FIRST_PAGE if key in slides)
    if "requirements" in slides:
        yield paragraph(slides["requirements"].claim, "lead")


def evidence(scene: Scene[AnyScores], deck: Deck) -> Parts:
    """The conditions, the cost, the requirements and real pages, with no statistics."""
    yield from (slide_html(scene, slide) for slide in deck.slides if slide.key in _AS_EVIDENCE)
    if scene.scores.applicable():
        yield in_full(scene)
        yield from _differences(scene, *deck.pair) if deck.pair else ()
        yield from views_of(scene).worst_items()
    yield from _agreement(scene)


def statistics(scene: Scene[AnyScores], deck: Deck) -> Parts:
    if scene.scores.applicable():
        yield from _standings(scene)
        yield from _main_comparison(scene.scores, *deck.pair) if deck.pair else ()


def _standings(scene: Scene[AnyScores]) -> Parts:
    scores = scene.scores
    yield section("Leaderboard", f"Ranked by “{scores.ranking_metric.title}”.")
    yield _with_csv(leaderboard(scene, scores.main_metrics()))
    if (published := published_table(scores)).items:
        yield section("Published figures", caveat(scores)) + published.html()
    for name in dividing_attributes(scores.benchmark)[:_ATTRIBUTES] if scores.ranked() else ():
        if len(attribute(scores.benchmark, name).values) <= _SLICES:
            about = f"“{scores.ranking_metric.title}” with its 95% interval. {slice_verdict(scores, name)}"
            yield section(f"By {name}", about.strip()) + slice_table(scene, name).html()


def _main_comparison(scores: AnyScores, a: ModelId, b: ModelId) -> Parts:
    comparison = compare_within(scores, a, b)
    yield section(f"Comparison with {'the baseline' if a == scores.baseline else scores.label(a)}")
    yield verdict(verdicts.who_leads(comparison), verdicts.qualifications(comparison))
    main, every = (difference_table(comparison, scores.main_metrics(further=on)) for on in (False, True))
    yield main.html() + _csv_link(every, "Save all metrics as CSV")


def _differences(scene: Scene[AnyScores], a: ModelId, b: ModelId) -> Parts:
    scores = scene.scores
    if not all(scores.tally(model, scores.ranking_metric, scene.partition) for model in (a, b)):
        return
    found = views_of(scene).disagreements(a, b, scores.ranking_metric)
    sides: dict[Change, ModelId] = {"fixed": b, "broke": a}
    for change, right in sides.items():
        if cases := found.cases[change]:
            title = f"Only {scores.label(right)} is right"
            size = counted(len(cases), "case") + sentences.in_partition(scores, scene.partition)
            yield section(f"{title}: {size}") + found.draw(change, cases[: found.per_report])


def corrections(scores: AnyScores, found: Sequence[Effect], *, with_log: bool) -> Parts:
    used = "ignore them" if scores.settings.original_truth else "include them"
    yield section(
        "Corrections", f"A review gave, changed or confirmed labels. The other figures here {used}."
    )
    if found:
        yield _with_csv(effect_table(scores, found))
    if with_log:
        log = log_table(scores)
        part = (
            f": the last {_CORRECTIONS} of {len(log.items):,} rows" if len(log.items) > _CORRECTIONS else ""
        )
        yield subheading(f"The log{part}") + log.html(slice(_CORRECTIONS))


def _agreement(scene: Scene[AnyScores]) -> Parts:
    scores = scene.scores
    if scores.progress.reviewed == scores.progress.total:
        return
    unlabelled = views_of(scene).unlabelled()
    if (found := unlabelled.agreement).pairs:
        yield section("How much the models agree", f"{summary(scores, found)} {unlabelled.measure}")
        yield _with_csv(pair_table(scores, found))
        yield unlabelled.draw(found.unlabelled[: min(found.disputed, unlabelled.per_page)])


def method(deck: Deck, said: Markup) -> Parts:
    """The notes of the slides that the report shows, but for the sentences that it has `said` already."""
    yield section("Method and limits")
    for slide in deck.slides:
        if slide.key in _EXPLAINED and (notes := [note for note in slide.notes if escape(note) not in said]):
            yield Markup("<p><b>{}.</b> {}</p>").format(slide.title, " ".join(notes))


def basis(scores: AnyScores, fingerprint: str, release: str) -> Parts:
    """What a reader needs to understand the figures, and to get them again."""
    yield section("What the scores mean")
    yield _pairs("Metric", "Meaning", {m.title: numbers.definition(m) for m in scores.main_metrics()})
    if scores.notes:
        shown = f"The first {_NOTES} of {len(scores.notes):,}." if len(scores.notes) > _NOTES else ""
        yield section("Notes on the files", shown) + notes_table(scores.notes).html(slice(_NOTES))
    truth = "corrected truth" if scores.reviewed.corrected and not scores.settings.original_truth else "truth"
    yield section(
        "Settings", f"The fingerprint is a SHA-256 of the {truth} and of these models' results, as read."
    )
    facts = {name: str(value) for name, value in scores.options.items()}
    yield _pairs("Setting", "Value", facts | {"Fingerprint of the inputs": fingerprint, "Made with": release})


def _pairs(left: str, right: str, rows: dict[str, str]) -> Markup:
    columns = [text_column(left), text_column(right)]
    return Table(f"{left}s", columns, list(rows.items()), lambda row: [*map(Cell, row)], "prose").html()


def _with_csv(table: Table) -> Markup:
    return table.html() + _csv_link(table, "Save as CSV")


def _csv_link(table: Table, text: str) -> Markup:
    content = base64.b64encode(table.csv().encode("utf-8-sig")).decode()
    link = Markup('<p class="pl-on-screen"><a download="{}.csv" href="data:text/csv;base64,{}">{}</a></p>')
    return link.format(table.name.lower(), content, text)
