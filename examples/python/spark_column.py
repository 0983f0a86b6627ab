"""Validates and extracts a column of model replies on PySpark. Each worker needs formfit."""

from typing import Any

import formfit
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.functions import udf

FIELDS = "was_valid boolean, status string, json string, feedback string"


def fit_column(frame: DataFrame, column: str, schema: formfit.Schema[Any]) -> DataFrame:
    """Adds the struct `fit`. The schema travels as a pickle, and is compiled once in each task."""

    def fit(reply: str | None) -> tuple[bool | None, str, str | None, str | None]:
        was_valid = None
        try:
            was_valid = schema.is_valid_json(reply or "")
            return was_valid, "valid", schema.extract(reply or "").json, None
        except formfit.Error as error:
            return was_valid, error.status, None, error.feedback

    return frame.withColumn("fit", udf(fit, FIELDS)(column))


def main() -> None:
    spark = SparkSession.builder.getOrCreate()
    replies = ['{"days": 3}', "Sure: {days: '7'}", '{"days": 30}', "I cannot say.", None]
    frame = spark.createDataFrame([(reply,) for reply in replies], "reply string")
    schema = formfit.Schema(
        {"type": "object", "properties": {"days": {"type": "integer", "maximum": 14}}}
    )
    fit_column(frame, "reply", schema).select("reply", "fit.*").show(truncate=False)


if __name__ == "__main__":
    main()
