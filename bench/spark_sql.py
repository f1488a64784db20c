"""Intersects two files as a user of Spark SQL would.

usage: spark_sql.py TYPE A B DIR
"""

import sys

from pyspark.sql import SparkSession


def main(column: str, a: str, b: str, output: str) -> None:
    spark = SparkSession.builder.getOrCreate()
    if column == "text":
        spark.read.text(a).intersect(spark.read.text(b)).write.text(output)
    else:
        spark.read.csv(a, "k long").intersect(spark.read.csv(b, "k long")).write.csv(output)
    spark.stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
