import random

import numpy as np
import pytest
from scipy import stats

import estimation as es
from dashboard.labs.how_much_data.settings import DIMS, SIZES, HowMuchData
from dashboard.labs.how_much_data.view import VIEW

WRONG = ("spherical", "shared", "diagonal")
ONE_ROUND = 5


@pytest.fixture(scope="module")
def at_size():
    """The finished default curves' numbers, at any marked n."""
    batches = VIEW.batches(VIEW.defaults)
    return lambda n: VIEW.scene(HowMuchData(n=n), batches).numbers


def early(settings):
    return VIEW.scene(settings, VIEW.batches(settings, ONE_ROUND))


def test_the_right_model_loses_on_a_small_sample_and_wins_on_a_large_one(at_size):
    small, large = at_size(20), at_size(1000)
    for form in WRONG:
        assert small["full_mean"] > small[f"{form}_mean"] + 3 * small["full_standard_error"]
        assert large["full_mean"] < large[f"{form}_mean"] - 3 * large[f"{form}_standard_error"]
    assert large["bayes_error"] < large["full_mean"] < large["bayes_error"] + 0.005


def test_the_share_that_cannot_be_fitted_is_the_binomial_chance_of_a_small_class(at_size):
    numbers, sizes = at_size(14), stats.binom(14, 0.5)
    chance = 2 * (sizes.cdf(5) - sizes.pmf(0))
    assert numbers["full_unfitted"] == pytest.approx(
        chance, abs=3 * (chance * (1 - chance) / numbers["samples"]) ** 0.5
    )
    assert numbers["spherical_unfitted"] == 0


def test_a_mean_error_agrees_with_samples_trained_one_at_a_time(at_size):
    truth, rng, errors = VIEW.defaults.truth(), np.random.default_rng(0), []
    for _ in range(200):
        labels = rng.integers(2, size=30)
        x = np.where(labels[:, None], *(density.sample(30, rng) for density in truth.densities[::-1]))
        errors.append(es.error_rate(es.train(x, labels, "shared"), truth))
    numbers = at_size(30)
    assert numbers["shared_mean"] == pytest.approx(
        np.mean(errors), abs=3 * np.hypot(stats.sem(errors), numbers["shared_standard_error"])
    )


def test_with_equal_covariances_the_bayes_error_is_the_tail_beyond_half_the_distance():
    distance = 2 * np.sqrt((1 / np.arange(1, 11)).sum())
    numbers = early(HowMuchData(ratio=1, rho=0, gap=2, d=10)).numbers
    assert numbers["bayes_error"] == pytest.approx(stats.norm.sf(distance / 2))
    assert [numbers[f"{form}_parameters"] for form in es.COVARIANCES] == [21, 75, 40, 130]


def test_more_features_first_help_the_right_model_and_then_hurt_it_while_the_bayes_error_falls():
    batches = VIEW.batches(HowMuchData(against="d", n=100), ONE_ROUND)
    few, some, many = (VIEW.scene(HowMuchData(against="d", n=100, d=d), batches).numbers for d in (1, 7, 30))
    assert some["full_mean"] < min(few["full_mean"], many["full_mean"]) - 0.05
    assert few["bayes_error"] > some["bayes_error"] > many["bayes_error"]


def test_a_prior_fits_the_samples_that_ml_cannot():
    numbers = early(HowMuchData(compare="methods", d=20, n=20)).numbers
    assert [numbers[f"{method}_unfitted"] for method in es.METHODS] == [1, 1, 0, 0]
    assert "ml_mean" not in numbers


def test_recipes_in_separate_batches_are_trained_on_the_same_samples():
    settings = HowMuchData(d=1)
    spherical, shared, diagonal, full = settings.plan().so_far(VIEW.batches(settings, ONE_ROUND)).errors
    np.testing.assert_allclose(spherical, shared)
    np.testing.assert_allclose(diagonal, full)


def test_moving_the_marker_keeps_the_samples_and_a_typed_size_gets_its_own_place():
    assert len({VIEW.refinement.key(HowMuchData(n=n)) for n in SIZES}) == 1
    assert len({VIEW.refinement.key(HowMuchData(against="d", d=d)) for d in DIMS}) == 1
    assert 37 in HowMuchData(n=37).plan().values


def test_the_sentence_is_true_of_random_settings():
    rng, kinds = random.Random(2), set()
    for _ in range(24):
        settings = HowMuchData(
            compare=rng.choice(["forms", "forms", "methods"]),
            form=rng.choice(es.COVARIANCES),
            d=rng.choice([1, 2, 3]),
            ratio=rng.choice([0.5, 1, 2]),
            rho=rng.choice([-0.8, 0, 0.5]),
            seed=rng.randrange(99),
        )
        batches = VIEW.batches(settings, ONE_ROUND)
        for n in SIZES:
            scene = VIEW.scene(settings.near(n=n), batches)
            keys = [name.removesuffix("_standard_error") for name in scene.numbers if name.endswith("_standard_error")]
            means = {key: scene.numbers[f"{key}_mean"] for key in keys}
            best = min(means, key=means.get)
            assert len(scene.sentence) <= 230
            assert f"{100 * means[best]:.1f}%" in scene.sentence
            if "agree" in scene.sentence:
                kinds.add("agree")
                assert max(means.values()) < means[best] + 0.001
                continue
            assert f", {best}" in scene.sentence.lower()
            if settings.compare == "forms":
                truth = settings.truth()
                limit = es.limiting_classifier(truth, best)
                is_right = np.allclose([each.cov for each in limit.densities], [each.cov for each in truth.densities])
                kinds.add(is_right)
                assert ("wrong model" in scene.sentence) != is_right
    assert kinds == {"agree", True, False}
