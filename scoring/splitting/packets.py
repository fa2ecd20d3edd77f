"""DocSplit's scores (arXiv 2602.15958): how well a document's pages are grouped, and put in order."""

import numpy as np

from pagelens.scoring.core.arrays import Floats, Ints, offsets, ratio
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.splitting.alignment import Alignment, Layout


@memoised
def clustering(alignment: Alignment) -> Floats:
    """For each document, the mean of the V-measure and the Rand index of its pages' segments."""
    axis = alignment.axis
    pages = np.flatnonzero(axis.counted)
    owners = alignment.predicted.page_owner
    if alignment.typed:
        owners = np.where(alignment.wrong_pages, -1, owners)
    # A page in no segment gets a cluster of its own, with a number that no segment has.
    true = np.where(alignment.truth.page_owner[pages] < 0, -1 - pages, alignment.truth.page_owner[pages])
    predicted = np.where(owners[pages] < 0, -1 - pages, owners[pages])
    both = true * (len(axis.document) + len(alignment.predicted)) + predicted

    def entropy_and_pairs(clusters: Ints) -> tuple[Floats, Floats]:
        _, first, sizes = np.unique(clusters, return_index=True, return_counts=True)
        document = axis.document[pages[first]]
        share = sizes / axis.sizes[document]
        entropy, pairs = (
            np.bincount(document, amounts, axis.document_count).astype(float)
            for amounts in (-share * np.log(share), sizes * (sizes - 1) / 2)
        )
        return entropy, pairs

    entropies, pairs = zip(*map(entropy_and_pairs, (true, predicted, both)), strict=True)
    # The V-measure is the mutual information divided by the mean of the two entropies.
    apart = entropies[0] + entropies[1]
    v_measure = np.clip(ratio(2 * (apart - entropies[2]), apart, empty=1.0), 0, 1)
    rand_index = 1 - ratio(pairs[0] + pairs[1] - 2 * pairs[2], axis.sizes * (axis.sizes - 1) / 2)
    return np.asarray((v_measure + rand_index) / 2)


@memoised
def ordering(alignment: Alignment) -> Floats:
    """For each document, the mean over its true segments of Kendall's tau-b between the two orders."""
    truth = alignment.truth
    in_true_order = np.lexsort((_positions(truth)[truth.claimed_page], truth.claimant))
    position = _positions(alignment.predicted)[truth.claimed_page[in_true_order]]
    left_out = np.bincount(
        truth.claimant[position == len(alignment.predicted.claimant)], minlength=len(truth)
    )

    pairs = truth.size * (truth.size - 1) / 2
    untied = pairs - left_out * (left_out - 1) / 2
    tau = ratio(untied - 2 * _inversions(position, truth), np.sqrt(pairs * untied))
    summed = np.bincount(truth.document, np.where(truth.size == 1, 1.0, tau), truth.axis.document_count)
    return ratio(summed, truth.counts)


@memoised
def _positions(layout: Layout) -> Ints:
    """Where each page first comes, with segments taken by their lowest page and their pages as saved.

    Pages in no segment share the last position.
    """
    pages, first_claim = layout.claimed_page.copy(), offsets(layout.size)
    for index, segment in enumerate(layout.segments):
        if segment.order is not segment.pages:
            before_document = layout.start[index] - segment.pages[0]
            pages[first_claim[index] : first_claim[index + 1]] = before_document + np.array(segment.order)
    in_order = pages[np.argsort(layout.start[layout.claimant], kind="stable")]
    positions = np.full(len(layout.axis.document), len(pages))
    np.minimum.at(positions, in_order, np.arange(len(pages)))
    return positions


def _inversions(values: Ints, layout: Layout) -> Floats:
    """For each segment, the pairs of its claims in which the earlier one has the greater value.

    They are counted as in a merge sort: between the halves of blocks of 2, 4, 8 and so on.
    """
    segment, found = layout.claimant, np.zeros(len(layout))
    descends = (values[1:] < values[:-1]) & (segment[1:] == segment[:-1])
    claims = np.flatnonzero(np.isin(segment, segment[1:][descends]))
    place = claims - offsets(layout.size)[segment[claims]]
    span, half = int(values.max(initial=0)) + 1, 1
    while half <= place.max(initial=0):
        block, is_later = claims - place % (2 * half), place % (2 * half) >= half
        keys = block * span + values[claims]
        earlier = np.sort(keys[~is_later])
        block_end = np.searchsorted(earlier, (block[is_later] + 1) * span)
        greater = block_end - np.searchsorted(earlier, keys[is_later], side="right")
        found += np.bincount(segment[claims[is_later]], greater, len(layout))
        half *= 2
    return found
