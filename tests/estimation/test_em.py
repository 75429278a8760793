"""Expectation-maximisation."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.mixture import GaussianMixture

import estimation as es

TRUTH = es.Classifier([es.Gaussian([0, 0], np.eye(2)), es.Gaussian([4, 2], [[2, 0.8], [0.8, 1]])], [0.4, 0.6])
X, LABELS = es.draw_labelled(TRUTH, 200, seed=1)


@pytest.mark.parametrize("covariance", es.COVARIANCES)
@pytest.mark.parametrize("seed", range(4))
def test_the_log_likelihood_never_descends(covariance, seed):
    run = es.expectation_maximisation(X, np.random.default_rng(seed).normal(2, 2, (3, 2)), 40, covariance=covariance)
    assert np.diff(run.log_likelihoods).min() > -1e-9
    assert_allclose(run.log_likelihoods, [mixture.log_likelihood(X) for mixture in run.mixtures])


@pytest.mark.parametrize(("covariance", "peer_name"), [("full", "full"), ("shared", "tied"), ("diagonal", "diag")])
def test_the_limit_agrees_with_scikit_learn_unregularised(covariance, peer_name):
    means = [[-1, 0], [5, 3]]
    run = es.expectation_maximisation(X, means, covariance=covariance, tolerance=1e-13)
    peer = GaussianMixture(2, covariance_type=peer_name, reg_covar=0, tol=1e-13, means_init=means, random_state=0).fit(
        X
    )
    assert (run.converged, run.collapse) == (True, None)
    assert_allclose(run.mixture.responsibilities(X), peer.predict_proba(X), atol=1e-5)


def test_stepping_one_at_a_time_equals_one_run():
    mixture = start = es.starting_mixture(X, [[0, 3], [1, 1]])
    for _ in range(5):
        mixture = es.expectation_maximisation(X, mixture, steps=1).mixture
    assert_allclose(mixture.logpdf(X), es.expectation_maximisation(X, start, steps=5).mixture.logpdf(X))


@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1e-8, 0), (1, 1e9), (1, -30)])
def test_a_component_that_collapses_onto_a_point_is_reported_in_any_units(unit, offset):
    x = np.append(X[:30, 0], 30) * unit + offset
    run = es.expectation_maximisation(x, np.array([2, 28]) * unit + offset)
    assert (run.converged, run.collapse.component) == (False, 1)
    assert_allclose([(run.collapse.mean[0] - offset) / unit, run.collapse.points], [30, 1])
    assert np.isfinite(run.log_likelihoods).all()


def test_a_component_left_with_no_points_is_reported():
    collapse = es.expectation_maximisation(X, [[0, 0], [1e4, 0]]).collapse
    assert (collapse.component, collapse.points) == (1, 0)


def test_components_are_matched_to_labels_in_either_order():
    for means in ([[-1, 0], [5, 3]], [[5, 3], [-1, 0]]):
        model = es.name_components(es.expectation_maximisation(X, means).mixture, X, LABELS)
        assert es.tally(model, X, LABELS).error < 0.1


@pytest.mark.parametrize("count", [3, 6, 7])
def test_any_number_of_components_is_matched_to_its_labels(count):
    order = np.random.default_rng(count).permutation(count)
    model = es.name_components(es.Mixture(es.Gaussian(10 * k, 1) for k in order), 10 * np.arange(count), range(count))
    assert [density.mean[0] for density in model.densities] == list(range(0, 10 * count, 10))
