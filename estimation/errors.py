"""What the package raises."""


class EstimationError(ValueError):
    """Input that has no answer. The message names the cause, and the class or feature at fault."""


class SingularFitError(EstimationError):
    """The data are valid, but too few or too flat for the estimate to exist."""
