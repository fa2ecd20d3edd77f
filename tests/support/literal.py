"""Slow scorers that follow the definitions word for word, and share no code with pagelens."""

from fractions import Fraction
from functools import cache
from itertools import combinations
from math import inf, log, sqrt
from statistics import mean


def f1(matches, predicted, true):
    return 2 * matches / (predicted + true) if predicted + true else 1.0


def matching_size(left, right, fits):
    """A maximum one-to-one matching, by augmenting paths."""
    owner = {}

    def place(index, seen):
        for other, candidate in enumerate(right):
            if other not in seen and fits(left[index], candidate):
                seen.add(other)
                if other not in owner or place(owner[other], seen):
                    owner[other] = index
                    return True
        return False

    return sum(place(index, set()) for index in range(len(left)))


def best_pairing(left, right, worth):
    """The greatest (count, total) or total over every one-to-one pairing. `worth` gives a pair of numbers."""

    @cache
    def best(index, taken):
        if index == len(left):
            return 0, 0
        options = [best(index + 1, taken)]
        for other, candidate in enumerate(right):
            if other not in taken and (gain := worth(left[index], candidate)):
                rest = best(index + 1, taken | {other})
                options.append((gain[0] + rest[0], gain[1] + rest[1]))
        return max(options)

    return best(0, frozenset())


def iou(a, b):
    return Fraction(len(a[1] & b[1]), len(a[1] | b[1]))


def cleaned(segments, page_count):
    kept = [(kind, {page for page in pages if 1 <= page <= page_count}) for kind, pages in segments]
    return [segment for segment in kept if segment[1]]


def starts(segments):
    return sorted({min(pages) for _, pages in segments} - {1})


def core_scores(documents, threshold=0.8, tolerance=1):
    """The five metrics. A document is (page count, truth, prediction), and a segment (type, pages)."""
    threshold = Fraction(str(threshold))
    right = pages = 0
    segment_counts, boundary_counts, over, under = [], [], [], []
    for page_count, true, predicted in documents:
        true, predicted = cleaned(true, page_count), cleaned(predicted, page_count)
        true_types, predicted_types = (
            {p: kind for kind, held in side for p in held} for side in (true, predicted)
        )
        right += sum(true_types.get(page) == predicted_types.get(page) for page in range(1, page_count + 1))
        pages += page_count
        matched = matching_size(true, predicted, lambda a, b: a[0] == b[0] and iou(a, b) >= threshold)
        segment_counts.append((matched, len(predicted), len(true)))
        cuts = starts(true), starts(predicted)
        boundary_counts.append((matching_size(*cuts, lambda a, b: abs(a - b) <= tolerance), *map(len, cuts)))
        over.append(max(0, len(predicted) - len(true)) / len(true))
        under.append(1 - max(0, len(true) - len(predicted)) / len(true))
    return {
        "page_level_accuracy": right / pages,
        "typed_iou_f1": f1(*map(sum, zip(*segment_counts, strict=True))),
        "boundary_f1": f1(*map(sum, zip(*boundary_counts, strict=True))),
        "oversegmentation": mean(over),
        "undersegmentation": mean(under),
    }


def further_scores(page_count, true, predicted):
    true, predicted = cleaned(true, page_count), cleaned(predicted, page_count)
    count, total = best_pairing(true, predicted, lambda a, b: iou(a, b) > 0.5 and (1, iou(a, b)))
    quality, recognition = float(total / count) if count else 0.0, f1(count, len(predicted), len(true))
    firsts = [{1, *starts(side)} if side else set() for side in (true, predicted)]
    in_place, _ = best_pairing(true, predicted, lambda a, b: (len(a[1] & b[1]), 0))
    spelt = [sorted((kind, sorted(pages)) for kind, pages in side) for side in (true, predicted)]
    return {
        "segmentation_quality": quality,
        "recognition_quality": recognition,
        "panoptic_quality": quality * recognition,
        "start_page_f1": f1(len(firsts[0] & firsts[1]), len(firsts[1]), len(firsts[0])),
        "straight_through_rate": float(spelt[0] == spelt[1]),
        "page_moves": max(0, len({page for _, pages in true + predicted for page in pages}) - in_place),
    }


