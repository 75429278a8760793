"""Which ellipse explains these points best?"""

import math

from dashboard.exercises.multivariate import covariance_by_hand, gradient_by_hand
from dashboard.lab import Lab, Step
from dashboard.labs import quadratic_form
from dashboard.labs.ellipse_fit import view as ellipse_fit
from dashboard.labs.ellipse_fit.settings import EllipseFit
from dashboard.labs.quadratic_form import Quadratic
from dashboard.page import mount

FIT = r"""
In $d$ dimensions the Gaussian has a mean vector $\mu$ and a $d \times d$ covariance matrix $\Sigma$:

$$
p(x \mid \mu, \Sigma) = \frac{1}{(2\pi)^{d/2} |\Sigma|^{1/2}}
\exp\left[-\tfrac12 (x - \mu)^T \Sigma^{-1} (x - \mu)\right].
$$

It depends on $x$ only through the **Mahalanobis distance** $r$, where $r^2 = (x - \mu)^T \Sigma^{-1} (x - \mu)$, so its
contours are ellipses. In the plane the one at distance $r$ holds $1 - e^{-r^2/2}$ of the mass: 39.3% at $r = 1$, and
95% at $r = 2.448$.

The points are independent, so their log-densities add:

$$
l(\mu, \Sigma) = -\frac{nd}{2} \ln 2\pi - \frac{n}{2} \ln |\Sigma|
- \frac12 \sum_{k=1}^n (x_k - \mu)^T \Sigma^{-1} (x_k - \mu).
$$

**The mean.** Each term of the sum is a quadratic form in the symmetric matrix $\Sigma^{-1}$. Its gradient gives one
pull for each point:

$$
\nabla_\mu l = \sum_{k=1}^n \Sigma^{-1} (x_k - \mu).
$$

Set that to zero and multiply by $\Sigma$. Whatever $\Sigma$ is, you are left with the centroid:

$$
\hat\mu = \frac1n \sum_{k=1}^n x_k .
$$

**The covariance.** Add up the outer products into $S = \sum_k (x_k - \hat\mu)(x_k - \hat\mu)^T$. The sum in $l$ is then
$\operatorname{tr}(\Sigma^{-1} S)$. The derivative of $\ln |\Sigma|$ is $\Sigma^{-1}$, and that of
$\operatorname{tr}(\Sigma^{-1} S)$ is $-\Sigma^{-1} S \Sigma^{-1}$, so

$$
\frac{\partial l}{\partial \Sigma} = \tfrac12\, \Sigma^{-1} (S - n\Sigma)\, \Sigma^{-1}.
$$

This vanishes only where $n\Sigma = S$. So the ML estimate is the average outer product, and the unbiased estimate $C$
differs from it only in its divisor:

$$
\hat\Sigma = \frac1n \sum_{k=1}^n (x_k - \hat\mu)(x_k - \hat\mu)^T,
\qquad C = \frac{S}{n - 1} = \frac{n}{n - 1} \hat\Sigma .
$$

The arrows on your ellipse show how it moves when $\Sigma$ takes a small step along
$\Sigma \frac{\partial l}{\partial \Sigma} \Sigma = \frac n2 (\hat\Sigma - \Sigma)$.

**Too few points.** The $n$ offsets $x_k - \hat\mu$ sum to zero, so they span at most $n - 1$ directions. With
$n \le d$, $S$ is singular. Squeeze $\Sigma$ in a direction that they miss, and $-\ln|\Sigma|$ grows without limit at no
cost.
"""

