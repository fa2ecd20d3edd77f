"""One benchmark in every form of table and truth, among decoys: the same scores, or a clear refusal."""

import gzip
import io
import json
import random
from itertools import pairwise

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pagelens import scoring
from pagelens.scoring.core.notes import InputError

from support.folders import metrics, table, truth, write
from support.tables import xlsx

TYPES = ["NA", "007", "Lettre reçue", "W-2"]
FLAG_WORDS = [("1", "0"), ("yes", "no"), ("True", "False"), ("B", "I")]
MARKS = {"truth": ["true_", "gold_", "actual_"], "result": ["pred_", "predicted_"]}
DECOYS = ["notes", "prediction_time", "reviewer", "is_correct", "latency_ms"]


def random_split(rng, page_count):
    """Neighbours differ in type, so that runs of a type can state the split too."""
    edges = [1, *sorted(rng.sample(range(2, page_count + 1), rng.randint(1, 3))), page_count + 1]
    kinds = rng.sample(TYPES, len(edges) - 1)
    return [(kind, first, stop - 1) for kind, (first, stop) in zip(kinds, pairwise(edges), strict=True)]


def by_segment(splits, cells):
    return [{"document": name} | cells(*segment) for name, split in splits.items() for segment in split]


def by_page(splits, cells, base=1):
    return [
        {"document": name, "page": page - 1 + base, "type": kind} | cells(page, first)
        for name, split in splits.items()
        for kind, first, last in split
        for page in range(first, last + 1)
    ]


def page_forms(rng, splits, base):
    yes, no = rng.choice(FLAG_WORDS)
    return {
        "flags": by_page(splits, lambda page, first: {"start": yes if page == first else no}, base),
        "ids": by_page(splits, lambda page, first: {"segment": f"s{first}"}, base),
        "runs": by_page(splits, lambda page, first: {}, base),
    }


def tables(rng, role, own, other):
    """By form: the rows that state `own`. A shared table holds `other` too, marked as the other side."""
    base = rng.choice([0, 1])
    forms = page_forms(rng, own, base)
    mark, other_mark = rng.choice(MARKS[role]), rng.choice(MARKS["truth" if role == "result" else "result"])
    for name, other_rows in page_forms(rng, other, base).items():
        forms[f"shared-{name}"] = [
            marked(other_row, other_mark) | marked(row, mark)
            for row, other_row in zip(forms[name], other_rows, strict=True)
        ]
    forms["ranges"] = by_segment(own, lambda kind, a, b: {"type": kind, "start_page": a, "end_page": b})
    forms["mixed"] = by_segment(
        own,
        lambda kind, a, b: (
            {"type": kind}
            | ({"from": a, "to": b, "pages": ""} if a % 2 else {"from": "", "to": "", "pages": f"{a}-{b}"})
        ),
    )
    if role == "result":
        forms["probabilities"] = by_page(
            own, lambda page, first: {"start_probability": rng.uniform(0, 0.49) + 0.5 * (page == first)}, base
        )
    return forms


def marked(row, mark):
    return {key if key in ("document", "page") else mark + key: cell for key, cell in row.items()}


def saved(rng, rows):
    """A suffix and the content, with decoy columns, and with rows and columns in any order."""
    header = [*rows[0], *rng.sample(DECOYS, 2)]
    rng.shuffle(header)
    cells = [[row.get(key, rng.randint(2, 9)) for key in header] for row in rng.sample(rows, len(rows))]
    text, suffix = (
        table(",".join(header), cells),
        rng.choice([".csv", ".tsv", ".csv.gz", ".xlsx", ".parquet"]),
    )
    if suffix == ".parquet":
        columns = [[None if cell == "" else cell for cell in column] for column in zip(*cells, strict=True)]
        pq.write_table(pa.table(columns, names=header), content := io.BytesIO())
        return suffix, content.getvalue()
    if suffix == ".xlsx":
        return suffix, xlsx(Sheet=[header, *cells])
    return suffix, {".csv": text, ".tsv": text.replace(",", "\t"), ".csv.gz": gzip.compress(text.encode())}[
        suffix
    ]


def truth_forms(rng, true, predicted):
    for name, rows in tables(rng, "truth", true, predicted).items():
        suffix, content = saved(rng, rows)
        yield name, {f"truth{suffix}": content}
    lines = "\n".join(json.dumps(truth(split, file_name=f"{name}.pdf")) for name, split in true.items())
    yield "annotations", {"annotations.jsonl.gz": gzip.compress(lines.encode())}
    sections = {
        f"baseline/{name}.pdf/sections/{first}/result.json": {
            "document_class": {"type": kind},
            "split_document": {"page_indices": list(range(first - 1, last))},
        }
        for name, split in true.items()
        for kind, first, last in split
    }
    yield "baseline", sections