def halves(documents, threshold=0.8, tolerance=1):
    """Precision and recall of segments and of boundaries."""
    threshold, counts = Fraction(str(threshold)), {"typed_iou": [], "boundary": []}
    for page_count, *sides in documents:
        true, predicted = (cleaned(side, page_count) for side in sides)
        for key, left, right, fits in (
            ("typed_iou", true, predicted, lambda a, b: a[0] == b[0] and iou(a, b) >= threshold),
            ("boundary", starts(true), starts(predicted), lambda a, b: abs(a - b) <= tolerance),
        ):
            counts[key].append((matching_size(left, right, fits), len(left), len(right)))
    scores = {}
    for key, rows in counts.items():
        matched, true, predicted = map(sum, zip(*rows, strict=True))
        scores[f"{key}_precision"] = matched / predicted if predicted else float(not true)
        scores[f"{key}_recall"] = matched / true if true else 1.0
    return scores


def page_stream_scores(documents):
    flags = []
    for page_count, *sides in documents:
        kept = [cleaned(side, page_count) for side in sides]
        true, predicted = ({1, *starts(side)} if side else set() for side in kept)
        flags += [(page in true, page in predicted) for page in range(1, page_count + 1)]
    accuracy = mean(a == b for a, b in flags)
    true, predicted = (mean(side) for side in zip(*flags, strict=True))
    by_luck = true * predicted + (1 - true) * (1 - predicted)
    kappa = (accuracy - by_luck) / (1 - by_luck) if by_luck < 1 else 1.0
    return {"start_page_accuracy": accuracy, "start_page_kappa": kappa}


def entropy(labels, given):
    rows = list(zip(labels, given, strict=True))
    return -mean(log(rows.count(row) / given.count(row[1])) for row in rows)


def clustering(true, predicted):
    def explained(labels, by):
        whole = entropy(labels, [0] * len(labels))
        return 1 - entropy(labels, by) / whole if whole else 1.0

    homogeneity, completeness = explained(true, predicted), explained(predicted, true)
    v_measure = 2 * homogeneity * completeness / (homogeneity + completeness or 1)
    pairs = combinations(zip(true, predicted, strict=True), 2)
    return (v_measure + mean([(a[0] == b[0]) == (a[1] == b[1]) for a, b in pairs] or [1])) / 2


def tau_b(rows):
    signs = [[(x < y) - (x > y) for x, y in zip(a, b, strict=True)] for a, b in combinations(rows, 2)]
    scale = sqrt(sum(x != 0 for x, _ in signs) * sum(y != 0 for _, y in signs))
    return sum(x * y for x, y in signs) / scale if scale else 0.0


def packet_scores(documents):
    grouped, ordered = [], []
    for page_count, *sides in documents:
        pages, owners, places = range(1, page_count + 1), [], []
        for side in sides:
            kept = [(kind, inside) for kind, held in side if (inside := [p for p in held if p in pages])]
            owners.append({p: (kind, index) for index, (kind, held) in enumerate(kept) for p in held})
            stream = [p for _, held in sorted(kept, key=lambda segment: min(segment[1])) for p in held]
            places.append({p: stream.index(p) if p in stream else inf for p in pages})
        true, predicted = owners
        predicted = {p: owner for p, owner in predicted.items() if p in true and true[p][0] == owner[0]}
        grouped.append(clustering([true.get(p, p) for p in pages], [predicted.get(p, p) for p in pages]))
        rows = [[(places[0][p], places[1][p]) for p in held] for _, held in cleaned(sides[0], page_count)]
        ordered.append(mean(tau_b(segment) if len(segment) > 1 else 1.0 for segment in rows))
    return {
        "packet_clustering": mean(grouped),
        "packet_ordering": mean(ordered),
        "packet_score": (mean(grouped) + mean(ordered)) / 2,
    }


def average_precision(relevant, ranking, k, denominator):
    hits, summed = 0, 0.0
    for rank, result in enumerate(ranking[:k], start=1):
        if result in relevant and result not in ranking[: rank - 1]:
            hits += 1
            summed += hits / rank
    divisor = {"hits": max(hits, 1), "min": min(len(relevant), k), "all": len(relevant)}[denominator]
    return summed / divisor if divisor else 0.0
