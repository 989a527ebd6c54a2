"""What data frames cost over a bare Arrow column, and Spark with one and two executors."""

import os
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

import plainly
from benchmarks.common import english_tweets, first_pass, print_table, seconds

FRAME_POSTS = 100_000
SPARK_POSTS = 200_000
PARTITIONS = 4


def frames(posts):
    import datasets

    datasets.disable_progress_bars()
    columns = {
        "pandas, str": pd.Series(posts, dtype="str"),
        "pandas, Arrow": pd.Series(posts, dtype=pd.ArrowDtype(pa.string())),
        "pandas, object": pd.Series(posts, dtype=object),
        "pandas, category": pd.Series(posts, dtype="category"),
        "Polars": pl.Series("text", posts),
    }
    query, bare = columns["Polars"].to_frame().lazy(), pa.array(posts)
    dataset = datasets.Dataset.from_dict({"text": posts}).with_format("arrow")

    def overheads(function):
        work = partial(function, threads=1)
        runs = {name: partial(work, column) for name, column in columns.items()}
        runs["Polars, lazy"] = lambda: query.select(work(pl.col("text"))).collect()
        runs["datasets, Arrow format"] = lambda: dataset.map(
            lambda batch: batch.append_column("new", work(batch["text"])),
            batched=True,
            batch_size=10_000,
        )
        base = first_pass(partial(work, bare))
        shares = {name: f"{first_pass(run) / base - 1:+.0%}" for name, run in runs.items()}
        return {"Arrow, posts/s": f"{len(posts) / base:,.0f}"} | shares

    results = [overheads(it) for it in (plainly.normalize, plainly.detect, plainly.tokenize)]
    rows = [[name, *(result[name] for result in results)] for name in results[0]]
    print_table("CPU time over a bare Arrow column", ["", "normalize", "detect", "tokenize"], rows)


def spark_rate(folder, executors):
    """Posts a second from Parquet to Parquet, on executors that have started on other posts."""
    from pyspark.sql import SparkSession

    os.environ.update(
        SPARK_LOCAL_IP="127.0.0.1", SPARK_WORKER_DIR=folder, PYSPARK_PYTHON=sys.executable
    )
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.cores.max": executors,
        "spark.scheduler.minRegisteredResourcesRatio": "1.0",
    }
    builder = SparkSession.builder.master(f"local-cluster[{executors},1,1024]").config(map=settings)
    with builder.getOrCreate() as session:

        def analyze(name, fields):
            frame = plainly.spark.analyze(session.read.parquet(f"{folder}/{name}"), fields=fields)
            frame.write.mode("overwrite").parquet(f"{folder}/out")

        analyze("start", None)
        return [
            SPARK_POSTS / seconds(partial(analyze, name, fields), time.perf_counter)
            for name, fields in [("first", None), ("second", ["lang", "normalized"])]
        ]


def spark(posts):
    plainly.warmup(portable=False)
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        parts = {"first": posts[:SPARK_POSTS], "second": posts[SPARK_POSTS : 2 * SPARK_POSTS]}
        for name, own in (parts | {"start": posts[2 * SPARK_POSTS :]}).items():
            os.mkdir(f"{folder}/{name}")
            for part in range(PARTITIONS):
                table = pa.table({"text": own[part::PARTITIONS]})
                pq.write_table(table, f"{folder}/{name}/{part}.parquet")
        for executors in (1, 2):
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh:  # a process has one JVM
                rates = fresh.submit(spark_rate, folder, executors).result()
            for fields, rate in zip(["all", "lang, normalized"], rates, strict=True):
                rows.append([executors, fields, f"{rate:,.0f}", 1e9 / rate * executors / 3600])
    header = ["Executors", "Fields", "Posts/s", "Core hours for a billion posts"]
    print_table("Spark, from Parquet to Parquet", header, rows)


def run(data):
    posts = english_tweets(data, 2 * SPARK_POSTS + 20_000)
    frames(posts[:FRAME_POSTS])
    spark(posts)
