"""`pagelens duplicates`"""

from contextlib import closing
from typing import Annotated

import typer

from pagelens import scoring
from pagelens.cli.options import AsJson, Folder, NoCache, with_settings
from pagelens.cli.terminal import complain, figure, print_json, print_table, say, showing_progress
from pagelens.scoring.base.scores import JSON_FORMAT
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.settings import Settings
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.findings.copies import DUPLICATE, examined, without_copies
from pagelens.scoring.images.scores import ImageScores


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
    from pagelens.folders.importing.attributes import save_image_attribute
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
        rows.append([*model, *(figure(side.value(model, m)) for m in metrics for side in (scores, without))])
    print_table(rows, text_columns=2)
