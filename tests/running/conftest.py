import pytest

from support.folders import write


@pytest.fixture(scope="module")
def networks(tmp_path_factory):
    """Tiny encoders with seeded random weights."""
    torch, transformers = (pytest.importorskip(name) for name in ("torch", "transformers"))
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("networks")
    resnet = transformers.ResNetConfig(embedding_size=8, hidden_sizes=[8, 24], depths=[1, 1])
    tiny = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    vit, mae = (kind(**tiny, image_size=64) for kind in (transformers.ViTConfig, transformers.ViTMAEConfig))
    for name, config in (("resnet", resnet), ("vit", vit), ("mae", mae)):
        transformers.AutoModel.from_config(config).save_pretrained(folder / name)
        settings = {"image_processor_type": "ViTImageProcessor", "size": {"height": 64, "width": 64}}
        write(folder / name, {"preprocessor_config.json": settings})
    return folder
