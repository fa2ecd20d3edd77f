import doctest
import re

from pagelens.scoring.core import limits
from pagelens.scoring.core.config import Config

from support.folders import PACKETS, PAGES, ROOT, metrics

DOCS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(name):
    return (ROOT / "docs" / name).read_text()


def test_the_librarys_examples_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    outcome = doctest.testfile("docs/library.md", module_relative=False)
    assert outcome.attempted and not outcome.failed


def test_every_link_leads_to_a_file_and_a_heading():
    for doc in DOCS:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", doc.read_text()):
            target = doc.parent / file if file else doc
            assert target.exists(), (doc.name, file)
            if anchor:
                headings = re.findall("^#+ (.*)", target.read_text(), re.MULTILINE)
                assert anchor in [heading.lower().replace(" ", "-") for heading in headings], (
                    doc.name,
                    anchor,
                )


def test_every_metric_and_limit_is_documented():
    for key in [*metrics(PACKETS), *metrics(PAGES)]:
        assert f"`{key.replace('@10', '@K')}`" in text_of("metrics.md")
    for name, value in vars(limits).items():
        if name.isupper() and name not in ("MB", "REPORT_BYTES"):
            written = f"{value // limits.MB:,} MB" if name.endswith("BYTES") else f"{value:,}"
            assert f"| {written} |" in text_of("limits.md"), name


def test_the_example_configs_are_valid():
    folders, running = (
        re.findall("```json\n(.*?)```", text_of(name), re.DOTALL) for name in ("folders.md", "running.md")
    )
    published, named, paid = map(Config.model_validate_json, [*folders[-2:], running[-1]])
    assert published.published and named.names and named.baseline and paid.models and paid.subdocuments
