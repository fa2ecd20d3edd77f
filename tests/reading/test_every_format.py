import tempfile
from itertools import pairwise
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from pagelens import scoring

from support import vendors
from support.folders import metrics, write
from support.strategies import tilings
from support.tables import SPELLINGS, clean

TYPES = st.sampled_from(["NA", "007", "Lettre reçue", "W-2"])
SPLITS = st.integers(1, 14).flatmap(lambda count: st.tuples(tilings(count, TYPES), tilings(count, TYPES)))


@settings(max_examples=25)
@given(SPLITS)
def test_a_split_scores_the_same_in_every_format_and_spelling(splits):
    truth, split = splits
    forms = {model: save(split) for model, save in vendors.SAVED_FORMS.items()}
    if all(
        one[0] != next_one[0] for one, next_one in pairwise(split)
    ):  # these have no boundaries within a type
        responses = [vendors.textract_pages([segment], NextToken="more") for segment in split[:-1]]
        responses.append(vendors.textract_pages(split[-1:]))
        forms["textract-pages"] = {f"d/{number}.json": body for number, body in enumerate(responses)}
    files = {
        f"results/s/{model}/{name}": body for model, saved in forms.items() for name, body in saved.items()
    }
    files |= {f"results/s/{name}": spell(split) for name, spell in SPELLINGS.items()}
    with tempfile.TemporaryDirectory() as scratch:
        found = scoring.score(write(Path(scratch, "results"), files | {"truth.csv": clean(truth)})).to_json()
        expected = scoring.score_split(truth, split)
        assert len(found["models"]) == len(forms) + len(SPELLINGS)
        assert [model["model"] for model in found["models"] if model["metrics"] != expected] == []
        assert [
            note for note in found["notes"] if note["problem"] and "The truth lacks" not in note["message"]
        ] == []

        for name, spell in SPELLINGS.items():
            files = {f"truth{Path(name).suffix}": spell(truth), "results/s/m.csv": clean(split)}
            assert metrics(write(Path(scratch, name), files)) == expected, name
