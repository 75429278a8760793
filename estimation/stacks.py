"""Many classifiers trained at once, as array operations with no loop over the samples."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from estimation.arrays import Array, Immutable, Indices, Mask, blocks, diagonal, symmetric_part
from estimation.class_models import (
    AXIS_ALIGNED,
    ClassModels,
    Covariance,
    Method,
    check_recipe,
    constant_features,
    fit_classes,
)
from estimation.classifier import Classifier
from estimation.covariance import whiten_stack
from estimation.errors import EstimationError, SingularFitError
from estimation.evaluation import Parts, match_classes, two_class_masses
from estimation.gaussian import LOG_2PI, Gaussian
from estimation.labels import Labels, as_labels
from estimation.log_space import first_largest, log_of, normalise
from estimation.normal_inverse_wishart import NormalInverseWishart
from estimation.probe import Probe
from estimation.student_t import log_falloff, log_peak
from estimation.summary import Summaries
from estimation.training import assemble, class_density, encode_classes
from estimation.validation import as_floats, as_points, as_probabilities, as_sample, check_kind


class ClassifierStack(Immutable):
    """One classifier per sample. `stack[i]` is what `train` gives for sample i, and `fitted[i]` whether it can."""

    dim: int
    classes: Labels
    class_priors: Array
    """(samples, c)."""
    fitted: Mask
    covariance: Covariance
    _models: ClassModels
    _whitener: Array

    def __init__(
        self,
        data: Summaries,
        classes: Labels,
        covariance: Covariance,
        method: Method,
        class_priors: Array | None = None,
        prior: NormalInverseWishart | None = None,
    ) -> None:
        shares = data.count / data.count.sum(axis=1, keepdims=True)
        priors = shares if class_priors is None else np.broadcast_to(class_priors, shares.shape)
        models = fit_classes(data, covariance, method, prior)
        whitener, regular = whiten_stack(models.scale, models.magnitude, all_diagonal=covariance in AXIS_ALIGNED)
        fitted = ((regular & models.enough) | (priors == 0)).all(axis=1) & ~constant_features(data).any(axis=1)
        self._set(dim=data.mean.shape[-1], classes=classes, class_priors=priors, fitted=fitted, covariance=covariance)
        self._set(_models=models, _whitener=whitener)

    def __repr__(self) -> str:
        return f"<ClassifierStack of {len(self)} samples, {self.fitted.sum()} fitted>"

    def __len__(self) -> int:
        return len(self.fitted)

    def __getitem__(self, sample: int) -> Classifier:
        if self.fitted[sample]:
            densities = [class_density(self._models, (sample, k), self.covariance) for k in range(len(self.classes))]
            return assemble(densities, self.class_priors[sample], self.classes)
        raise SingularFitError(f"Sample {sample} could not be fitted. `train` on it says why.")

    @property
    def means(self) -> Array:
        """The centre of each class's density, (samples, c, d). NaN where the sample could not be fitted."""
        return np.where(self.fitted[:, None, None], self._models.location, np.nan)

    def predict_proba(self, x: ArrayLike) -> Array:
        """P(ω|x) under each classifier, (samples, n, c). NaN where the sample could not be fitted."""
        points = as_points(x, self.dim)
        table = np.full((len(self), len(points), len(self.classes)), np.nan)
        for columns in blocks(len(points), self.dim):
            for rows, scores in self._scores(points[columns].T):
                table[rows, columns] = np.moveaxis(normalise(scores), 0, -1)
        return table

    def error_rates(self, truth: Classifier, seed: int = 0) -> Array:
        """The true error of each classifier, or NaN where the sample could not be fitted.

        It is exact for two Gaussians against Gaussians or their mixtures. Otherwise it is the Bayes error plus an
        unbiased estimate of the excess, from one seeded set of points that all the classifiers share.
        """
        check_kind(truth, "truth", Classifier)
        return self._error_rates(Probe(truth, seed, 0))

    def _error_rates(self, probe: Probe) -> Array:
        truth, errors = probe.truth, np.full(len(self), np.nan)
        order, parts = match_classes(self.dim, self.classes, truth), Parts.of(truth)
        if self._models.df is None and len(order) == 2 and (gaussians := parts.all_of(Gaussian)):
            costs = (truth.class_priors * (order[:, None] != np.arange(len(truth.classes))) @ parts.weights).T
            for rows in self._fitted_blocks(len(gaussians) * self.dim**2):
                masses = two_class_masses(
                    self._models.location[rows], self._whitener[rows], self._peak[rows], gaussians
                )
                errors[rows] = masses.reshape(len(rows), -1) @ costs.ravel()
            return errors
        for rows, scores in self._scores(probe.columns):
            errors[rows] = probe.error_of(order[first_largest(scores)])
        return errors

    @cached_property
    def _peak(self) -> Array:
        """Each discriminant at its own class's centre."""
        df = self._models.df
        if df is None:
            height = np.asarray(-self.dim * LOG_2PI / 2)
        else:
            height = self.dim * log_peak(df, 1) if self.covariance == "diagonal" else log_peak(df, self.dim)
        return np.asarray(log_of(self.class_priors) + np.log(diagonal(self._whitener)).sum(axis=-1) + height)

    def _fitted_blocks(self, width: int) -> Iterator[Indices]:
        fitted = np.flatnonzero(self.fitted)
        return (fitted[block] for block in blocks(len(fitted), width * len(self.classes), 2**16))

    def _scores(self, columns: Array) -> Iterator[tuple[Indices, Array]]:
        """A block of samples at a time, and their discriminants (c, samples, n)."""
        columns, df = np.ascontiguousarray(columns), self._models.df
        for rows in self._fitted_blocks(columns.size):
            white = columns - self._models.location[rows, ..., None]
            if self.covariance in AXIS_ALIGNED:
                white *= diagonal(self._whitener[rows])[..., None]
            else:
                white = self._whitener[rows] @ white
            if df is not None and self.covariance == "diagonal":
                falloff = log_falloff(white**2, df[rows, :, None, None], 1).sum(axis=2)
            else:
                squared = np.einsum("rcdn,rcdn->rcn", white, white)
                falloff = squared / -2 if df is None else log_falloff(squared, df[rows, :, None], self.dim)
            yield rows, (falloff + self._peak[rows, :, None]).swapaxes(0, 1)