QUADRATIC = r"""
A **quadratic form** is a sum over every pair of coordinates:

$$
x^T A x = \sum_{i=1}^d \sum_{j=1}^d a_{ij} x_i x_j .
$$

The coordinate $x_m$ appears once as $x_i$, in row $m$, and once as $x_j$, in column $m$:

$$
\frac{\partial}{\partial x_m} x^T A x = \sum_j a_{mj} x_j + \sum_i a_{im} x_i .
$$

The first sum is entry $m$ of $Ax$, and the second is entry $m$ of $A^T x$:

$$
\frac{d}{dx} (x^T A x) = (A + A^T)\, x .
$$

The shortcut $2Ax$ is off by $(A - A^T)x$, so it is right everywhere only if $A$ is symmetric. $\Sigma^{-1}$ is, which
is why the Gaussian's score is simply $\Sigma^{-1}(x - \mu)$.

**The check.** Step a little way each side of $x$ along one axis $e_m$, and divide the rise by the run. For a quadratic
this central difference is exact, but for rounding:

$$
\frac{f(x + h e_m) - f(x - h e_m)}{2h}, \qquad f(x) = x^T A x .
$$

**The shape.** Only the sum $a_{ij} + a_{ji}$ multiplies $x_i x_j$, so $A$ and its symmetric part $(A + A^T)/2$ give the
same form. Measure $u_i$ along that part's eigenvectors, and the cross terms go:

$$
x^T A x = \lambda_1 u_1^2 + \dots + \lambda_d u_d^2 .
$$

| Eigenvalues | Shape | $A$ is |
|---|---|---|
| All positive | Bowl | positive definite: $x^T A x > 0$ for every $x \ne 0$ |
| All negative | Dome | negative definite |
| Both signs | Saddle | indefinite |
| One is zero | Trough, or upside down a ridge | semidefinite |
"""

_THIN = EllipseFit(show="mean", guess_a=2, guess_b=1, guess_angle=30)
_COV = EllipseFit(show="cov")

LAB = Lab(
    number=3,
    title="Multivariate",
    question="Which ellipse explains these points best?",
    views=[ellipse_fit.VIEW, quadratic_form.VIEW],
    steps=[
        Step(
            before=_THIN,
            ask="Each point pulls on your μ, and your tilted Σ bends the pulls. Do they still balance at the centroid?",
            after=_THIN.at_best(),
            answer="Yes. Σ⁻¹ bends every pull in the same way, so it can't move the place where they cancel.",
            holds=lambda before, after: (
                abs(before["score_1"]) > 1 and math.hypot(after["score_1"], after["score_2"]) < 1e-4
            ),
        ),
        Step(
            before=EllipseFit(),
            ask="A hidden Gaussian made these six points. Which gives them the higher likelihood: it, or the ML fit?",
            after=EllipseFit(),
            answer="The ML fit, always. It was chosen to suit these very points, so it beats C and even the truth "
            "that made them.",
            holds=lambda _, after: (
                after["best_log_likelihood"] > max(after["unbiased_log_likelihood"], after["true_log_likelihood"])
            ),
            hide_truth=True,
        ),
        Step(
            before=_COV,
            ask="Now stretch and turn your Σ until the arrows die away. What will the score matrix read then?",
            after=_COV.at_best(),
            answer="Zero in every entry. Your Σ has become Σ̂, the average of the points' outer products.",
            holds=lambda before, after: before["largest_score"] > 0.5 and after["largest_score"] < 1e-4,
        ),
        Step(
            before=EllipseFit(n=3),
            ask="Three points in the plane still give an ellipse. What happens to it with two?",
            after=EllipseFit(n=2),
            answer="It collapses to a line. Σ̂ is singular and the likelihood has no maximum: in d dimensions you "
            "need more than d points.",
            holds=lambda before, after: "best_log_likelihood" in before and "best_log_likelihood" not in after,
        ),
        Step(
            before=Quadratic(),
            ask="Two arrows claim to be the gradient of xᵀAx. Which will finite differences agree with? Look at "
            "the contour.",
            after=Quadratic(),
            answer="(A + Aᵀ)x, which crosses the contour at a right angle. 2Ax is the same only for a symmetric A, "
            "such as Σ⁻¹.",
            holds=lambda _, after: after["gradient_miss"] < 1e-6 and after["shortcut_miss"] > 1,
            hide_truth=True,
        ),
    ],
    exercises=[covariance_by_hand, gradient_by_hand],
    derivations={"the ML mean and covariance": FIT, "the gradient and shape of a quadratic form": QUADRATIC},
)

if __name__ == "__main__":
    mount(__file__)
