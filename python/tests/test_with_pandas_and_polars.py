"""Columns that come through Arrow's C interface."""

import pandas as pd
import polars as pl
import pytest

import cprim


@pytest.mark.parametrize("series", [pd.Series, pl.Series], ids=["pandas", "polars"])
def test_columns(series: type) -> None:
    texts = series(["an ERROR", None, "a string too long to lie in its view: error", ""])
    assert cprim.find_rows(texts, "error", ignore_case=True).to_pylist() == [3, None, 38, -1]
    assert cprim.Keys(series(["an", "in"])).find_rows(texts).counts.to_pylist() == [1, None, 2, 0]
    tokens = series([[1, 2, 3], [], [2, 3]])
    assert cprim.find_rows(tokens, [2, 3]).to_pylist() == [1, -1, 0]
    assert cprim.reduce_rows(tokens, "add").to_pylist() == [6, 0, 5]
    numbers = series([3, 1, 2, 1, 2])
    assert cprim.find_all(numbers, [1, 2]).to_pylist() == [1, 3]
    assert cprim.sort(numbers).to_pylist() == [1, 1, 2, 2, 3]
    assert cprim.find_rows(cprim.Rows(numbers, series([0, 2, 5])), 2).to_pylist() == [-1, 0]


def test_a_table_is_refused() -> None:
    with pytest.raises(TypeError, match="rows is of Arrow's struct"):
        cprim.find_rows(pl.DataFrame({"text": ["a"]}), "a")
