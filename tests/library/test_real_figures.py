"""Figures that an independent scorer, or the data's publishers, computed from public data."""

import pytest

from support.folders import metrics

CORE = ("page_level_accuracy", "typed_iou_f1", "boundary_f1", "oversegmentation", "undersegmentation")
TABME = ("start_page_f1", "page_moves", "straight_through_rate")
OPENPSS = ("start_page_f1", "segmentation_quality", "recognition_quality", "panoptic_quality")


@pytest.mark.parametrize(
    ("folder", "model", "settings", "keys", "figures"),
    [
        ("politax-one", "retab-split-v1", {}, CORE, (1, 0.5556, 0.6931, 0, 0.8305)),
        ("politax-one", "retab-split-v2", {}, CORE, (1, 0.9310, 0.9649, 0, 0.9661)),
        ("politax-one", "retab-split-v1", {"iou": 0.5}, ["typed_iou_f1"], [0.6296]),
        ("politax-one", "retab-split-v2", {"iou": 0.5}, ["typed_iou_f1"], [0.9655]),
        ("irs-packets", "header-rule", {}, CORE, (0.6985, 0.4563, 0.9096, 0.1393, 1)),
        ("irs-packets", "footer-rule", {}, CORE, (0.4338, 0.2432, 0.7535, 0, 0.8266)),
        (
            "openpss-long",
            None,
            {},
            CORE + OPENPSS,
            (None, 0.5116, 0.7551, 0, 1, 0.7181, 0.8920, 0.6403, 0.5960),
        ),
        (
            "tabme",
            "full-model",
            {},
            CORE + TABME,
            (None, 0.8940, 0.9533, 0.0475, 0.98, 0.9551, 1.5504, 0.4072),
        ),
        (
            "tabme",
            "without-resnet",
            {},
            CORE + TABME,
            (None, 0.3908, 0.597, 0.0004, 0.497, 0.6217, 9.9742, 0.007),
        ),
        (
            "tobacco800",
            "tabme",
            {"common": True},
            ("start_page_accuracy", "start_page_kappa"),
            (0.9768, 0.9521),
        ),
        ("tobacco3482", None, {}, ["accuracy"], [2928 / 3482]),
        (
            "trec",
            None,
            {"ap": "all"},
            ("map@10", "precision@10", "recall@10", "ndcg@10"),
            (0.0259, 0.3, 0.0317, 0.3016),
        ),
    ],
)
def test_exact_figures(real_data, folder, model, settings, keys, figures):
    found = metrics(real_data / folder, model, **settings)
    assert [found[key] for key in keys] == pytest.approx(list(figures), abs=5e-5)


@pytest.mark.parametrize(
    ("key", "settings", "figures", "within"),
    [
        ("accuracy", {}, (0.3172, 0.5159, 0.5743), 5e-4),
        ("map@10", {}, (0.3592, 0.4949, 0.5516), 5e-4),
        ("map@10", {"ap": "min"}, (0.1351, 0.2647, 0.3262), 5e-4),
        ("map@10", {"ap": "all"}, (0.0271, 0.0535, 0.0648), 5e-4),
        ("map@10", {"pca": 0}, (0.3487, 0.4803, 0.5392), 5e-4),
        ("nearest_neighbour_accuracy", {}, (0.2838, 0.4399, 0.5), 2e-3),
    ],
)
def test_rvl_cdip_medians(real_data, key, settings, figures, within):
    models = ("pixels-32", "resnet-50", "dinov2-small")
    found = [metrics(real_data / "rvl-cdip", model, **settings)[key] for model in models]
    assert found == pytest.approx(figures, abs=within)
