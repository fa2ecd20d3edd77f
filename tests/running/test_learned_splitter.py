import json
import random
import shutil

import pymupdf
import pytest

from pagelens import scoring
from pagelens.runners.images.encoders import Encoder
from pagelens.runners.splitting.learned import start_labels
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.splitting.findings.drafts import draft
from pagelens.scoring.splitting.records import Document

from support.commands import pagelens
from support.folders import metrics, split_folder, table, truth, write

SPLITS = {
    "a": [("memo", 1, 2), ("bill", 3, 4), ("bill", 5, 5), ("memo", 6, 7)],
    "b": [("bill", 1, 1), ("memo", 2, 3), ("memo", 4, 5), ("bill", 6, 7)],
    "c": [("memo", 1, 1), ("memo", 2, 2), ("bill", 3, 5), ("memo", 6, 7)],
    "d": [("bill", 1, 3), ("memo", 4, 4), ("bill", 5, 6), ("bill", 7, 7)],
    "e": [("bill", 1, 2), ("bill", 3, 4), ("memo", 5, 6), ("bill", 7, 7)],
    "f": [("memo", 1, 3), ("bill", 4, 4), ("memo", 5, 6), ("memo", 7, 7)],
}
PARTS = table("document,part", [(name, "train" if name < "e" else "test") for name in SPLITS])


def packet(name, segments):
    """First pages have a letterhead, bills are red, and a speck makes each page unique."""
    chance = random.Random(name)
    with pymupdf.open() as pdf:
        for kind, first, last in segments:
            for number in range(first, last + 1):
                page, left = pdf.new_page(width=200, height=50), chance.uniform(0, 190)
                page.draw_rect((0, 30, 200, 45), fill=(1, 0, 0) if kind == "bill" else (0, 0, 1))
                page.draw_rect((left, 25, left + 2, 26), fill=0)
                if number == first:
                    page.draw_rect((0, 0, 200, 20), fill=0)
        return pdf.tobytes()


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """The flag for a tiny encoder with seeded random weights."""
    torch, transformers = (pytest.importorskip(name) for name in ("torch", "transformers"))
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("encoder")
    config = transformers.ResNetConfig(embedding_size=8, hidden_sizes=[16], depths=[1])
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    settings = {"image_processor_type": "ViTImageProcessor", "size": {"height": 32, "width": 32}}
    return f"--model=learned:{write(folder, {'preprocessor_config.json': settings})}"


@pytest.fixture
def folder(tmp_path):
    pdfs = {f"pdfs/{name}.pdf": packet(name, segments) for name, segments in SPLITS.items()}
    return split_folder(write(tmp_path, pdfs | {"attributes.csv": PARTS}), SPLITS)


@pytest.fixture
def encoded(monkeypatch):
    """The number of pages in each batch that is encoded."""
    sizes, vectors = [], Encoder.vectors

    def counting(self, pictures, side):
        sizes.append(len(pictures))
        return vectors(self, pictures, side)

    monkeypatch.setattr(Encoder, "vectors", counting)
    return sizes


def last_run(folder):
    return max((folder / "results" / "live").iterdir())


def answers(folder):
    return {
        path.stem: json.loads(path.read_text())["output"] for path in last_run(folder).glob("*/[!.]*.json")
    }


def run(folder, *flags):
    outcome = pagelens("run", folder, *flags)
    assert outcome.status == 0, outcome.err
    return answers(folder)


def correct(folder, *names):
    """Give documents a wrong truth through the review's log."""
    wrong = truth([("bill", 1, 3), ("memo", 4, 6), ("note", 7, 7)])["sub_documents"]
    lines = [json.dumps({"document": name, "sub_documents": wrong}) + "\n" for name in names]
    write(folder, {"corrections.jsonl": "".join(lines)})


def test_it_learns_boundaries_and_types_and_records_confidences_and_seconds(folder, model):
    found = run(folder, model)
    assert metrics(folder)["straight_through_rate"] == 1
    assert all(0.5 < segment["likelihood"] < 1 for answer in found.values() for segment in answer)
    (results,) = scoring.open_benchmark(folder).results.values()
    assert all(results.costs[name].seconds > 0 for name in SPLITS)
    assert not scoring.score(folder).notes and not list(folder.rglob("*.npz"))


