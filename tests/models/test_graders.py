import numpy as np
import pytest
import timm
import torch
from safetensors.torch import save_file
from torch import nn

from bench.config.load import load_study
from bench.errors import InputError
from bench.inference.grad_cam import (
    any_retinopathy,
    given_grades,
    grad_cam,
    with_shuffled_weights,
)
from bench.models.graders import (
    GRADERS,
    Blueprint,
    cnn_grader,
    custom_grader,
    mlp_grader,
    timm_grader,
)
from bench.models.parts import OrdinalLogits
from bench.training.grading import Examples, GradedExamples, fit_scaling
from tests.workspaces import ROOT

VARIANTS = load_study(ROOT / "params.yaml").variants
GIVEN = torch.tensor([3, 1])
NO_FEATURES = torch.zeros(2, 0)


def build(variant, features=0):
    return GRADERS.bind(VARIANTS[variant].model)(Blueprint(64, features))


def widths(module):
    return [(x.in_features, x.out_features) for x in module.modules() if isinstance(x, nn.Linear)]


def test_the_heads_are_the_papers():
    fused = build("paper-b0-lesion-fft", features=12)
    assert widths(fused) == [(12, 32), (32, 32), (1280 + 32, 5)]
    assert widths(build("hybrid")) == [(1280 + 1024, 512), (512, 256), (256, 5)]
    small = build("small-cnn")
    assert widths(small) == [(256, 512), (512, 5)]
    assert sum(isinstance(x, nn.Conv2d) for x in small.modules()) == 6


@pytest.mark.parametrize(
    ("variant", "last_frozen", "first_trained"),
    [
        ("efficientnet-b0", "blocks.2.1.bn3", "blocks.3.0.bn1"),
        ("resnet50", "layer2.3.bn3", "layer3.0.bn1"),
        ("densenet121", "features.denseblock2.denselayer12.norm2", "features.transition2.norm"),
    ],
)
def test_frozen_stages_keep_their_weights_and_their_statistics(variant, last_frozen, first_trained):
    model = build(variant).train()
    model(torch.rand(2, 3, 64, 64), NO_FEATURES).sum().backward()
    frozen, trained = map(model.branches[0].backbone.get_submodule, (last_frozen, first_trained))
    assert (frozen.weight.grad, frozen.running_mean.any()) == (None, False)
    assert trained.weight.grad is not None
    assert trained.running_mean.any()


def test_images_and_features_are_scaled_by_the_training_rows_alone():
    rng = np.random.default_rng(0)
    images = rng.integers([0, 50, 0], [256, 100, 30], (6, 64, 64, 3)).astype(np.uint8)
    images[::2] //= 2
    features = np.column_stack([rng.normal(40, 9, 6), np.ones(6)]).astype(np.float32)
    images[5], features[5] = 255, 1e6
    examples = Examples(images, features)
    model = cnn_grader(Blueprint(64, 2), widths=(4,))
    fit_scaling(model, GradedExamples.of(examples, [0, 1, 2, 3, 4, None]))
    pixels, numbers = examples.batch(slice(5), torch.device("cpu"))
    sd, mean = torch.std_mean(model.branches[0].normalise(pixels), (0, 2, 3))
    assert [*mean.tolist(), *sd.tolist()] == pytest.approx([0, 0, 0, 1, 1, 1], abs=1e-3)
    sd, mean = torch.std_mean(model.embed[0](numbers), 0, correction=0)
    assert [*mean.tolist(), *sd.tolist()] == pytest.approx([0, 0, 1, 0], abs=1e-3)


def test_grad_cam_under_a_linear_head_is_the_class_activation_map():
    torch.manual_seed(0)
    model = timm_grader(Blueprint(64), backbone=("test_resnet", "test_efficientnet")).eval()
    images = torch.rand(2, 3, 64, 64)
    heat = grad_cam(model, images, NO_FEATURES, given_grades(GIVEN))
    maps = [branch(images).detach() for branch in model.branches]
    weights = model.head[-1].weight.detach()[GIVEN]
    for branch, own in enumerate(weights.split([x.shape[1] for x in maps], dim=1)):
        expected = torch.einsum("bc,bcyx->byx", own, maps[branch]).relu() / 4
        torch.testing.assert_close(heat[:, branch], expected)
    assert heat.any()

    control = grad_cam(with_shuffled_weights(model), images, NO_FEATURES, any_retinopathy)
    assert not torch.allclose(control, grad_cam(model, images, NO_FEATURES, any_retinopathy))
    torch.testing.assert_close(heat, grad_cam(model, images, NO_FEATURES, given_grades(GIVEN)))


def test_models_without_a_grid_have_no_grad_cam():
    for model in (
        mlp_grader(Blueprint(160), widths=(2,)),
        timm_grader(Blueprint(160), backbone="test_vit"),
    ):
        assert grad_cam(model, torch.rand(2, 3, 160, 160), NO_FEATURES, given_grades(GIVEN)) is None


def test_local_weights_load_without_a_network(tmp_path):
    source = timm.create_model("test_resnet")
    save_file(source.state_dict(), path := tmp_path / "mine.safetensors")
    model = timm_grader(Blueprint(64, fetch_weights=True), backbone="test_resnet", weights=path)
    assert torch.equal(model.branches[0].backbone.conv1[0].weight, source.conv1[0].weight)
    with pytest.raises(InputError, match="cannot load"):
        timm_grader(Blueprint(64, fetch_weights=True), backbone="test_efficientnet", weights=path)


def test_weights_that_cannot_load_are_an_error_not_a_random_start():
    with pytest.raises(InputError, match="cannot load"):
        timm_grader(Blueprint(64, fetch_weights=True), backbone="resnet10")


@pytest.mark.parametrize(
    ("factory", "message"),
    [
        ("torch.nn:Flatten", r"must give 5 logits an image, and gives \(48,\)"),
        ("nowhere:Net", "ModuleNotFoundError"),
    ],
)
def test_a_users_model_is_tried_before_training(factory, message):
    with pytest.raises(InputError, match=message):
        custom_grader(Blueprint(4), factory=factory)


def test_an_ordinal_head_moves_only_to_higher_grades_as_severity_rises():
    head = OrdinalLogits(1)
    nn.init.ones_(head.severity.weight), nn.init.zeros_(head.severity.bias)
    assert head(torch.arange(5.0)[:, None]).argmax(1).tolist() == [0, 1, 2, 3, 4]
    nn.init.normal_(head.offsets)
    at_most = head(torch.linspace(-3, 3, 50)[:, None]).double().softmax(1).cumsum(1)
    assert (at_most[:, :4].diff(dim=0) < 0).all()
