"""`pagelens compare`"""

from typing import Annotated

import typer

from pagelens import scoring
from pagelens.cli.options import AsJson, Folder, with_settings
from pagelens.cli.requirements import Require, print_requirements, warn_of_config
from pagelens.cli.terminal import (
    FAILED,
    complain,
    figure,
    print_json,
    print_markdown,
    print_notes,
    print_table,
    say,
    showing_progress,
)
from pagelens.scoring.analysis.comparison import Comparison
from pagelens.scoring.analysis.gate import Gate
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.analysis.requirements import checked, enforced
from pagelens.scoring.base.scores import Row
from pagelens.scoring.core.notes import InputError, counted
from pagelens.scoring.core.settings import Settings
from pagelens.scoring.wording import requirements, scope, sentences, verdicts
from pagelens.scoring.wording.summaries import claimed
from pagelens.views.agreement import summary
from pagelens.views.exports import pull_request
from pagelens.views.kinds import views_of
from pagelens.views.scene import NoPictures, Scene


@with_settings
def compare(
    folder: Folder,
    a: Annotated[str, typer.Argument(metavar="A", help="The baseline: MODEL, or SET/MODEL.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The model to judge.")],
    as_json: AsJson = False,
    fail_on_regression: Annotated[
        bool, typer.Option("--fail-on-regression", help="Exit 1 if B is worse on the ranking metric.")
    ] = False,
    partition: Annotated[
        str | None, typer.Option(metavar="NAME", help="Judge in this partition only, not over all.")
    ] = None,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print a pull request comment.")] = False,
    max_drop: Annotated[
        float | None,
        typer.Option(metavar="D", help="Exit 1 if B is worse than A by more than this, such as 0.02."),
    ] = None,
    minimum: Annotated[
        float | None,
        typer.Option("--min", metavar="SCORE", help="Exit 1 if B's score is worse than this, such as 0.9."),
    ] = None,
    require: Require = None,
    every_metric: Annotated[
        bool, typer.Option("--all", help="Print every metric, not only the main ones.")
    ] = False,
    *,
    settings: Settings,
) -> None:
    """Say whether B is better than A, and how sure that is."""
    if as_json and markdown:
        raise InputError("Choose one of --json and --markdown.")
    gate, checks = Gate(fail_on_regression, max_drop, minimum), require or []
    is_gated = gate.is_set or bool(checks)
    with showing_progress():
        benchmark = scoring.open_benchmark(folder)
        # The other models of the two result sets count for Holm's correction, as they do in the app.
        models = benchmark.models(*(benchmark.find_model(name).results for name in (a, b)))
        scores = scoring.score(benchmark, settings, models=[a, b])
        if is_gated and not scores.progress.reviewed:
            raise InputError(f"{sentences.NO_TRUTH} {sentences.HOW_TO_LABEL}", folder)
        comparison = scoring.compare(scoring.score(benchmark, settings, models=models), a, b, partition)
        failures, warnings = (
            gate.failures(comparison, str if as_json else scores.label),
            gate.warnings(comparison),
        )
        unmet = enforced(comparison.scores, [comparison.b], checks, comparison.scope)
        failures += [requirements.sentence(comparison.scores, failure) for failure in unmet]
    if as_json:
        outcome = {"passed": not failures, "failures": failures, "warnings": warnings}
        more: Row = {"review": scores.progress.to_json(), "gate": outcome if is_gated else None}
        if found := checked(comparison.scores, comparison.b, checks, comparison.scope):
            more["requirements"] = [one.to_json() for one in found]
        print_json(comparison.to_json() | more)
    elif not scores.progress.reviewed:
        _print_agreement(scores, markdown)
    elif markdown:
        print_markdown(pull_request.comment(comparison, failures if is_gated else None, warnings, checks))
    else:
        _print_comparison(scores, comparison, checks, every_metric)
    warn_of_config(scores)
    for sentence in [*(f"Warning: {warning}" for warning in warnings), *failures]:
        complain(sentence)
    if failures:
        raise typer.Exit(FAILED)


def _print_agreement(scores: AnyScores, markdown: bool) -> None:
    agreement = views_of(Scene(scores, NoPictures())).unlabelled().agreement
    said = [f"{sentences.NO_TRUTH} {sentences.HOW_TO_LABEL}", summary(scores, agreement)]
    if markdown:
        print_markdown(pull_request.paragraphs(said))
    else:
        for line in said:
            say(line)


def _print_comparison(
    scores: AnyScores, comparison: Comparison, checks: list[str], every_metric: bool
) -> None:
    a, b = scores.label(comparison.a), scores.label(comparison.b)
    for sentence in [verdicts.who_leads(comparison), *verdicts.cautions(comparison)]:
        say(sentence)
    say()
    rows = [["metric", a, b, "change", "95% interval", "p", "wins", "ties", "losses"]]
    keys = comparison.reported if every_metric else [metric.key for metric in scores.main_metrics()]
    for found in filter(None, map(comparison.reported.get, keys)):
        key = found.metric.key
        ends, p, lacking = claimed(comparison, found)
        interval = " to ".join(f"{end:+.4f}" for end in ends or ()) or lacking
        figures = [figure(found.a), figure(found.b), f"{found.value:+.4f}", interval, figure(p)]
        name = key if found.metric.higher_is_better else f"{key} (lower is better)"
        rows.append([name, *figures, *map(str, found.record)])
    print_table(rows)
    print_requirements(comparison.scores, [comparison.a, comparison.b], checks, comparison.scope)
    say()
    said = [
        verdicts.unanswered(scores),
        *verdicts.limits(comparison),
        scope.method(scores, medians=not comparison.named),
    ]
    if hidden := len(comparison.reported) - len(rows[1:]):
        said.append(f"--all adds {counted(hidden, 'more metric')}.")
    for sentence in filter(None, said):
        say(sentence)
    print_notes(scores.notes)
