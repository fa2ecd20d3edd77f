import csv
import json

import numpy as np
import pytest

from pagelens import scoring
from pagelens.scoring.images.findings.suspects import by_class, drafts

from support.folders import npz, split_folder, table, write

CLASSES = "xyz"
TRUE = [CLASSES[image % 3] for image in range(30)]
PLANTED = {4: "z", 9: "y"}
LABELS = {"labels.csv": table("id,label", ((i, PLANTED.get(i, label)) for i, label in enumerate(TRUE)))}


def answers(mistakes=None):
    return table(
        "id,label", ((image, (mistakes or {}).get(image, label)) for image, label in enumerate(TRUE))
    )


def image_suspects(folder, **models):
    files = {f"results/s/{model}/predictions.csv": content for model, content in models.items()}
    return scoring.score(write(folder, LABELS | files)).suspects()


def test_one_model_without_confidences_finds_planted_labels(tmp_path):
    found = image_suspects(tmp_path, only=answers())
    assert found[["id", "label", "proposed"]].to_numpy().tolist() == [["4", "z", "y"], ["9", "y", "x"]]
    assert found["doubt"].tolist() == pytest.approx([1 - (3 / 32) / 2] * 2)


def test_a_dissenting_model_lowers_a_suspect_and_does_not_hide_it(tmp_path):
    found = image_suspects(tmp_path, a=answers(), b=answers({0: "y"}), c=answers({4: "z", 1: "x"}))
    assert found[["id", "models"]].to_numpy().tolist() == [["9", 3], ["4", 2]]


@pytest.mark.parametrize("scale", [lambda p: p, lambda p: 100 * p, np.log, lambda p: np.log(p) + 9])
def test_the_score_of_the_label_ranks_where_the_top_scores_are_equal(tmp_path, scale):
    rows = np.array([[0.8 if name == label else 0.1 for name in CLASSES] for label in TRUE])
    rows[4], rows[9] = (0.05, 0.6, 0.35), (0.6, 0.02, 0.38)
    found = image_suspects(tmp_path, a=table("id,x,y,z", ((i, *row) for i, row in enumerate(scale(rows)))))
    assert found["id"].tolist() == ["9", "4"]
    assert found["doubt"].tolist() == pytest.approx([0.98, 0.65], abs=1e-5)


def test_a_confident_answer_ranks_first(tmp_path):
    rows = [(image, label, 0.99 if image == 9 else 0.7) for image, label in enumerate(TRUE)]
    assert image_suspects(tmp_path, a=table("id,label,confidence", rows))["id"].tolist() == ["9", "4"]


def test_neighbours_find_planted_labels(tmp_path):
    vectors = np.eye(3)[np.arange(30) % 3] + np.random.default_rng(0).normal(0, 0.05, (30, 3))
    files = LABELS | {"results/s/a/embeddings.npz": npz([str(image) for image in range(30)], vectors)}
    found = scoring.score(write(tmp_path, files)).suspects()
    assert dict(found[["id", "proposed"]].to_numpy()[:2]) == {"4": "y", "9": "x"}


def test_no_suspects_is_an_empty_table_with_its_columns(tmp_path):
    assert image_suspects(tmp_path, a=answers(PLANTED))["id"].tolist() == []


@pytest.mark.parametrize("decision", [{"confirmed": True}, {"label": "x"}, {"excluded": True}])
def test_a_reviewed_image_is_no_suspect_and_a_note_is_no_review(tmp_path, decision):
    lines = [{"id": "4", **decision}, {"id": "9", "note": "Look again."}]
    write(tmp_path, {"corrections.jsonl": "\n".join(map(json.dumps, lines))})
    assert image_suspects(tmp_path, a=answers())["id"].tolist() == ["9"]


def test_images_with_no_labels_at_all_get_the_majoritys_class_as_a_draft(tmp_path):
    files = {"labels.csv": table("id,path,label", [(0, "0.png", ""), (1, "1.png", "")])}
    for model, said in (("a", "xy"), ("b", "zy"), ("c", "zx")):
        files[f"results/s/{model}/predictions.csv"] = table("id,label", enumerate(said))
    found = by_class(drafts(scoring.score(write(tmp_path, files))))
    assert [(draft.image, draft.proposed, len(draft.backers)) for draft in found] == [
        (1, "y", 2),
        (0, "z", 2),
    ]


def test_more_bad_labels_than_cleanlab_finds(real_data):
    folder = real_data / "tobacco3482-reviewed"
    with (folder / "review.csv").open() as review:
        bad = {row["id"] for row in csv.DictReader(review) if row["status"] in ("mislabelled", "unknown")}
    assert len(bad & set(scoring.score(folder).suspects()["id"][:200])) > 86


def test_planted_boundaries_and_types_are_found_despite_a_dissenting_model(tmp_path):
    right = [("a", 1, 2), ("b", 3, 5), ("c", 6, 8)]
    documents = dict.fromkeys(["merged", "split", "retyped", *"defgh"], right)
    planted = {
        "merged": [("a", 1, 2), ("b", 3, 8)],
        "split": [("a", 1, 2), ("b", 3, 5), ("c", 6, 6), ("c", 7, 8)],
        "retyped": [("c", 1, 2), *right[1:]],
    }
    weak = documents | {"split": planted["split"], "d": [("a", 1, 8)]}
    partial = {name: split for name, split in documents.items() if name != "retyped"}
    scores = scoring.score(split_folder(tmp_path, documents | planted, a=documents, b=partial, c=weak))
    found = (
        scores.suspects()[["document", "start_page", "end_page", "proposed", "models"]].to_numpy().tolist()
    )
    assert sorted(found) == [
        ["merged", 6, 6, "a new segment starts", 3],
        ["merged", 6, 8, "c", 3],
        ["retyped", 1, 2, "a", 2],
        ["split", 7, 7, "the segment goes on", 2],
    ]
    assert found[-1][0] == "split"
    assert len(scores.of_models(scores.models[:1]).suspects()) == 4
    write(tmp_path, {"corrections.jsonl": {"document": "merged", "confirmed": True}})
    assert set(scoring.score(tmp_path).suspects()["document"]) == {"retyped", "split"}


def test_a_splitters_probabilities_rank_its_boundaries(tmp_path):
    split_folder(tmp_path, {"d": [("a", 1, 2), ("a", 3, 6)]})
    rows = [("d", page, chance) for page, chance in enumerate([1, 0.6, 0.9, 0.1, 0.97, 0.2], 1)]
    write(tmp_path, {"results/s/a/pages.csv": table("document,page,probability", rows)})
    found = scoring.score(tmp_path).suspects()
    assert found["start_page"].tolist() == [5, 2]
    assert found["doubt"].tolist() == pytest.approx([0.97, 0.6])
