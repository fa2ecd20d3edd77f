"""What a report says, from the views that the app draws."""

import base64
from collections.abc import Iterator, Sequence

from markupsafe import Markup

from pagelens.scoring.analysis.comparison import compare_within
from pagelens.scoring.analysis.correction_history import Effect
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Change
from pagelens.scoring.base.selection import attribute, dividing_attributes
from pagelens.scoring.core.notes import counted
from pagelens.scoring.wording import numbers, sentences, verdicts
from pagelens.views.agreement import pair_table, summary
from pagelens.views.comparison import difference_table
from pagelens.views.corrections import effect_table, log_table
from pagelens.views.elements.markup import section, subheading, verdict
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


def standings(scene: Scene[AnyScores]) -> Parts:
    scores = scene.scores
    ranking = f"Ranked by “{scores.ranking_metric.title}”."
    yield section("Leaderboard", f"{ranking} {scores.method()} {scores.caveat}".strip())
    yield _with_csv(leaderboard(scene, scores.main_metrics()))
    yield in_full(scene)
    if (published := published_table(scores)).items:
        yield section("Published figures", caveat(scores)) + published.html()
    for name in dividing_attributes(scores.benchmark)[:_ATTRIBUTES] if scores.ranked() else ():
        if len(attribute(scores.benchmark, name).values) <= _SLICES:
            about = f"“{scores.ranking_metric.title}” with its 95% interval. {slice_verdict(scores, name)}"
            yield section(f"By {name}", about.strip()) + slice_table(scene, name).html()


def main_comparison(scene: Scene[AnyScores]) -> Parts:
    scores = scene.scores
    if (a := scores.rival) is None:
        return
    b = scores.ranked()[0]
    comparison = compare_within(scores, a, b)
    more = verdicts.qualifications(comparison)
    title = "Comparison with the baseline" if a == scores.baseline else "Comparison of the top two"
    yield section(title, f"{scores.label(b)} against {scores.label(a)}.")
    yield verdict(verdicts.who_leads(comparison), more)
    yield _with_csv(difference_table(comparison, scores.main_metrics(further=True)))
    if not all(scores.tally(model, scores.ranking_metric, scene.partition) for model in (a, b)):
        return
    found = views_of(scene).disagreements(a, b, scores.ranking_metric)
    sides: dict[Change, tuple[ModelId, ModelId]] = {"fixed": (b, a), "broke": (a, b)}
    for change, (right, wrong) in sides.items():
        if cases := found.cases[change]:
            title = f"{scores.label(right)} is right where {scores.label(wrong)} is wrong"
            size = counted(len(cases), "case") + sentences.in_partition(scores, scene.partition)
            yield subheading(f"{title}: {size}") + found.draw(change, cases[: found.per_report])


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


def agreement(scene: Scene[AnyScores]) -> Parts:
    scores = scene.scores
    if scores.progress.reviewed == scores.progress.total:
        return
    unlabelled = views_of(scene).unlabelled()
    if (found := unlabelled.agreement).pairs:
        yield section("How much the models agree", f"{summary(scores, found)} {unlabelled.measure}")
        yield _with_csv(pair_table(scores, found))
        yield unlabelled.draw(found.unlabelled[: min(found.disputed, unlabelled.per_page)])


def basis(scores: AnyScores, fingerprint: str, release: str) -> Parts:
    """What a reader needs to understand the figures, and to get them again."""
    yield section("What the scores mean")
    yield _pairs(
        "Metric", "Meaning", {m.title: numbers.definition(m) for m in scores.main_metrics(further=True)}
    )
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
    content = base64.b64encode(table.csv().encode("utf-8-sig")).decode()
    link = Markup(
        '<p class="pl-on-screen"><a download="{}.csv" href="data:text/csv;base64,{}">Save as CSV</a></p>'
    )
    return table.html() + link.format(table.name.lower(), content)
