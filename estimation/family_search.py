"""A search for the best rule of two classes in an assumed family, in bounded steps that can be resumed.

Any rule of two Gaussians picks the second class where a quadratic is positive: a line for the pooled forms, a conic
along the axes for "diagonal", and any conic for "full". The search runs over that quadratic's coefficients, which have
none of the redundancy of means and covariances. It finds a local minimum from each start, and proves nothing more.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple, Self

import numpy as np

from estimation.arrays import Array, symmetric_part
from estimation.chi_square import Quadratics, sign_probabilities
from estimation.class_models import POOLED, Covariance
from estimation.classifier import Classifier
from estimation.errors import EstimationError
from estimation.evaluation import ErrorBreakdown, Parts, error_rate, match_classes
from estimation.gaussian import Gaussian
from estimation.log_space import normalise
from estimation.mixture import Mixture
from estimation.training import limiting_classifier
from estimation.validation import check_kind

FIRST_RADIUS = 0.2
SMALLEST_RADIUS = 1e-4
SMALLEST_GAIN = 1e-9
MOST_STEPS = 40
# Trial steps, as multiples of the radius.
REACHES = np.array([4, 2, 1, 1 / 2, 1 / 4, 1 / 16])


class _Walker(NamedTuple):
    """One local search: unit-length coefficients, their error, and how far around them it now looks."""

    coefficients: Array
    error: float
    radius: float = FIRST_RADIUS
    steps: int = 0

    @property
    def done(self) -> bool:
        return self.radius < SMALLEST_RADIUS or self.steps >= MOST_STEPS


class _Family:
    """Quadratics [y, 1]ᵀ M [y, 1] of the standardised point y, where M is a combination of the basis matrices."""

    def __init__(self, truth: Classifier, covariance: Covariance) -> None:
        self.truth, self.parts, dim = truth, Parts.of(truth), truth.dim
        overall = Mixture(truth.densities, truth.class_priors)
        # Only a scale per feature keeps a diagonal rule diagonal.
        self.frame = Gaussian(overall.mean, overall.cov * np.eye(dim) if covariance == "diagonal" else overall.cov)
        basis = []
        for row, column in combinations_with_replacement(range(dim + 1), 2):
            if column == dim or covariance == "full" or (covariance not in POOLED and row == column):
                matrix = np.zeros((dim + 1, dim + 1))
                matrix[row, column] = matrix[column, row] = 1 if row == column else 0.5**0.5
                basis.append(matrix)
        self.basis = np.array(basis)

    def coefficients(self, model: Classifier) -> Array:
        check_kind(model, "model", Classifier)
        order = match_classes(model.dim, model.classes, self.truth)
        if not model._gaussians or len(order) != 2:
            raise EstimationError("Each start must be a classifier of two Gaussians.")
        matrix = np.zeros(self.basis.shape[1:])
        for position, gaussian, prior in zip(order, model._gaussians, model.class_priors, strict=True):
            white, sign = _between(self.frame, gaussian)[:-1], 2 * position - 1
            matrix -= sign * white.T @ white / 2
            matrix[-1, -1] += sign * (gaussian._log_peak + np.log(max(prior, 1e-300)))
        coefficients: Array = np.tensordot(self.basis, matrix)
        # Identical classes give no boundary at all, so start from any.
        return _unit(coefficients if coefficients.any() else np.eye(len(coefficients))[-2])

    def classifier(self, coefficients: Array) -> Classifier:
        """Two Gaussians whose discriminants are −½‖y‖² ∓ ¼ of the quadratic. Unit length keeps both proper."""
        root, gaussians, log_priors = self.frame.factor.root, [], []
        for sign in (-1, 1):
            half = sign * np.tensordot(coefficients, self.basis, 1) / 2
            cov = np.linalg.inv(np.eye(self.truth.dim) - half[:-1, :-1])
            mean = cov @ half[:-1, -1]
            gaussians.append(Gaussian(self.frame.mean + root @ mean, symmetric_part(root @ cov @ root.T)))
            log_priors.append((half[-1, -1] + mean @ half[:-1, -1]) / 2 - gaussians[-1]._log_peak)
        return Classifier(gaussians, normalise(np.array(log_priors)), self.truth.classes)

    def errors(self, coefficients: Array) -> Array:
        gaussians = self.parts.all_of(Gaussian)
        if not gaussians:
            return np.array([error_rate(self.classifier(row), self.truth) for row in _unit(coefficients)])
        maps = np.array([_between(part, self.frame) for part in gaussians])
        forms = (maps.mT @ np.tensordot(coefficients, self.basis, 1)[:, None] @ maps).reshape(-1, *maps.shape[1:])
        masses = sign_probabilities(Quadratics(forms[:, :-1, :-1], 2 * forms[:, :-1, -1], forms[:, -1, -1]))
        mistakes = (self.truth.class_priors[:, None] * self.parts.weights)[::-1].T
        return np.asarray(masses.reshape(len(coefficients), -1) @ mistakes.ravel())


@dataclass(frozen=True, eq=False)
class FamilySearch:
    """The state of a search. `step` does a bounded amount of work, and returns a state that is never worse."""

    _family: _Family
    _walkers: tuple[_Walker, ...]
    limit_error: float
    """The error of ML with unlimited data."""
    steps: int = 0

    @property
    def done(self) -> bool:
        return all(walker.done for walker in self._walkers)

    @property
    def error(self) -> float:
        """The least error so far: an upper bound on the family's best."""
        return min(walker.error for walker in self._walkers)

    @property
    def classifier(self) -> Classifier:
        """A rule with that error. Only its regions have a meaning: its densities are not estimates of anything."""
        return self._family.classifier(min(self._walkers, key=lambda walker: walker.error).coefficients)

    def step(self) -> Self:
        """One Newton step, for the unfinished start that has had the fewest."""
        if self.done:
            return self
        walkers = sorted(self._walkers, key=lambda walker: (walker.done, walker.steps))
        return replace(self, _walkers=(_advance(self._family, walkers[0]), *walkers[1:]), steps=self.steps + 1)

    def finish(self) -> Self:
        """Step until done."""
        search = self
        while not search.done:
            search = search.step()
        return search

    def breakdown(self, model: Classifier) -> ErrorBreakdown:
        """The four errors for a fitted rule, with the best as found so far."""
        truth = self._family.truth
        return ErrorBreakdown(error_rate(model, truth), self.limit_error, self.error, error_rate(truth, truth))