@pytest.mark.parametrize(
    ("flags", "corrected", "unchanged"),
    [
        ([], "a", "af"),  # the sixth document shares the first fold
        (["--train-where=part=train"], "b", "b"),
        (["--train-where=part=train"], "ef", "abcdef"),
    ],
)
def test_a_documents_truth_never_reaches_its_own_answer(folder, model, flags, corrected, unchanged):
    before = run(folder, model, *flags)
    correct(folder, *corrected)
    after = run(folder, model, *flags)
    assert [name for name in SPLITS if before[name] == after[name]] == list(unchanged)


def test_nor_does_it_reach_the_answer_for_a_copy_of_its_pdf(folder, model):
    shutil.copyfile(folder / "pdfs/a.pdf", folder / "pdfs/e.pdf")
    flags = (model, "--train-where=part=train", "--where=part=test")
    before = run(folder, *flags)
    correct(folder, "a")
    after = run(folder, *flags)
    assert sorted(after) == ["e", "f"] and before["e"] == after["e"] and before["f"] != after["f"]


def test_an_unlabelled_document_gets_a_draft_and_a_truth_without_types_gives_none(folder, model):
    untyped = {name: [(None, *pages) for _, *pages in split] for name, split in SPLITS.items()}
    write(split_folder(folder, untyped), {"inputs/f.json": {"page_count": 7}})
    assert list(run(folder, model, "--document=f")) == ["f"]
    scores = scoring.score(folder)
    drafted = draft(scores, scores.benchmark.positions["f"])
    assert [(s.type, s.pages[0], s.pages[-1]) for s in drafted.segments] == untyped["f"]
    assert drafted.source == str(scores.models[0]) and not scores.benchmark.documents[-1].truth


@pytest.mark.parametrize(
    ("content", "words"),
    [(None, "no PDF at"), (b"%PDF-1.4", "damaged"), (packet("b", [("memo", 1, 2)]), "truth goes to page 7")],
    ids=["missing", "damaged", "short"],
)
def test_a_bad_pdf_costs_one_document_and_resuming_encodes_only_that(folder, model, encoded, content, words):
    (folder / "pdfs/b.pdf").rename(folder / "kept")
    write(folder, {"pdfs/b.pdf": content} if content else {})
    outcome = pagelens("run", folder, model)
    assert outcome.status == 1 and "b was left out of training" in outcome.err and words in outcome.err
    assert sorted(answers(folder)) == list("acdef")
    (folder / "kept").replace(folder / "pdfs/b.pdf")
    encoded.clear()
    assert sorted(run(folder, "--resume", last_run(folder).name)) == list(SPLITS)
    assert encoded == [1, 7, 7]  # a trial of the encoder, the pages, and their headers


def test_an_interrupted_run_resumes_to_the_same_answers(folder, model, encoded, monkeypatch):
    whole, vectors = run(folder, model, "--train-where=part=train"), Encoder.vectors

    def interrupted(*arguments):
        if len(encoded) == 3:
            raise KeyboardInterrupt
        return vectors(*arguments)

    encoded.clear()
    with monkeypatch.context() as patched:
        patched.setattr(Encoder, "vectors", interrupted)
        assert pagelens("run", folder, model, "--train-where=part=train").status == 130
    assert run(folder, "--resume", last_run(folder).name) == whole
    assert encoded.count(7) == 2 * len(SPLITS)


@pytest.mark.parametrize("dry", [[], ["--dry-run"]])
def test_a_run_that_cannot_work_does_not_start(folder, model, dry):
    def refusal(*flags):
        outcome = pagelens("run", folder, *flags, *dry)
        assert outcome.status == 2 and not (folder / "results").exists()
        return outcome.err

    assert "cannot be loaded" in refusal(f"--model=learned:{folder / 'pdfs'}")
    assert "Name a Hugging Face image encoder" in refusal("--model=learned:")
    assert "The values are" in refusal(model, "--train-where=part=other")
    write(folder, {"attributes.csv": table("document,part", [("a", "train")])})
    assert "1 labelled document, with 3 boundaries" in refusal(model, "--train-where=part=train")


def test_a_document_fails_if_the_other_folds_have_too_little_truth(folder, model):
    outcome = pagelens("run", folder, model, "--train-where=part=test", "--document=a", "--document=e")
    assert outcome.status == 1 and "on e: Its own fold is kept out of training. There is too" in outcome.err
    assert list(answers(folder)) == ["a"]


def test_a_resumed_segment_is_a_boundary_and_a_page_in_no_segment_teaches_nothing():
    segments = (Segment.of("a", [1, 2, 5, 6]), Segment.of("b", [3]))
    assert start_labels(Document("d", 7, segments)) == {2: False, 3: True, 5: True, 6: False}
