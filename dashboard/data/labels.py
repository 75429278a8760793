"""A column read as class labels."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from dashboard.data.limits import MAX_CLASSES
from dashboard.data.reading.number_cells import is_missing_label, is_missing_number
from dashboard.data.reading.table import Column
from dashboard.data.wording import tidied

MISSING = -1
# Enough to refuse a column of measurements without spelling out each of its values.
_MOST_SPELLINGS = 20 * MAX_CLASSES


@dataclass(frozen=True, eq=False)
class Labels:
    """`codes` holds each row's position in `classes`, or MISSING."""

    classes: list[str]
    codes: NDArray[np.intp]


def read_labels(column: Column) -> Labels | None:
    """Numbers sort as numbers, and 1 and 1.0 are one class. None if there are more classes than the limit."""
    encoded = pc.dictionary_encode(column.cells)
    spellings = encoded.dictionary
    if len(spellings) > _MOST_SPELLINGS:
        return None
    spelling_of_row = np.asarray(encoded.indices.to_numpy())
    values = np.empty(len(spellings))
    values[spelling_of_row] = column.numbers.values
    all_numbers = column.is_numeric and not column.numbers.is_other.any()
    missing = is_missing_number(spellings) if all_numbers else is_missing_label(spellings)

    # Adding zero turns −0 into 0.
    keys = [
        (np.inf, tidied(text)) if np.isnan(value) else (value, f"{value + 0.0:.15g}")
        for text, value in zip(spellings.to_pylist(), values, strict=True)
    ]
    classes = list(
        dict.fromkeys(name for _, name in sorted(key for key, gap in zip(keys, missing, strict=True) if not gap))
    )
    if len(classes) > MAX_CLASSES:
        return None
    codes = [MISSING if gap else classes.index(name) for (_, name), gap in zip(keys, missing, strict=True)]
    return Labels(classes, np.array(codes, dtype=np.intp)[spelling_of_row])
