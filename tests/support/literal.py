"""Slow scorers that follow the definitions word for word, and share no code with pagelens."""

from fractions import Fraction
from functools import cache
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


def average_precision(relevant, ranking, k, denominator):
    hits, summed = 0, 0.0
    for rank, result in enumerate(ranking[:k], start=1):
        if result in relevant and result not in ranking[: rank - 1]:
            hits += 1
            summed += hits / rank
    divisor = {"hits": max(hits, 1), "min": min(len(relevant), k), "all": len(relevant)}[denominator]
    return summed / divisor if divisor else 0.0
