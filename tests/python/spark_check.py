"""The PySpark recipe on a local Spark. `make test-spark` runs it, and `make test` does not."""

import runpy
import sys

import formfit
from pyspark.sql import SparkSession


def test_each_row_gets_its_outcome(root, monkeypatch):
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    fit_column = runpy.run_path(root / "examples/python/spark_column.py")["fit_column"]
    schema = formfit.Schema({"type": "object", "properties": {"n": {"maximum": 14}}})
    outcomes = {
        '{"n":3}': (True, "valid", '{"n":3}', False),
        "Sure: {n: 7.50,}": (False, "valid", '{"n":7.50}', False),
        '{"n": 30}': (False, "invalid", None, True),
        '{"n": ': (False, "truncated", None, True),
        "[" * 600: (None, "undecided", None, True),
        None: (False, "no_json", None, True),
    }
    builder = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false")
    with builder.getOrCreate() as spark:
        frame = spark.createDataFrame([(reply,) for reply in outcomes] * 1000, "reply string")
        rows = fit_column(frame.repartition(4), "reply", schema).collect()
    assert len(rows) == 6000
    for reply, fit in rows:
        assert (fit.was_valid, fit.status, fit.json, bool(fit.feedback)) == outcomes[reply]
