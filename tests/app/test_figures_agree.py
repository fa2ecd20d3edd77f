"""A figure on one page agrees with the page that it leads to, and claims only what the data supports."""

import re

from support.folders import PAGES, split_folder, table, write
from support.pages import Site

RIGHT = [("a", 1, 2), ("b", 3, 4)]


def partitioned(folder, **predictions):
    files = {"labels.csv": table("id,label", zip("1234", "xyxy", strict=True))}
    for name, roles in {"p": "train train test test", "q": "test test train train"}.items():
        files[f"partitions/{name}.csv"] = table("id,role", zip("1234", roles.split(), strict=True))
    for model, rows in predictions.items():
        files[f"results/s/{model}/predictions.csv"] = table("id,label", rows.items())
    return write(folder, files)


def test_a_class_cell_opens_a_page_that_states_its_figure():
    site = Site(PAGES)
    for metric in ("accuracy", "map@10"):
        cells = [link for link in site.open(f"?show={metric}").links("table heat") if link[0].endswith("%")]
        for figure, address in cells[:2]:
            said = site.open(address).text()
            assert "in partition p0" in said and f"median of all partitions, which is {figure}." in said


def test_errors_are_ranked_by_their_gain_and_each_kind_leads_to_its_pages(tmp_path):
    truth = [*(("a", page, page) for page in range(1, 6)), ("b", 6, 7), ("c", 8, 9)]
    folder = split_folder(tmp_path, {"d": truth}, m={"d": [("a", 1, 5), ("x", 6, 7), ("x", 8, 9)]})
    site = Site(folder)
    shown = site.open("errors")
    assert [text for text, _ in shown.links("table kinds")] == ["Merged", "Wrong type"]
    assert "from 0.0% to 71.4%" in shown.text("first fix") and "+71.4" in shown.text("gains")
    for kind, count in (
        ("merged", 1),
        ("wrong+type", 2),
        ("missed", 1),
    ):  # a kind that is gone opens the first
        assert site.open(f"errors?kind={kind}").blocks["listing cases"].count("<figure") == count


def test_confidence_is_mentioned_only_where_it_was_saved(tmp_path):
    site = Site(partitioned(tmp_path / "b", m={3: "y", 4: "x"}, n={3: "y", 4: "y"}))
    for address in ("errors", "errors?part=suspects", "classification", "briefing"):
        assert not re.search(r"confiden(t|ce)\b", site.open(address).text().lower()), address
    assert "most confident first" in Site(PAGES).open("classification").text()


def test_each_view_says_which_common_items_it_counts(tmp_path):
    truth = dict.fromkeys("abcdef", RIGHT)
    site = Site(split_folder(tmp_path, truth, m=truth, n=truth, partial=dict.fromkeys("abcd", RIGHT)))
    assert "only the 4 documents that all 3 chosen models answered" in site.open("?common=1").text()
    assert (
        "only the 6 documents that both models answered" in site.open("compare?common=1&a=s/m&b=s/n").text()
    )


def test_images_open_on_the_first_partition_that_has_data(tmp_path):
    site = Site(partitioned(tmp_path, m=dict(zip("1234", "xyxx", strict=True)), partial={1: "x"}))

    def partition(address):
        return re.search(r"in partition (\w+)", site.open(address).text("heading"))[1]

    assert partition("classification") == partition("classification?metric=macro_f1") == "p"
    assert partition("classification?common=1") == "q"


def test_no_setting_moves_the_partition():
    site = Site(PAGES)
    for query in ("", "k=1", "k=50", "ap=all", "pca=0"):
        assert "in partition p0" in site.open(f"classification?{query}").text("heading")


def test_an_unanswered_document_is_not_shown_as_perfect(tmp_path):
    truth = dict.fromkeys("ab", RIGHT)
    shown = Site(split_folder(tmp_path, truth, m=truth, partial={"a": RIGHT})).open("?show=oversegmentation")
    assert [text for text, _ in shown.links("table heat")][:3] == ["b", "0.0%", "no answer"]
