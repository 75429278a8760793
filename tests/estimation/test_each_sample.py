import numpy as np
import pytest

import estimation as es


def test_each_summary_is_that_of_its_own_sample_even_far_from_the_origin():
    samples = 1e9 + np.random.default_rng(1).integers(-5, 6, (7, 4, 3))
    summaries = es.summarise_each(samples)
    for index, x in enumerate(samples - 1e9):
        np.testing.assert_allclose(summaries.mean[index] - 1e9, x.mean(axis=0))
        np.testing.assert_allclose(summaries.cov(-1)[index], np.cov(x.T), atol=1e-12)


@pytest.mark.parametrize("shape", [(4, 2), (3, 0, 1)])
def test_anything_but_a_stack_of_samples_is_refused(shape):
    with pytest.raises(es.EstimationError, match="repeats, n, d"):
        es.summarise_each(np.zeros(shape))
