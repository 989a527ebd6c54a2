"""One real cluster of two executors, on the loopback interface."""

import os
import random
import shutil
import sys
from pathlib import Path

import pytest

import plainly
from plainly.engine import kernel_cache
from plainly.engine.model_file import SHIPPED, open_model, save_model
from plainly.engine.text_buffer import lay_out
from plainly.errors import InputError

sql = pytest.importorskip("pyspark.sql", reason="needs the extra plainly[spark]")
pytestmark = pytest.mark.skipif(
    not (shutil.which("java") or os.environ.get("JAVA_HOME")), reason="needs Java 17"
)

WORDS = ["c", "u", "tmrw", "the", "goood", "wo", "bist", "du", "😂", "#lunch", "don't", "@ana"]
_chance = random.Random(0)
POSTS = [None, "", *(" ".join(_chance.choices(WORDS, k=8)) for _ in range(2000))]


@pytest.fixture(scope="module")
def cold_cache(tmp_path_factory):
    """It lacks the first kernel that any text needs. Compiling them all would take minutes."""
    plainly.warmup(portable=False)
    folder = tmp_path_factory.mktemp("cache")
    for function in set(kernel_cache.used) - {lay_out.__wrapped__}:
        for stored in filter(Path.exists, kernel_cache.usable_files(function)):
            shutil.copy(stored, folder)
    return folder


@pytest.fixture(scope="module")
def frame(cold_cache, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_WORKER_DIR", str(tmp_path_factory.mktemp("work")))
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        settings = {
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            # No task starts until both executors are there, so that they compile at once.
            "spark.cores.max": "2",
            "spark.scheduler.minRegisteredResourcesRatio": "1.0",
            "spark.scheduler.maxRegisteredResourcesWaitingTime": "120s",
            "spark.executorEnv.PLAINLY_CACHE": str(cold_cache),
            "spark.sql.execution.arrow.maxRecordsPerBatch": "300",
        }
        builder = sql.SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings)
        with builder.getOrCreate() as session:
            yield session.createDataFrame(list(enumerate(POSTS)), "id long, text string")


def collected(frame):
    return sorted((row.asDict(recursive=True) for row in frame.collect()), key=lambda it: it["id"])


def test_two_cold_executors_give_the_local_results(frame, cold_cache):
    def worker(batches):
        import pyarrow as pa

        for batch in batches:
            yield batch.append_column("pid", pa.array([os.getpid()] * len(batch)))

    assert not any(cold_cache.glob("lay_out-*.kernel"))
    analyzed = plainly.spark.analyze(frame, "text")
    schema = sql.types.StructType([*analyzed.schema]).add("pid", "long")
    rows = collected(analyzed.mapInArrow(worker, schema))
    assert len({row.pop("pid") for row in rows}) == 2
    expected = plainly.analyze(POSTS).to_arrow().to_pylist()
    assert rows == [{"id": number} | row for number, row in enumerate(expected)]
    assert any(cold_cache.glob("lay_out-*.kernel"))


def test_any_column_name_will_do(frame):
    names = ["user.id", "post.text", "a `b`", "n", "n"]
    odd = frame.limit(1).select("id", "text", "id", "id", "id").toDF(*names)
    analyzed = plainly.spark.analyze(odd, "post.text", fields=["lang"], prefix="new.")
    assert analyzed.columns == [*names, "new.lang"]
    row = analyzed.first()
    assert row[-1] == plainly.detect(row[1])


def test_a_users_model_reaches_the_executors(frame, tmp_path):
    shipped = open_model(SHIPPED / "language.plainly", "language", sys.maxsize)
    facts = shipped.facts | {
        "labels": [{"de": "qaa"}.get(it, it) for it in shipped.facts["labels"]]
    }
    arrays = type("Arrays", (), {"_asdict": lambda _: shipped.arrays})()
    save_model(tmp_path / "my.model", "language", shipped.version, arrays, facts)
    pipeline = plainly.Pipeline(language=tmp_path / "my.model")
    expected = pipeline.detect(POSTS)
    result = plainly.spark.analyze(frame, "TEXT", pipeline, fields=["lang"], prefix="my_")
    (tmp_path / "my.model").unlink()  # as on another machine
    assert result.columns == ["id", "text", "my_lang"]
    assert [row["my_lang"] for row in collected(result)] == expected
    assert "qaa" in expected


def test_faults_are_named_on_the_driver(frame):
    for column, options, message in [
        ("body", {}, "one column 'body'"),
        ("id", {}, "holds bigint, not text"),
        ("text", {"lang": "qq"}, "qq"),
        ("text", {"fields": ["x"]}, "no field 'x'"),
    ]:
        with pytest.raises(InputError, match=message):
            plainly.spark.analyze(frame, column, **options)
    with pytest.raises(InputError, match="'lang' already"):
        plainly.spark.analyze(frame.withColumnRenamed("id", "Lang"))


def test_the_example_of_the_docs(frame):
    page = (Path(__file__).parents[2] / "docs/integrations.md").read_text(encoding="utf-8")
    names = {"frame": frame}
    exec(page.partition("## Spark\n\n```python")[2].partition("```")[0], names)
    assert names["slim"].columns == ["id", "text", "lang", "normalized"]
