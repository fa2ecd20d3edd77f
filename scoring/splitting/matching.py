"""Maximum one-to-one matchings, of segments and of boundaries."""

import numpy as np

from pagelens.scoring.core.arrays import Floats, Ints, Mask, mask_of, spread

_NEGLIGIBLE = 1e-9


def heaviest_matching(left: Ints, right: Ints, weight: Floats) -> Mask:
    """Which edges make the one-to-one matching with the greatest total weight.

    Segments that tile a document overlap like a forest, and a forest is solved leaf by leaf, for the
    whole corpus at once. Only what has cycles goes to the general solver.
    """
    if not len(weight):
        return np.zeros(0, dtype=bool)
    ends = np.stack([left, right + left.max() + 1])
    node_count = int(ends.max()) + 1
    edges, weight = np.arange(len(weight)), weight.astype(float)

    # A leaf is a node with one edge, and its stem is the other end. Each stem reserves its heaviest leaf.
    # Its other edges keep only the weight that they have beyond that, which is what giving up the leaf gains.
    rounds = []
    while len(edges):
        live = ends[:, edges]
        is_leaf = np.bincount(live.ravel(), minlength=node_count)[live] == 1
        to_leaf = np.flatnonzero(is_leaf[0] | is_leaf[1])
        if not len(to_leaf):
            break
        stems = np.where(is_leaf[0, to_leaf], live[1, to_leaf], live[0, to_leaf])
        bid = np.zeros(node_count)
        np.maximum.at(bid, stems, weight[to_leaf])
        highest = np.flatnonzero(weight[to_leaf] == bid[stems])
        stems, first = np.unique(stems[highest], return_index=True)
        rounds.append((edges[to_leaf[highest[first]]], stems))
        weight = weight - bid[live[0]] - bid[live[1]]
        edges, weight = edges[weight > _NEGLIGIBLE], weight[weight > _NEGLIGIBLE]

    chosen = mask_of(edges[_solve_cycles(ends[:, edges], weight)], len(left))
    taken = mask_of(ends[:, chosen].ravel(), node_count)
    for candidates, stems in reversed(rounds):
        accepted = candidates[~taken[stems]]
        chosen[accepted] = True
        taken[ends[:, accepted]] = True
    return chosen


def largest_matching(left: Ints, right: Ints, share: Floats) -> Mask:
    """The matching with the most edges and, of those, the greatest total `share` (0 to 1 an edge)."""
    return heaviest_matching(left, right, share + len(share))


def _solve_cycles(ends: Ints, weight: Floats) -> Ints:
    if not len(weight):
        return np.zeros(0, dtype=int)
    # Importing these takes longer than scoring a small folder, and tidy results never get here.
    from scipy.optimize import linear_sum_assignment
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    size = int(ends.max()) + 1
    _, component = connected_components(coo_array((weight, (ends[0], ends[1])), (size, size)), directed=False)
    order = np.argsort(component[ends[0]], kind="stable")
    chosen = []
    for edges in np.split(order, np.flatnonzero(np.diff(component[ends[0, order]])) + 1):
        rows, columns = (np.unique(side, return_inverse=True)[1] for side in ends[:, edges])
        edge_at = np.full((rows.max() + 1, columns.max() + 1), -1)
        edge_at[rows, columns] = edges
        picked = edge_at[linear_sum_assignment(np.where(edge_at >= 0, weight[edge_at], 0), maximize=True)]
        chosen.append(picked[picked >= 0])
    return np.concatenate(chosen)


def match_boundaries(true: Ints, predicted: Ints, tolerance: int) -> tuple[Ints, Ints]:
    """Pair true and predicted boundaries that are at most `tolerance` pages apart.

    The matching has as many pairs as possible. Of those matchings, it has the most exact pairs, and then
    the least total distance.

    Args:
        true: The pages of the true boundaries, ascending and distinct.
        predicted: Those of the predicted boundaries.
        tolerance: The largest distance within a pair.

    Returns:
        The positions of the pairs in `true`, ascending, and their partners' positions in `predicted`.

    >>> [side.tolist() for side in match_boundaries(np.array([14, 15, 16]), np.array([15, 16]), 1)]
    [[1, 2], [0, 1]]
    """
    # No pair reaches across a gap wider than the tolerance, so each run between such gaps is solved alone.
    places = np.union1d(true, predicted)
    starts = places[1:][np.diff(places) > tolerance]
    true_run, predicted_run = (np.searchsorted(starts, side, side="right") for side in (true, predicted))

    # In most runs a largest matching keeps every exact pair. Fixing those leaves little to search.
    exact, taken = np.isin(true, predicted), np.isin(predicted, true)
    matched_after_exact = exact.copy()
    matched_after_exact[~exact] = earliest_partners(true[~exact], predicted[~taken], tolerance) >= 0
    most, keeping_exact = (
        np.bincount(true_run[matched], minlength=len(starts) + 1)
        for matched in (earliest_partners(true, predicted, tolerance) >= 0, matched_after_exact)
    )
    fixed = exact & (most == keeping_exact)[true_run]
    open_true = np.flatnonzero(~fixed)
    open_predicted = np.flatnonzero(~(taken & (most == keeping_exact)[predicted_run]))

    lowest, beyond = _reach(true[open_true], predicted[open_predicted], tolerance)
    left, right = np.repeat(open_true, beyond - lowest), open_predicted[spread(lowest, beyond - lowest)]
    distance, pairs = np.abs(true[left] - predicted[right]), most[true_run[left]]
    # One exact pair outweighs all the distances in its run, and one more pair outweighs both.
    exact_bonus = pairs * float(tolerance) + 1
    chosen = heaviest_matching(left, right, exact_bonus * (pairs + 2 + (distance == 0)) - distance)

    partner = np.where(fixed, np.searchsorted(predicted, true), -1)
    partner[left[chosen]] = right[chosen]
    return np.flatnonzero(partner >= 0), partner[partner >= 0]


def earliest_partners(true: Ints, predicted: Ints, tolerance: int) -> Ints:
    """For each true boundary, the position of the earliest free prediction in reach, or -1.

    On a line this makes as many pairs as possible, though not the nearest ones.
    """
    lowest, beyond = _reach(true, predicted, tolerance)
    if (lowest[1:] >= beyond[:-1]).all():  # no two reach for the same prediction, as with no tolerance
        return np.where(lowest < beyond, lowest, -1)
    partners, free = [], 0
    for low, high in zip(lowest.tolist(), beyond.tolist(), strict=True):
        if low > free:
            free = low
        if free < high:
            partners.append(free)
            free += 1
        else:
            partners.append(-1)
    return np.array(partners, dtype=np.int64)


def _reach(true: Ints, predicted: Ints, tolerance: int) -> tuple[Ints, Ints]:
    """For each true boundary, the start and the end of the slice of predictions within the tolerance."""
    return np.searchsorted(predicted, true - tolerance), np.searchsorted(predicted, true + tolerance, "right")
