import random

import numpy as np
import pytest
from scipy import stats

from dashboard.labs.unlabelled.settings import MOST_STEPS, Unlabelled
from dashboard.labs.unlabelled.view import COLLAPSE, LEVEL, LOCAL_MAXIMUM, scene
from dashboard.palette import ML


def points_in(drawn):
    return np.column_stack([drawn.sample["x1"], drawn.sample["x2"]])


def refit(x, shares):
    """Each component's weight times its density at each point, after an ML fit to these shares of the points."""
    fits = [(np.average(x, axis=0, weights=row), np.cov(x.T, aweights=row, bias=True)) for row in shares]
    return shares.mean(axis=1)[:, None] * [stats.multivariate_normal(*fit).pdf(x) for fit in fits]


def climb_in(drawn):
    return next(trace["y"] for concept, trace in drawn.side[1].panels[0].marks if concept == ML)


@pytest.mark.parametrize("steps", [0, 1, 4, 9])
def test_the_shading_and_the_log_likelihood_are_those_of_a_plain_em_loop(steps):
    settings = Unlabelled(iteration=steps)
    drawn = scene(settings)
    x = points_in(drawn)
    joint = np.array([stats.multivariate_normal(settings.centre(prefix)).pdf(x) / 3 for prefix in "abc"])
    for _ in range(steps):
        joint = refit(x, joint / joint.sum(axis=0))
    assert drawn.numbers["log_likelihood"] == pytest.approx(np.log(joint.sum(axis=0)).sum())
    clouds = [trace for _, trace in drawn.main[0].panels[0].marks if trace.get("name") in ("A", "B", "C")]
    shades = np.array([trace["marker"]["opacity"] for trace in clouds])
    np.testing.assert_allclose(shades / shades.max(), joint / joint.sum(axis=0), atol=1 / 32)


def test_the_labelled_fit_is_the_same_refit_with_whole_shares():
    drawn = scene(Unlabelled())
    labels = drawn.sample["label"] - 1
    joint = refit(points_in(drawn), np.eye(3)[labels].T)
    assert drawn.numbers["supervised_log_likelihood"] == pytest.approx(np.log(joint.sum(axis=0)).sum())
    assert drawn.numbers["supervised_error"] == pytest.approx((joint.argmax(axis=0) != labels).mean())


def test_one_start_finds_the_classes_and_another_a_local_maximum_on_the_same_points():
    good, stuck = scene(Unlabelled(iteration=MOST_STEPS)), scene(LOCAL_MAXIMUM)
    np.testing.assert_array_equal(points_in(good), points_in(stuck))
    assert good.numbers["converged"] == stuck.numbers["converged"] == 1
    assert good.numbers["em_error"] < 0.02 < 0.3 < stuck.numbers["em_error"]
    assert "not the highest peak" in stuck.sentence


def test_swapping_two_starts_changes_no_number():
    settings = Unlabelled()
    swapped = settings.near(a_x=settings.b_x, a_y=settings.b_y, b_x=settings.a_x, b_y=settings.a_y)
    assert scene(swapped).numbers == pytest.approx(scene(settings).numbers)


def test_a_collapse_is_onto_one_point_and_ends_the_run():
    drawn = scene(COLLAPSE)
    assert drawn.numbers["collapsed_points"] == pytest.approx(1, abs=0.01)
    assert "onto one point" in drawn.sentence
    assert scene(COLLAPSE.near(iteration=MOST_STEPS)).numbers == drawn.numbers
    assert "collapsed_points" not in scene(COLLAPSE.near(iteration=COLLAPSE.iteration - 1)).numbers


def test_a_class_too_small_to_fit_leaves_em_running():
    drawn = scene(Unlabelled(n=10, p1=0.9, iteration=0))
    assert "supervised_log_likelihood" not in drawn.numbers
    assert np.isfinite(drawn.numbers["log_likelihood"])


def test_the_log_likelihood_never_falls_and_the_sentence_is_true_of_any_setting():
    claims = {
        "raised l(θ)": lambda numbers, _: numbers["gain"] > 0,
        "has settled": lambda numbers, _: abs(numbers["gain"]) < 0.01,
        "below the labelled fit": lambda _, lead: lead < -LEVEL,
        "about as well": lambda _, lead: abs(lead) <= LEVEL,
        "above the labelled fit": lambda _, lead: lead > LEVEL,
        "shrinking onto": lambda numbers, _: numbers["collapsed_points"] < 3,
    }
    rng, controls, heard = random.Random(1), Unlabelled.controls(), set()
    names = ["iteration", "n", "start_sigma", "p1", "a_x", "a_y", "b_x", "b_y", "c_x", "c_y", "c2_x", "c3_a"]
    for _ in range(100):
        choices = {name: rng.choice(list(controls[name].options)) for name in ("form", "classes")}
        drawn = scene(Unlabelled(**choices, **{name: rng.choice(controls[name].stops) for name in names}))
        assert (np.diff(climb_in(drawn)) > -1e-6).all()
        assert len(drawn.sentence) <= 230
        lead = drawn.numbers["log_likelihood"] - drawn.numbers.get("supervised_log_likelihood", np.nan)
        for words in (words for words in claims if words in drawn.sentence):
            heard.add(words)
            assert claims[words](drawn.numbers, lead), drawn.sentence
    assert heard == claims.keys()
