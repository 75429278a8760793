import random

import numpy as np
import pytest
from scipy import stats

import estimation as es
from dashboard.labs.wrong_model.plane import VIEW
from dashboard.labs.wrong_model.plane_settings import WrongWorld


def searched(settings):
    """The scene as soon as the search has ended, without waiting for the rest of the learning curve."""
    batches = VIEW.batches(settings, 2)
    while not batches[-1].search.done:
        batches.append(VIEW.refinement.batch(settings, batches))
    assert len(batches) <= VIEW.refinement.count(settings)
    return VIEW.scene_with(settings, batches)


@pytest.mark.parametrize(("form", "limit"), [("full", 0.11296), ("shared", 0.11795)])
def test_ripleys_problem_has_its_known_errors(form, limit):
    numbers = VIEW.first_scene(VIEW.presets[f"Ripley's problem, {form}"]).numbers
    assert [numbers["limit_error"], numbers["bayes_error"]] == pytest.approx([limit, 0.08933], abs=1e-5)


def test_the_search_finds_the_best_of_all_straight_lines():
    angle = np.linspace(0, 2 * np.pi, 720)
    normals, offsets = np.column_stack([np.cos(angle), np.sin(angle)]), np.linspace(-4, 4, 400)[:, None]
    first, second = (
        stats.norm(normals @ g.mean, np.sqrt(np.vecdot(normals @ g.cov, normals)))
        for g in VIEW.defaults.truth().densities
    )
    least = ((first.sf(offsets) + second.cdf(offsets)) / 2).min()
    numbers = searched(VIEW.defaults).numbers
    assert least - 1e-4 < numbers["best_error"] <= least
    assert min(numbers["criterion_gap"], numbers["model_gap"]) > 0.07


def test_the_learning_curve_flattens_at_mls_limit_far_above_bayes():
    found = VIEW.batches(VIEW.defaults)[-1]
    assert found.curves.mean[0, -2:] == pytest.approx(found.limit_error, abs=0.002)
    assert found.curves.band()[0][0, -1] > found.bayes_error + 0.1


def test_the_right_form_leaves_only_sampling():
    numbers = searched(VIEW.presets["The right form"]).numbers
    assert [numbers["criterion_gap"], numbers["model_gap"]] == pytest.approx([0, 0], abs=1e-8)
    assert numbers["sampling_gap"] > 0


def test_outliers_cost_ml_more_than_they_need_to():
    assert searched(VIEW.presets["Outliers drag the boundary"]).numbers["criterion_gap"] > 0.05


def test_moving_n_keeps_the_search_and_the_learning_curve():
    key = VIEW.refinement.key
    assert key(WrongWorld(n=10)) == key(WrongWorld(n=3000)) != key(WrongWorld(form="full"))


def test_an_unfinished_search_is_shown_as_a_bound():
    best = VIEW.first_scene(VIEW.defaults).readouts[2]
    assert best.value.startswith("≤")
    assert best.note == "searching…"


def test_too_few_points_are_drawn_and_explained():
    settings = WrongWorld(form="full", n=6, p1=0.7, seed=2)
    assert 0 < min(np.bincount(es.draw_labelled(settings.truth(), 6, settings.seed).labels)) < 3
    drawn = VIEW.first_scene(settings)
    assert "sample_error" not in drawn.numbers
    assert "ML has no fit" in drawn.sentence
    assert len(drawn.sample["x1"]) == 6


def test_the_sentence_and_the_order_of_the_errors_hold_for_any_settings():
    rng, controls = random.Random(4), WrongWorld.controls()
    for _ in range(16):
        values = {
            name: rng.choice(controls[name].stops)
            for name in rng.sample(sorted(controls.keys() - {"form", "shape", "seed"}), 8)
        }
        settings = WrongWorld(
            form=rng.choice(es.COVARIANCES), shape=rng.choice(list(controls["shape"].options)), **values
        )
        drawn = searched(settings)
        n, excess = drawn.numbers, drawn.numbers["limit_error"] - drawn.numbers["bayes_error"]
        assert n["bayes_error"] - 1e-4 <= n["best_error"] <= min(n["limit_error"], n.get("sample_error", 1)) + 1e-9
        claims = {
            "has no fit": "sample_error" not in n,
            "of Bayes": excess < 5e-4,
            "above Bayes": excess >= 5e-4,
            "found no rule": n["criterion_gap"] < 5e-4,
            "wins back": n["criterion_gap"] >= 5e-4,
        }
        made = [holds for claim, holds in claims.items() if claim in drawn.sentence]
        assert made
        assert all(made), settings
        assert len(drawn.sentence) <= 230