def search_family(truth: Classifier, covariance: Covariance, starts: Iterable[Classifier] = ()) -> FamilySearch:
    """Begin a search from ML with unlimited data, and from `starts`, such as the ML fit to a sample."""
    check_kind(truth, "truth", Classifier)
    if len(truth.classes) != 2 or truth.dim > 2:
        raise EstimationError("The search needs a truth with two classes, and one or two features.")
    models = [limiting_classifier(truth, covariance), *starts]
    family = _Family(truth, covariance)
    coefficients = np.array([family.coefficients(model) for model in models])
    walkers = tuple(map(_Walker, coefficients, family.errors(coefficients).tolist()))
    return FamilySearch(family, walkers, walkers[0].error)


def _advance(family: _Family, walker: _Walker) -> _Walker:
    """Fit a quadratic to the error around the walker, and try its best steps of several lengths."""
    # The length of the coefficients does not affect the rule, so only the directions across them are explored.
    across = np.linalg.svd(walker.coefficients[None])[2][1:]
    size, spacing = len(across), walker.radius / 4
    pairs = np.array(list(combinations(range(size), 2)), np.intp).reshape(-1, 2).T
    stencil = spacing * np.concatenate([across, -across, across[pairs[0]] + across[pairs[1]]])
    nearby = family.errors(walker.coefficients + stencil)
    ahead, behind, mixed = np.split(nearby - walker.error, [size, 2 * size])
    hessian = np.diag(ahead + behind)
    hessian[pairs[0], pairs[1]] = hessian[pairs[1], pairs[0]] = mixed - ahead[pairs[0]] - ahead[pairs[1]]
    curvatures, axes = np.linalg.eigh(hessian / spacing**2)
    slopes = (ahead - behind) / (2 * spacing) @ axes
    # Along each axis: Newton's step, turned downhill where the curvature is negative, and damped to stay in reach.
    damping = np.linalg.norm(slopes) / (walker.radius * REACHES[:, None]) * (REACHES[:, None] < REACHES[0])
    steps = -slopes / (np.abs(curvatures) + damping + 1e-12) @ axes.T @ across
    moves, errors = np.concatenate([steps, stencil]), np.append(family.errors(walker.coefficients + steps), nearby)
    move, error = moves[errors.argmin()], float(errors.min())
    if error > walker.error * (1 - SMALLEST_GAIN):
        return walker._replace(radius=walker.radius / 8, steps=walker.steps + 1)
    radius = min(float(np.linalg.norm(move)), FIRST_RADIUS)
    return _Walker(_unit(walker.coefficients + move), error, radius, walker.steps + 1)


def _between(source: Gaussian, target: Gaussian) -> Array:
    """The matrix that takes [z, 1] in one Gaussian's standard units to the same point in another's."""
    matrix = np.eye(source.dim + 1)
    matrix[:-1] = target.factor.whitener @ np.column_stack([source.factor.root, source.mean - target.mean])
    return matrix


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))
