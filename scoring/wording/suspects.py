"""What is said about a list of suspect labels."""

from collections.abc import Sequence

from pagelens.scoring.core.notes import counted
from pagelens.scoring.statistics.votes import shortlist_length, tied_at_top


def about_suspects(doubts: Sequence[float]) -> str:
    """What the shortlist of suspects holds, from the descending doubts of them all."""
    length, tied = shortlist_length(doubts), tied_at_top(doubts)
    if not doubts:
        return "The chosen models doubt no label."
    if tied >= length and tied > 1:
        some = f" Here are {length} of them." if tied > length else ""
        said = f"The {tied:,} most doubted labels are doubted equally, so they cannot be ranked.{some}"
    elif length < len(doubts):
        said = f"The {counted(length, 'label')} that the models doubt most, out of {len(doubts):,} disputed."
    else:
        said = f"The models doubt {counted(length, 'label')}."
    return f"{said} The models can be wrong too."