def train_many(
    x: ArrayLike,
    labels: ArrayLike,
    covariance: Covariance = "full",
    method: Method = "ml",
    class_priors: ArrayLike | None = None,
    *,
    prior: NormalInverseWishart | None = None,
    classes: ArrayLike | None = None,
) -> ClassifierStack:
    """`train` on each of many samples. x is (samples, n, d), and labels are (samples, n), or (n,) if all the same.

    A sample that `train` would refuse as singular is marked in `fitted`, and does not stop the rest.
    """
    # As objects, ragged rows show in the shape, and labels of mixed kinds do not turn into strings.
    samples, given = as_floats(x, "x"), np.asarray(labels, object if isinstance(labels, list | tuple) else None)
    if samples.ndim != 3 or given.shape not in (samples.shape[:2], samples.shape[1:2]):
        raise EstimationError(
            f"x must have shape (samples, n, d) and labels (samples, n) or (n,), not {samples.shape} and {given.shape}."
        )
    repeats, n, dim = samples.shape
    as_sample(samples.reshape(repeats * n, dim))
    check_recipe(covariance, method, prior, dim)
    found, codes = encode_classes(
        as_labels(given.ravel().tolist() if given.dtype == object else given.ravel()), classes
    )
    priors = None if class_priors is None else as_probabilities(class_priors, "class_priors", len(found))
    data = summarise_stack(samples, np.broadcast_to(codes.reshape(given.shape), (repeats, n)), len(found))
    return ClassifierStack(data, found, covariance, method, priors, prior)


def summarise_stack(samples: Array, codes: Indices, classes: int) -> Summaries:
    """The summary of each class in each sample, with leading shape (samples, c)."""
    repeats, n, dim = samples.shape
    shape = (repeats, classes)
    data = Summaries(np.empty(shape), np.empty((*shape, dim)), np.empty((*shape, dim, dim)))
    for rows in blocks(repeats, n * dim):
        columns = np.ascontiguousarray(samples[rows].mT)
        for code in range(classes):
            member = codes[rows] == code
            # As for one sample, measure from one of the class's own points.
            origin = columns[np.arange(len(columns)), :, member.argmax(axis=1)]
            weight, centred = member.astype(float), columns - origin[..., None]
            data.count[rows, code] = count = weight.sum(axis=1)
            mean = np.matvec(centred, weight) / np.maximum(count, 1)[:, None]
            centred -= mean[..., None]
            data.scatter[rows, code] = (centred * weight[:, None]) @ centred.mT
            data.mean[rows, code] = (origin + mean) * (count > 0)[:, None]
    data.scatter[:] = symmetric_part(data.scatter)
    return data
