"""Maximum-likelihood, MAP and Bayesian estimation of Gaussians, and the classifiers built from them."""

from estimation.arrays import Array
from estimation.density import Density
from estimation.draws import draw
from estimation.errors import EstimationError, SingularFitError
from estimation.fit import fit_ml, fit_unbiased
from estimation.gaussian import Gaussian, GaussianScore, mass_within_radius, radius_for_mass
from estimation.gaussian_likelihood import (
    Ascent,
    Score,
    best_variance,
    climb_likelihood,
    likelihood,
    log_likelihood,
    log_likelihood_area,
    log_likelihood_of_means,
    relative_likelihood,
    score,
)
from estimation.moments import Moments, expected_ml_cov, mean_estimator_moments, variance_estimator_moments
from estimation.normal_mean import NormalMean, PosteriorPath, Weights
from estimation.summary import Summaries, Summary, running_summaries, summarise

__all__ = [
    "Array",
    "Ascent",
    "Density",
    "EstimationError",
    "Gaussian",
    "GaussianScore",
    "Moments",
    "NormalMean",
    "PosteriorPath",
    "Score",
    "SingularFitError",
    "Summaries",
    "Summary",
    "Weights",
    "best_variance",
    "climb_likelihood",
    "draw",
    "expected_ml_cov",
    "fit_ml",
    "fit_unbiased",
    "likelihood",
    "log_likelihood",
    "log_likelihood_area",
    "log_likelihood_of_means",
    "mass_within_radius",
    "mean_estimator_moments",
    "radius_for_mass",
    "relative_likelihood",
    "running_summaries",
    "score",
    "summarise",
    "variance_estimator_moments",
]
