from itertools import pairwise

from hypothesis import strategies as st

TYPES = st.sampled_from("abc")


@st.composite
def tilings(draw, page_count, types=TYPES):
    """Segments that cover every page once, as (type, first, last)."""
    cuts = draw(st.sets(st.integers(2, page_count), max_size=5)) if page_count > 1 else set()
    return [(draw(types), first, stop - 1) for first, stop in pairwise([1, *sorted(cuts), page_count + 1])]


@st.composite
def documents(draw):
    """A page count, a truth and a prediction, with gaps, overlaps, repeats and pages out of range."""
    page_count = draw(st.integers(1, 12))

    def side(lowest, highest, fewest):
        tiled = [(kind, list(range(first, last + 1))) for kind, first, last in draw(tilings(page_count))]
        pages = st.lists(st.integers(lowest, highest), min_size=fewest, max_size=6)
        odd = st.tuples(TYPES, pages) | st.sampled_from(tiled)
        kept = tiled[: draw(st.integers(fewest, len(tiled)) | st.just(len(tiled)))]
        return draw(st.permutations(kept + draw(st.lists(odd, max_size=2))))

    return page_count, side(1, page_count, 1), side(0, page_count + 1, 0)
