import math

import numpy as np
import pytest
import torch

from bench.config.load import load_study
from bench.config.recipe import Features, Recipe, Step
from bench.config.workspace import PRESETS
from bench.errors import InputError
from bench.imaging.preprocessing import preprocessor
from bench.models.graders import GRADERS, Blueprint
from bench.training.checkpoint import copy_weights
from bench.training.device import place
from bench.training.grading import Examples, GradedExamples, GradingTask, over_views
from bench.training.loop import fit
from bench.training.losses import cross_entropy
from bench.training.optimisation import adam, plateau
from tests.samples import photograph

CPU = torch.device("cpu")
RECIPES = {
    f"{study}:{name}": variant.recipe
    for study in ("demo", "smoke", "published")
    for name, variant in load_study(PRESETS / f"{study}.yaml").variants.items()
}
TINY = RECIPES["smoke:tiny"]


def changed(recipe, **settings):
    return Recipe(**dict(recipe) | settings)


def set_up(recipe, seed=0, device=CPU, count=6):
    small = Step.model_validate({"resize": {"size": 64}})
    preprocess = preprocessor((*recipe.preprocessing, small))
    images = np.array([preprocess(photograph(n, 96)[3 * n :]) for n in range(count)])
    features = np.random.default_rng(0).random((count, 2 * (recipe.features != Features())), "f")
    data = GradedExamples.of(Examples(images, features), [n % 5 for n in range(count)])
    torch.manual_seed(seed)
    model = place(GRADERS.bind(recipe.model)(Blueprint(images.shape[1], features.shape[1])), device)
    return model, GradingTask(recipe, data, data, device)


def same(first, second):
    return all(torch.equal(first[name], second[name]) for name in first)


@pytest.mark.parametrize("device", ["cpu", "cuda"])
@pytest.mark.parametrize("name", RECIPES)
def test_every_variant_takes_a_step(tmp_path, name, device):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("needs a GPU")
    recipe = changed(RECIPES[name], epochs=1)
    model, task = set_up(recipe, device=torch.device(device), count=3)
    before = copy_weights(model)
    result = fit(model, task, recipe, 0, tmp_path / "checkpoint")
    assert math.isfinite(result.curve[0].validation["loss"])
    moved = {
        x for x, _ in model.named_parameters() if not torch.equal(before[x], result.best_weights[x])
    }
    assert moved <= {name for name, x in model.named_parameters() if x.requires_grad}
    assert any(not name.startswith(("head", "embed")) for name in moved)


def test_resuming_gives_the_same_weights_and_another_seed_does_not(tmp_path):
    recipe = changed(TINY, epochs=4, batch_size=3)

    def train(checkpoint, seed=0, die_in=None):
        model, task = set_up(recipe, seed)
        if die_in:
            validate, calls = task.validate, iter(range(die_in - 1))
            task.validate = lambda model: (next(calls), validate(model))[1]
        result = fit(model, task, recipe, seed, tmp_path / checkpoint)
        return copy_weights(model), result

    last, result = train("unbroken")
    with pytest.raises(StopIteration):
        train("broken", die_in=3)
    resumed_last, resumed = train("broken")
    assert same(last, resumed_last)
    assert same(result.best_weights, resumed.best_weights)
    assert [epoch.loss for epoch in resumed.curve] == [epoch.loss for epoch in result.curve]
    assert not same(last, train("other", seed=1)[0])


@pytest.mark.parametrize(("select_by", "sign"), [("qwk", 1), ("loss", -1)])
def test_training_stops_after_its_patience_and_keeps_the_best_epoch(tmp_path, select_by, sign):
    recipe = changed(TINY, epochs=10, patience=2, select_by=select_by)
    model, task = set_up(recipe)
    scores, seen = iter([None, 0.5 * sign, 0.7 * sign, 0.7 * sign, 0.6 * sign, 0.9 * sign]), []
    task.validate = lambda model: seen.append(copy_weights(model)) or {select_by: next(scores)}
    result = fit(model, task, recipe, 0, tmp_path / "checkpoint")
    assert len(result.curve) == 5
    assert same(result.best_weights, seen[2])
    assert not same(result.best_weights, seen[4])

    optimiser = torch.optim.SGD([torch.zeros(1)], 0.003)
    annealing = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, T_max=10)
    for epoch in result.curve:
        assert epoch.learning_rate == pytest.approx(annealing.get_last_lr()[0])
        optimiser.step()
        annealing.step()


def test_a_diverged_run_stops_with_a_message(tmp_path):
    optimiser = Step.model_validate({"adam": {"learning_rate": 1e30}})
    recipe = changed(TINY, optimiser=optimiser, batch_size=2)
    with pytest.raises(InputError, match="no longer finite"):
        fit(*set_up(recipe), recipe, 0, tmp_path / "checkpoint")


def test_an_epoch_holds_each_graded_image_once():
    data = GradedExamples.of(None, [0, None, *[1] * 8])
    batches = GradingTask(changed(TINY, batch_size=4), data, data, CPU).batches(
        np.random.default_rng(0)
    )
    assert [len(batch) for batch in batches] == [4, 5]
    assert sorted(data.rows[np.concatenate(batches)]) == [0, *range(2, 10)]


def test_class_weights_are_inverse_frequencies():
    loss = cross_entropy(torch.tensor([60.0, 30, 10, 0, 0]), class_weights="inverse_frequency")
    assert (loss.weight / loss.weight[0]).tolist() == pytest.approx([1, 2, 6, 0, 0])


def test_the_plateau_is_torchs():
    losses = np.random.default_rng(0).normal(np.linspace(1, 0.8, 40), 0.05).tolist()
    optimiser = torch.optim.SGD([torch.zeros(1)], 1)
    theirs = torch.optim.lr_scheduler.ReduceLROnPlateau(
        optimiser, factor=0.5, patience=2, threshold=0
    )
    for done, loss in enumerate(losses, start=1):
        theirs.step(loss)
        assert plateau(0, losses[:done], factor=0.5, patience=3) == theirs.get_last_lr()[0]
    assert theirs.get_last_lr()[0] < 0.25


def test_l2_reaches_only_the_weights_of_dense_layers():
    model = torch.nn.Sequential(torch.nn.Conv2d(1, 1, 1), torch.nn.Linear(2, 2))
    optimiser = adam(model, learning_rate=0.1, dense_l2=0.01)
    penalty_gradient = 0.02 * model[1].weight.detach().clone()
    for parameter in model.parameters():
        parameter.grad = torch.zeros_like(parameter)
    optimiser.step()
    moments = [optimiser.state[x]["exp_avg"] for x in model.parameters()]
    assert [bool(x.any()) for x in moments] == [False, False, True, False]
    torch.testing.assert_close(moments[2], 0.1 * penalty_gradient)


def test_views_make_the_answer_the_same_for_a_mirror_image():
    model, images = set_up(TINY)[0].eval(), torch.rand(2, 3, 64, 64)

    def change(views):
        plain, mirrored = (
            over_views(model, x, torch.zeros(2, 0), views) for x in (images, images.flip(3))
        )
        return (plain - mirrored).abs().max()

    assert change(4) < change(1) / 100
