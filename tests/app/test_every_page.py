"""Every page opens with every ranking metric, whatever the benchmark lacks."""

import pytest

from pagelens import scoring
from pagelens.app import PAGES

from support.commands import pagelens
from support.folders import split_folder, table, write
from support.pages import Site

RIGHT, MERGED, UNTYPED = [("a", 1, 2), ("b", 3, 4)], [("a", 1, 4)], [(None, 1, 2), (None, 3, 4)]
TYPED_TRUTH, UNTYPED_TRUTH = dict.fromkeys("de", RIGHT), dict.fromkeys("de", UNTYPED)


def images(folder, partitioned=False, **models):
    files = {"labels.csv": table("id,label", zip("1234", "xyxy", strict=True))}
    if partitioned:
        for name, roles in {"p": "train train test test", "q": "test test train train"}.items():
            files[f"partitions/{name}.csv"] = table("id,role", zip("1234", roles.split(), strict=True))
    for model, saved in models.items():
        files |= {f"results/s/{model}/{name}.csv": content for name, content in saved.items()}
    return write(folder, files)


PREDICTIONS = {"predictions": "id,label\n1,x\n2,x\n3,x\n4,y\n"}
RANKINGS = {"rankings": "query,rank,id\n1,1,3\n2,1,3\n3,1,1\n4,1,2\n"}
SEARCH = {
    "queries.csv": "id,text\nq,What is due?\nr,Who signed?\n",
    "qrels.txt": "q 0 1 2\nq 0 2 0\nr 0 2 1\n",
    "results/s/m/run.txt": "q Q0 1 0 2 m\nq Q0 3 0 1 m\nr Q0 2 0 1 m\n",
    "results/s/n/run.txt": "q Q0 2 0 1 n\n",
}
BENCHMARKS = {
    "typed": lambda f: split_folder(f, TYPED_TRUTH, m=TYPED_TRUTH, n={"d": MERGED, "e": RIGHT}),
    "untyped": lambda f: split_folder(f, UNTYPED_TRUTH, m=UNTYPED_TRUTH, n=TYPED_TRUTH),
    "partial": lambda f: split_folder(f, TYPED_TRUTH, m={"d": MERGED}, n={"e": UNTYPED}),
    "one model": lambda f: split_folder(f, TYPED_TRUTH, m=UNTYPED_TRUTH),
    "no model": lambda f: split_folder(f, TYPED_TRUTH),
    "images": lambda f: images(f, True, m=PREDICTIONS | RANKINGS, n=PREDICTIONS | RANKINGS),
    "partial images": lambda f: images(f, True, m={"q/predictions": "id,label\n1,y\n"}, n=RANKINGS),
    "one image model": lambda f: images(f, m=PREDICTIONS),
    "no image model": images,
    "search": lambda f: write(f, SEARCH),
}
OPEN = {f"inputs/{name}.json": {"page_count": 4} for name in "uv"}
SPLITTERS = {"m": dict.fromkeys("du", RIGHT), "n": dict.fromkeys("duv", MERGED)}
CLASSIFIERS = {"m": PREDICTIONS | RANKINGS, "n": {"predictions": "id,label\n1,x\n2,y\n4,y\n"}}


def labelled(folder, labels, **models):
    rows = [(image, label, f"{image}.png") for image, label in zip("1234", labels, strict=True)]
    return write(images(folder, **models), {"labels.csv": table("id,label,path", rows)})


UNFINISHED = {
    "no truth": lambda f: write(split_folder(f, {}, **SPLITTERS), OPEN),
    "some truth": lambda f: write(split_folder(f, {"d": RIGHT}, **SPLITTERS), OPEN),
    "only documents": lambda f: write(f, OPEN),
    "no labels": lambda f: labelled(f, [""] * 4, **CLASSIFIERS),
    "some labels": lambda f: labelled(f, ["x", "", "x", ""], **CLASSIFIERS),
}
ERROR_PARTS = ("types", "suspects", "sensitivity", "queries")


def one_of_each_sort(metrics):
    """Pages treat alike the metrics that apply to the same models, and share a range and a direction."""
    return list({(m.applies or m.key, m.bounds, m.higher_is_better, m.unit): m for m in metrics}.values())


@pytest.mark.parametrize("name", BENCHMARKS)
def test_every_page_opens_with_every_ranking_metric(tmp_path, name):
    site, scores = Site(BENCHMARKS[name](tmp_path)), scoring.score(tmp_path)
    routes = [page.route for page in PAGES if page.needs_benchmark and page.fits(scores.benchmark)]
    assert {"", "compare", "errors", "briefing", "metrics"} <= set(routes)
    metrics = scores.metrics if name == "partial" else one_of_each_sort(scores.metrics)
    for route in routes:
        for metric in metrics:
            site.open(f"{route}?metric={metric.key.partition('@')[0]}&further=1")
        site.open(f"{route}?common=1")
    for part in ERROR_PARTS:
        site.open(f"errors?part={part}")
        site.open(f"errors?part={part}&common=1")


@pytest.mark.parametrize("name", UNFINISHED)
def test_every_page_and_command_works_before_the_truth_is_complete(tmp_path, name):
    folder = UNFINISHED[name](tmp_path / "benchmark")
    site, scores = Site(folder), scoring.score(folder)
    for route in [page.route for page in PAGES if page.needs_benchmark and page.fits(scores.benchmark)]:
        site.open(f"{route}?further=1&doc=u")
        site.open(f"{route}?common=1")
    for part in ERROR_PARTS:
        site.open(f"errors?part={part}")
    for route in ("", "briefing"):
        how = "labelled" if scores.progress.reviewed else "reviewed"  # their truth comes from files
        assert f"{scores.progress.reviewed} of {scores.progress.total} {how}" in site.open(route).text()

    report = ("report", "--no-images", "--out", tmp_path / "report.html")
    commands = [("score",), ("score", "--json", "--out", tmp_path / "out"), report, (*report, "--anonymise")]
    commands += [("compare", "m", "n"), ("compare", "m", "n", "--json")] if scores.models else []
    for command, *options in commands:
        assert pagelens(command, folder, *options).status == 0, command
    assert scores.progress.phrase in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize("name", ["typed", "images", "search"])
def test_every_page_opens_on_a_slice_with_groups(tmp_path, name):
    benchmark = scoring.open_benchmark(BENCHMARKS[name](tmp_path))
    items = {"typed": "de", "images": "1234", "search": "qr"}[name]
    rows = [(item, "fax" if place else "scan") for place, item in enumerate(items)]
    key = "document" if name == "typed" else "id"
    site = Site(write(tmp_path, {"attributes.csv": table(f"{key},source", rows)}))
    for page in PAGES:
        if page.needs_benchmark and page.fits(benchmark):
            assert "fax" in site.open(f"{page.route}?where=source%3Dfax&group_by=source").text()