def scores_of(folder):
    found = scoring.score(folder).to_json()
    return {model["model"]: model["metrics"] for model in found["models"]}


@pytest.fixture(params=range(4))
def benchmark(request):
    rng = random.Random(request.param)
    sizes = {name: rng.randint(4, 9) for name in ("a", "b", "c")}
    true, predicted = ({name: random_split(rng, size) for name, size in sizes.items()} for _ in range(2))
    rows = [(name, *segment) for name, split in predicted.items() for segment in split]
    plain = {f"inputs/{name}.json": truth(split) for name, split in true.items()}
    return rng, true, predicted, plain, {"results/s/m.csv": table("document,type,start_page,end_page", rows)}


def test_every_form_of_result_gives_the_same_scores(tmp_path, benchmark):
    rng, true, predicted, plain, files = benchmark
    for name, rows in tables(rng, "result", predicted, true).items():
        suffix, content = saved(rng, rows)
        files[f"results/s/{name}{suffix}"] = content
    found = scores_of(write(tmp_path, plain | files))
    assert len(found) == len(files)
    assert found["m"]["typed_iou_f1"] < 1
    assert [name for name, scores in found.items() if scores != pytest.approx(found["m"])] == []


def test_every_form_of_truth_gives_the_same_scores(tmp_path, benchmark):
    rng, true, predicted, plain, result = benchmark
    expected = scores_of(write(tmp_path / "plain", plain | result))["m"]
    for name, files in truth_forms(rng, true, predicted):
        assert scores_of(write(tmp_path / name, files | result))["m"] == pytest.approx(expected), name


def test_two_columns_that_could_each_be_meant_are_refused_by_name(tmp_path, benchmark):
    rng, true, predicted, plain, _ = benchmark
    own, other = (page_forms(rng, splits, 1)["flags"] for splits in (true, predicted))
    own = [{"class" if key == "type" else key: cell for key, cell in row.items()} for row in own]
    rival, column = rng.choice([("category", "type"), ("is_start", "start")])
    suffix, content = saved(rng, [row | {rival: more[column]} for row, more in zip(own, other, strict=True)])
    with pytest.raises(InputError, match=f"“{rival}”.*could each be"):
        scoring.score(write(tmp_path / "truth", {f"truth{suffix}": content}))
    found = scoring.score(write(tmp_path / "result", plain | {f"results/s/m{suffix}": content}))
    assert any(f"“{rival}”" in note.message and note.problem for note in found.notes)


@pytest.mark.parametrize("seed", range(4))
def test_every_form_of_labels_and_predictions_gives_the_same_scores(tmp_path, seed):
    rng = random.Random(seed)
    images = [(f"p{number}", TYPES[number % 4], rng.choice(TYPES)) for number in range(20)]
    expected = sum(true == predicted for _, true, predicted in images) / len(images)
    pairs = [("label", "pred_class"), ("y_true", "y_pred"), ("gold", "label"), ("Class", "Predicted Class")]
    for true_header, predicted_header in pairs:
        rows = [{"id": name, true_header: true, predicted_header: found} for name, true, found in images]
        (truth_suffix, labels), (suffix, predictions) = saved(rng, rows), saved(rng, rows)
        files = {f"labels{truth_suffix}": labels, f"results/s/m/predictions{suffix}": predictions}
        assert metrics(write(tmp_path / true_header, files))["accuracy"] == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(4))
def test_every_form_of_qrels_and_run_gives_the_same_scores(tmp_path, seed):
    rng, pages = random.Random(seed), [f"p{number}" for number in range(12)]
    judged = {query: {page: rng.randint(1, 2) for page in rng.sample(pages, 3)} for query in ("qa", "qb")}
    ranked = {query: {page: rng.random() for page in rng.sample(pages, 8)} for query in judged}
    judgements, hits = ([(q, p, v) for q in of for p, v in of[q].items()] for of in (judged, ranked))
    suffix, rankings = saved(rng, [{"query": query, "id": page, "score": v} for query, page, v in hits])
    runs = {
        "results/s/trec/run.txt": "".join(f"{query} Q0 {page} 0 {v} m\n" for query, page, v in hits),
        "results/s/json/run.json.gz": gzip.compress(json.dumps(ranked).encode()),
        f"results/s/table/rankings{suffix}": rankings,
    }
    qrels = {
        "qrels.txt": "".join(f"{query} 0 {page} {grade}\n" for query, page, grade in judgements),
        "qrels.json": judged,
        "qrels/test.tsv": table("query-id,corpus-id,score", judgements).replace(",", "\t"),
    }
    found = [
        scores
        for number, (name, content) in enumerate(qrels.items())
        for scores in scores_of(write(tmp_path / str(number), runs | {name: content})).values()
    ]
    assert 0 < found[0]["ndcg@10"] < 1
    assert found == [pytest.approx(found[0])] * 9
