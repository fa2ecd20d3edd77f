"""A comparison as a comment on a pull request, in GitHub's Markdown."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from pagelens.scoring.analysis.comparison import Comparison, Difference, Record
from pagelens.scoring.analysis.requirements import Checked, checked, configured
from pagelens.scoring.base.pairs import paired
from pagelens.scoring.core.notes import counted
from pagelens.scoring.statistics.ranking import EQUAL_WITHIN, item_gains
from pagelens.scoring.wording import numbers, requirements, scope, verdicts
from pagelens.scoring.wording.sentences import in_partition
from pagelens.scoring.wording.summaries import difference_cells
from pagelens.views.exports.table_formats import markdown_text

# With these limits a comment stays below the 65,536 characters that GitHub accepts.
_WORSE_SHOWN, _BETTER_SHOWN, _NOTES_SHOWN = 20, 10, 3
_REQUIREMENTS_SHOWN, _FAILURES_SHOWN = 10, 5
_LONGEST_NAME, _LONGEST_SENTENCE = 80, 500
_WORD_JOINER = "&#8288;"


def comment(
    comparison: Comparison,
    failures: Sequence[str] | None,
    warnings: Sequence[str],
    checks: Sequence[str] = (),
) -> str:
    """The verdict, the table of metrics, and the items that changed.

    `failures` is None without a gate, and `checks` are the gate's requirements.
    """
    scores = comparison.scores
    a, b = _labels(comparison)
    said = [*verdicts.qualifications(comparison), verdicts.unanswered(scores), *scores.progress.sentences]
    blocks = [
        f"### {b} against {a} on {_text(scores.benchmark.name, _LONGEST_NAME)}",
        *([] if failures is None else _gate(failures, warnings)),
        f"**{_text(verdicts.who_leads(comparison))}**",
        " ".join(_text(sentence) for sentence in said if sentence),
        _metric_table(comparison),
        *_requirements(comparison, checks),
        *_changed_items(comparison),
        *_problems(comparison),
        _text(scope.method(scores, medians=not comparison.named)),
    ]
    return "\n\n".join(filter(None, blocks))


def paragraphs(sentences: Iterable[str]) -> str:
    return "\n\n".join(map(_text, sentences))


def _gate(failures: Sequence[str], warnings: Sequence[str]) -> list[str]:
    outcome = "❌ **The check failed.**" if failures else "✅ **The check passed.**"
    more = [f"There are {len(failures):,} failures in all."] if len(failures) > _FAILURES_SHOWN else []
    return [
        " ".join([outcome, *map(_text, failures[:_FAILURES_SHOWN]), *more]),
        *(f"⚠️ {_text(warning)}" for warning in warnings),
    ]


def _metric_table(comparison: Comparison) -> str:
    a, b = _labels(comparison)

    def row(found: Difference) -> list[str]:
        title = _text(found.metric.title) + ("" if found.metric.higher_is_better else " (lower is better)")
        of_a, of_b, change, interval, test, record = difference_cells(comparison, found)
        return [title, _text(of_a), _text(of_b), change, interval, _text(test), record]

    reported = [comparison.reported.get(metric.key) for metric in comparison.scores.main_metrics()]
    header = ["Metric", a, b, "Change", "95% interval", "Test", f"{b} wins / ties / loses"]
    return _table(header, [row(found) for found in reported if found])


def _requirements(comparison: Comparison, checks: Sequence[str]) -> list[str]:
    """Both models on the config's requirements and the gate's, with the candidate's failures first."""
    scores = comparison.scores
    sides = (checked(scores, model, checks, comparison.scope) for model in (comparison.a, comparison.b))
    pairs = sorted(zip(*sides, strict=True), key=lambda pair: not pair[1].failed)

    def cell(found: Checked) -> str:
        basis = requirements.basis(scores, found)
        return _text(requirements.marked(found) + (f" ({basis})" if basis else ""))

    rows = [
        [_text(requirements.stated(pair[0].requirement), 2 * _LONGEST_NAME), *map(cell, pair)]
        for pair in pairs[:_REQUIREMENTS_SHOWN]
    ]
    ungated = [b for _, b in pairs if b.failed and b.requirement.check not in map(str.strip, checks)]
    return [
        _table(["Requirement", *_labels(comparison)], rows),
        f"{len(rows)} of {len(pairs):,} requirements are listed." if len(pairs) > len(rows) else "",
        f"⚠️ {_labels(comparison)[1]} fails {counted(len(ungated), 'requirement')} of the config. "
        "Only those given with `--require` fail the check."
        if ungated
        else "",
        *(f"⚠️ {_text(problem.message)}" for problem in configured(scores)[1][:_NOTES_SHOWN]),
    ]


def _changed_items(comparison: Comparison) -> list[str]:
    """The items on which the ranking metric changed, the largest loss first."""
    scores, metric = comparison.scores, comparison.scores.ranking_metric
    if not (pair := paired(scores, comparison.a, comparison.b, metric, comparison.partition)):
        return []
    gains = item_gains(metric, *pair)
    record, (one, many) = Record.of(gains), scores.item_noun(metric)
    where = _text(f"“{metric.title}”{in_partition(scores, comparison.partition)}")
    if not (changed := record.wins + record.losses):
        return [f"No {one} changed on {where}."]
    worse, better = (
        [row for row in np.argsort(-sign * gains, kind="stable")[:most] if sign * gains[row] > EQUAL_WITHIN]
        for sign, most in ((-1, _WORSE_SHOWN), (1, _BETTER_SHOWN))
    )
    sides = [(tally.per_item, tally.answered) for tally in pair]
    rows = [
        [
            _text(scores.item_title(int(pair[0].items[row])), _LONGEST_NAME),
            *(_text(numbers.shown(metric, of[row])) if has[row] else "no answer" for of, has in sides),
            "worse" if gains[row] < 0 else "better",
        ]
        for row in [*worse, *better]
    ]
    return [
        f"**{changed:,} of {counted(len(gains), one, many)} changed** on {where}: "
        f"{record.losses:,} got worse, and {record.wins:,} got better.",
        _table([one.capitalize(), *_labels(comparison), "Change"], rows),
        f"The largest changes are listed, and {changed - len(rows):,} more are not."
        if changed > len(rows)
        else "",
    ]


def _problems(comparison: Comparison) -> list[str]:
    if not (problems := [note for note in comparison.scores.notes if note.problem]):
        return []
    return [
        f"The files have {counted(len(problems), 'problem')}, which `pagelens check` lists in full:",
        "\n".join(f"- {_text(str(note))}" for note in problems[:_NOTES_SHOWN]),
    ]


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [header, ["---", *("---:" for _ in header[1:])], *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if rows else ""


def _labels(comparison: Comparison) -> list[str]:
    return [_text(comparison.scores.label(model), _LONGEST_NAME) for model in (comparison.a, comparison.b)]


def _text(text: str, longest: int = _LONGEST_SENTENCE) -> str:
    """One line that is no markup and no link, and that mentions no person and no issue."""
    line = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    if len(line) > longest:
        line = f"{line[: longest // 2]}…{line[-longest // 2 :]}"
    line = markdown_text(line).replace("#", "\\#")
    # GitHub finds mentions and references in the rendered text, where a backslash is gone.
    line = re.sub(r"(@(?=[A-Za-z])|#(?=\d))", rf"\1{_WORD_JOINER}", line)
    line = re.sub(r"(?i)(www)\.", r"\1\\.", line)
    # At the start of a line, these would open a quotation or a list.
    return re.sub(r"^(\d*)([>+-]|[.)](?= ))", r"\1\\\2", line)
