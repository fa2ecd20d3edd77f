"""`pagelens check` and `pagelens duplicates`, which look for faults in a benchmark."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from pagelens import scoring
from pagelens.cli.options import AsJson, Folder, NoCache, with_settings
from pagelens.cli.terminal import FAILED, complain, figure, print_json, print_table, say, showing_progress
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.analysis.requirements import configured
from pagelens.scoring.base.scores import JSON_FORMAT, model_columns
from pagelens.scoring.core.csv_files import label_map_csv
from pagelens.scoring.core.notes import InputError, Note
from pagelens.scoring.core.settings import Settings
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.findings.copies import DUPLICATE, examined, without_copies
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.splitting.benchmark import SplitBenchmark
from pagelens.scoring.splitting.label_draft import draft_label_map, under_map
from pagelens.scoring.splitting.label_map import map_of
from pagelens.scoring.wording import numbers, scope, sentences


@with_settings
def check(
    folder: Folder,
    as_json: AsJson = False,
    draft_map: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write a label map, drafted from names and page overlap."),
    ] = None,
    *,
    settings: Settings,
) -> None:
    """Say what a folder holds and how it was read, and list every problem. Exit 1 if there is one."""
    scores, notes = examine(folder, settings)
    if draft_map:
        _write_draft(scores, draft_map)
    if as_json:
        print_json(_as_json(scores, notes))
    else:
        print_findings(scores, notes)
    if any(note.problem for note in notes):
        raise typer.Exit(FAILED)


def examine(folder: Path, settings: Settings) -> tuple[AnyScores, list[Note]]:
    from pagelens.folders.check import all_notes
    from pagelens.media.pictures import Renderer

    with showing_progress(), closing(Renderer(workers=1)) as renderer:
        scores = scoring.score(folder, settings)
        for model in scores.models:
            scores.coverage(model)
        return scores, [*all_notes(scores.benchmark, renderer.page_count), *configured(scores)[1]]


def print_findings(scores: AnyScores, notes: Sequence[Note]) -> None:
    from pagelens.folders.check import readings
    from pagelens.views.overview.notes import contents_table, notes_summary, reading_sentence

    say(f"{scores.benchmark.name}: {scope.extent(scores)}")
    say()
    if scores.models:
        columns, rows = contents_table(scores).without("file")
        print_table([[column.title for column in columns], *([str(cell) for cell in row] for row in rows)], 3)
    else:
        say(sentences.NO_RESULTS)
    say()
    if files_read := readings(scores.benchmark):
        say("How each file was read:")
        for reading in files_read:
            say(f"  {reading_sentence(reading)}")
        say()
    for note in notes:
        say(f"{'Problem' if note.problem else 'Remark'}: {note}")
    if scores.benchmark.has_types_to_map:
        say("To draft a label map, run `pagelens check FOLDER --draft-map FILE`.")
    say(f"Found {notes_summary(notes)}.")


def _as_json(scores: AnyScores, notes: Sequence[Note]) -> dict[str, object]:
    from pagelens.folders.check import readings

    models = [
        model_columns(model)
        | {"formats": scores.benchmark.results[model].formats, "coverage": scores.coverage(model)._asdict()}
        for model in scores.models
    ]
    about = {"format": JSON_FORMAT, "benchmark": scores.benchmark.name, "kind": scores.benchmark.kind}
    how_read = [reading._asdict() for reading in readings(scores.benchmark)]
    return {**about, "models": models, "notes": [asdict(note) for note in notes], "readings": how_read}


def _write_draft(scores: AnyScores, path: Path) -> None:
    from pagelens.folders.new_files import add_files

    benchmark = scores.benchmark.require(SplitBenchmark, "A label map")
    draft = draft_label_map(benchmark)
    add_files({path: label_map_csv(draft)})
    mapped, metric = under_map(scores, map_of(draft)), scores.ranking_metric
    for model in scores.ranked():
        before, after = (numbers.shown(metric, found.value(model, metric)) for found in (scores, mapped))
        if before != after:
            complain(f"The draft takes {scores.label(model)} from {before} to {after} on {metric.title}.")
    complain(f"Wrote {path}. Check each row. It applies once it is the benchmark's label_map.csv.")


@with_settings
def duplicates(
    folder: Folder,
    as_json: AsJson = False,
    save: Annotated[
        bool, typer.Option("--save", help="Write the attribute duplicate, yes or no, to attributes.csv.")
    ] = False,
    no_cache: NoCache = False,
    *,
    settings: Settings,
) -> None:
    """Find the images that are copies of each other, and print the scores without them."""
    from pagelens.folders.importing.plan import save_image_attribute
    from pagelens.media.copies import find_copies
    from pagelens.media.pictures import Renderer
    from pagelens.views.images.copies import WITHOUT_COPIES, faults, summary

    with showing_progress(), closing(Renderer(keep=not no_cache)) as renderer:
        scores = scoring.score(
            scoring.open_benchmark(folder).require(ImageBenchmark, "Finding copies"), settings
        )
        copies = find_copies(scores.benchmark, renderer)
        if not copies.compared + copies.blank:
            raise InputError("No picture of this benchmark can be read. `pagelens check` says why.", folder)
        groups, catalogue = examined(scores.benchmark, copies.groups), scores.benchmark.catalogue
        without = without_copies(scores, copies)
        if without:
            without.applicable()
    if save:
        has_copy = copies.mask(len(catalogue))
        values = {name: "yes" if has_copy[image] else "no" for name, image in catalogue.positions.items()}
        path = save_image_attribute(scores.benchmark.folder, DUPLICATE, values)
        complain(f"Wrote {path}. Any command now leaves the copies out with --where {DUPLICATE}=no.")
    if as_json:
        listed = [
            {
                "ids": [catalogue.ids[image] for image in group.images],
                "labels": group.labels,
                "leaks": group.leaks,
            }
            for group in groups
        ]
        counts = {"compared": copies.compared, "blank": copies.blank, "unreadable": copies.unreadable}
        print_json(
            {
                "format": JSON_FORMAT,
                "groups": listed,
                **counts,
                "without_copies": without and without.summary_rows(),
            }
        )
        return
    say(" ".join(summary(copies, groups)))
    for group in groups:
        say(" ".join([f"  {', '.join(catalogue.ids[image] for image in group.images)}.", *faults(group)]))
    if without:
        say()
        _print_scores(scores, without)
        say(WITHOUT_COPIES)


def _print_scores(scores: ImageScores, without: ImageScores) -> None:
    metrics = scores.main_metrics()
    rows = [["results", "model", *(title for metric in metrics for title in (metric.key, "without copies"))]]
    for model in scores.standings():
        rows.append(
            [
                model.results,
                scores.label(model),
                *(figure(side.value(model, m)) for m in metrics for side in (scores, without)),
            ]
        )
    print_table(rows, text_columns=2)
