"""Which mean explains these points best?"""

import math

from dashboard.exercises.likelihood import score_at_a_guess
from dashboard.lab import Lab, Step
from dashboard.labs import unknown_mean
from dashboard.labs.unknown_mean import UnknownMean
from dashboard.page import mount

UNKNOWN_MEAN = r"""
The points $D = \{x_1, \dots, x_n\}$ are drawn independently, so their densities multiply:

$$
p(D \mid \theta) = \prod_{k=1}^n p(x_k \mid \theta).
$$

Each factor is one stem in the top panel. With the points held fixed, this product is a function of $\theta$: the
**likelihood**. It is not a density in $\theta$, so its area means nothing.

The logarithm rises whenever its argument does, so it peaks at the same place, and it turns the product into a sum:

$$
l(\theta) = \sum_{k=1}^n \ln p(x_k \mid \theta)
= -\frac{n}{2} \ln (2\pi\sigma^2) - \frac{1}{2\sigma^2} \sum_{k=1}^n (x_k - \theta)^2 .
$$

Maximising $l$ is minimising the cost $-l(\theta)$, which here is a sum of squares. Its slope is the **score**:

$$
\frac{dl}{d\theta} = \frac{1}{\sigma^2} \sum_{k=1}^n (x_k - \theta).
$$

Set the score to zero. The assumed $\sigma$ cancels:

$$
\hat\theta = \frac{1}{n} \sum_{k=1}^n x_k .
$$

The second derivative is $-n/\sigma^2$ everywhere, so this is the only maximum, and the peak's width is
$\sigma/\sqrt{n}$.
"""

LAB = Lab(
    number=1,
    title="Likelihood",
    question="Which mean explains these points best?",
    views=[unknown_mean.VIEW],
    steps=[
        Step(
            before=UnknownMean(theta=-1),
            ask="Six points, and a hidden truth. Drag θ to where you think the product of the stems is largest.",
            after=UnknownMean(theta=round(unknown_mean.scene(UnknownMean()).numbers["theta_hat"], 3)),
            answer="At the sample mean, where the tangent is flat. That is near the true mean, but not on it.",
            holds=lambda _, after: abs(after["score"]) < 0.01 and 0.01 < abs(after["theta_hat"] - 1) < 1,
            hide_truth=True,
        ),
        Step(
            before=UnknownMean(),
            ask="Suppose that you assume σ = 2 instead of 1. Does θ̂ move?",
            after=UnknownMean(assumed_sigma=2),
            answer="No. The likelihood is twice as wide, but it peaks at the same place: σ cancels.",
            holds=lambda before, after: before["theta_hat"] == after["theta_hat"],
        ),
        Step(
            before=UnknownMean(),
            ask="Now take 600 points instead of 6. Does the likelihood's peak get higher or lower?",
            after=UnknownMean(n=600),
            answer="Far lower, since every new factor is below 1. What matters is the shape: it is ten times narrower.",
            holds=lambda before, after: (
                after["best_log_likelihood"] < before["best_log_likelihood"]
                and math.isclose(
                    (before["log_area"] - before["best_log_likelihood"])
                    - (after["log_area"] - after["best_log_likelihood"]),
                    math.log(10),
                )
            ),
        ),
    ],
    exercises=[score_at_a_guess],
    derivations={"the ML estimate of a mean": UNKNOWN_MEAN},
)

if __name__ == "__main__":
    mount(__file__)
