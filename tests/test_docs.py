import doctest
import re

from pagelens.scoring.core import limits
from pagelens.scoring.core.config import Config

from support.folders import PACKETS, PAGES, ROOT, metrics
from support.manual import DOCS, examples, text_of


def test_the_librarys_examples_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    outcome = doctest.testfile("docs/reference/library.md", module_relative=False)
    assert outcome.attempted and not outcome.failed


def test_every_link_leads_to_a_file_and_a_heading():
    for doc in [ROOT / "README.md", *DOCS.rglob("*.md")]:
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
        assert f"`{key.replace('@10', '@K')}`" in text_of("reference/metrics.md")
    for name, value in vars(limits).items():
        if name.isupper() and name not in ("MB", "REPORT_BYTES"):
            written = f"{value // limits.MB:,} MB" if name.endswith("BYTES") else f"{value:,}"
            assert f"| {written} |" in text_of("reference/limits.md"), name


def test_the_example_configs_are_valid():
    named, paid = (
        Config.model_validate_json(examples(f"reference/{page}.md", "json")[-1])
        for page in ("folders", "models")
    )
    assert named.published and named.names and named.baseline and paid.models and paid.subdocuments


def test_the_reference_has_every_page_and_config_key():
    for page in DOCS.glob("*/*.md"):
        assert f"({page.relative_to(DOCS).as_posix()})" in text_of("README.md")
    for key in Config.model_fields:
        assert f"`{key}`" in text_of("reference/folders.md")
