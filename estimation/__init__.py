"""Maximum-likelihood, MAP and Bayesian estimation of Gaussians, and the classifiers built from them."""

from estimation.arrays import Array
from estimation.class_models import COVARIANCES, METHODS, Covariance, Method, parameter_count
from estimation.classifier import Classifier
from estimation.credible import Intervals, credible_region, mean_intervals, repeated_intervals
from estimation.density import Density
from estimation.draws import LabelledSample, draw, draw_labelled
from estimation.elliptical import Elliptical
from estimation.errors import EstimationError, SingularFitError
from estimation.evaluation import Evaluation, confusion_matrix, error_rate, evaluate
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
from estimation.labels import Labels
from estimation.likelihood_contours import likelihood_contours
from estimation.mixture import Mixture
from estimation.moments import Moments, expected_ml_cov, mean_estimator_moments, variance_estimator_moments
from estimation.normal_inverse_wishart import NormalInverseWishart
from estimation.normal_mean import NormalMean, PosteriorPath, Weights
from estimation.regions import Regions, decision_regions
from estimation.scoring import Tally, tally
from estimation.shapes import SHAPES, Shape, with_moments
from estimation.student_t import IndependentStudentT, StudentT
from estimation.summary import Summaries, Summary, running_summaries, summarise
from estimation.training import limiting_classifier, train
from estimation.univariate import Exponential, Gamma, InverseGamma, Laplace, SkewNormal, Uniform

__all__ = [
    "COVARIANCES",
    "METHODS",
    "SHAPES",
    "Array",
    "Ascent",
    "Classifier",
    "Covariance",
    "Density",
    "Elliptical",
    "EstimationError",
    "Evaluation",
    "Exponential",
    "Gamma",
    "Gaussian",
    "GaussianScore",
    "IndependentStudentT",
    "Intervals",
    "InverseGamma",
    "LabelledSample",
    "Labels",
    "Laplace",
    "Method",
    "Mixture",
    "Moments",
    "NormalInverseWishart",
    "NormalMean",
    "PosteriorPath",
    "Regions",
    "Score",
    "Shape",
    "SingularFitError",
    "SkewNormal",
    "StudentT",
    "Summaries",
    "Summary",
    "Tally",
    "Uniform",
    "Weights",
    "best_variance",
    "climb_likelihood",
    "confusion_matrix",
    "credible_region",
    "decision_regions",
    "draw",
    "draw_labelled",
    "error_rate",
    "evaluate",
    "expected_ml_cov",
    "fit_ml",
    "fit_unbiased",
    "likelihood",
    "likelihood_contours",
    "limiting_classifier",
    "log_likelihood",
    "log_likelihood_area",
    "log_likelihood_of_means",
    "mass_within_radius",
    "mean_estimator_moments",
    "mean_intervals",
    "parameter_count",
    "radius_for_mass",
    "relative_likelihood",
    "repeated_intervals",
    "running_summaries",
    "score",
    "summarise",
    "tally",
    "train",
    "variance_estimator_moments",
    "with_moments",
]
