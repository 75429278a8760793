"""Exercises on the likelihood of a mean."""

import estimation as es
from dashboard.exercises.numbers import listed, small_sample
from dashboard.problem import Problem


def score_at_a_guess(seed: int) -> Problem:
    x, sigma = small_sample(seed, 4), 2
    theta = float(x.min() - 1)
    answer = float(es.score(x, theta, sigma**2).mean)
    return Problem(
        question=rf"The points ${listed(x)}$ come from $N(\theta, {sigma**2})$. What is the score $dl/d\theta$ at "
        rf"$\theta = {theta:g}$?",
        answer=answer,
        slips={
            "You divided by σ. The score divides by σ².": float(es.score(x, theta, sigma).mean),
            "You left out the division by σ².": float(es.score(x, theta, 1).mean),
            "The sign is wrong: each term is xₖ − θ.": -answer,
        },
        solution=rf"""
Each point adds $(x_k - \theta)/\sigma^2$:

$$\frac{{dl}}{{d\theta}} = \frac{{{listed(x - theta, " + ")}}}{{{sigma**2}}} = {answer:.2f}$$

It is positive, so the peak lies to the right, at the sample mean ${es.summarise(x).mean[0]:g}$.
""",
    )
