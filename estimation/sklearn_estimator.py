"""`train` as a scikit-learn estimator. This needs the `sklearn` extra, so `import estimation` does not load it."""

from typing import Self

from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from estimation.arrays import Array
from estimation.class_models import Covariance, Method
from estimation.labels import Labels
from estimation.normal_inverse_wishart import NormalInverseWishart
from estimation.training import train


class GaussianClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Takes the arguments of `train`. After `fit`, `model_` is the `Classifier` that it returned."""

    def __init__(
        self,
        covariance: Covariance = "full",
        method: Method = "ml",
        class_priors: ArrayLike | None = None,
        prior: NormalInverseWishart | None = None,
    ) -> None:
        self.covariance = covariance
        self.method = method
        self.class_priors = class_priors
        self.prior = prior

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, labels = validate_data(self, X, y, ensure_min_samples=2)
        check_classification_targets(labels)
        names = getattr(self, "feature_names_in_", None)
        self.model_ = train(
            points, labels, self.covariance, self.method, self.class_priors, prior=self.prior, feature_names=names
        )
        self.classes_ = self.model_.classes
        return self

    def predict(self, X: ArrayLike) -> Labels:
        points = self._checked(X)
        return self.model_.predict(points)

    def predict_proba(self, X: ArrayLike) -> Array:
        points = self._checked(X)
        return self.model_.predict_proba(points)

    def predict_log_proba(self, X: ArrayLike) -> Array:
        points = self._checked(X)
        return self.model_.predict_log_proba(points)

    def _checked(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        points: Array = validate_data(self, X, reset=False)
        return points
