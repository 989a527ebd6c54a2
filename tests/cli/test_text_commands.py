"""The command as a user runs it: in a process of its own."""

import csv
import io
import json
import os
import pty
import resource
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import conllu
import pandas as pd
import pyarrow.parquet as pq
import pytest

import plainly
from plainly.cli.app import build_app
from plainly.files.options import ReadOptions
from plainly.files.reading import read_texts

COMMAND = [sys.executable, "-m", "plainly"]
POSTS = ["c u tmrw, im sooo tired", "Wo bist du denn heute? 😀", "", "so good😂 #lunch"]
LINES = "".join(f"{post}\n" for post in POSTS)
PATIENCE = 120


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    plainly.warmup(portable=False)
    monkeypatch.chdir(tmp_path)
    with open("posts.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["id", "text"], *enumerate(POSTS)])


def run(*arguments, given="", **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run([*COMMAND, *arguments], input=given, encoding="utf-8", **options)


def start(*arguments):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen([*COMMAND, *arguments], bufsize=0, **pipes)


def test_arguments_whatever_the_locale():
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = run("tokenize", "--lang", "en", *POSTS, env=os.environ | ascii_only)
    assert done.stdout.splitlines() == [" ".join(tokens) for tokens in plainly.tokenize(POSTS)]
    assert (done.returncode, done.stderr) == (0, "")


def test_the_headline():
    assert run("normalize", "c u tmrw").stdout == "see you tomorrow\n"


def test_an_argument_keeps_a_byte_that_is_not_utf8():
    assert subprocess.check_output([*COMMAND, "normalize", b"The caf\xe9"]) == b"The caf\xe9\n"


def test_standard_input():
    done = run("detect", "--languages", "de,fr", "--threads", "1", given=LINES)
    assert done.stdout.splitlines() == plainly.detect(POSTS, languages=["de", "fr"])


def test_a_table_gains_a_column():
    done = run("normalize", "-i", "posts.csv", "--column", "text", "-o", "clean.csv")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    with open("clean.csv", newline="", encoding="utf-8") as file:
        assert list(csv.DictReader(file)) == [
            {"id": str(row), "text": post, "normalized": plainly.normalize(post)}
            for row, post in enumerate(POSTS)
        ]


def test_a_table_from_a_pipe_and_more_files():
    done = run("tokenize", "-q", "--format", "csv", "-i", "-", "posts.csv", given="text\nhi you\n")
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    assert [json.loads(row["tokens"]) for row in rows] == plainly.tokenize(["hi you", *POSTS])
    assert done.stderr == ""


def test_analyze_as_parquet_and_json_lines():
    expected = plainly.analyze(POSTS).to_arrow()
    run("analyze", "-i", "posts.csv", "-o", "posts.parquet", check=True)
    assert pq.read_table("posts.parquet").drop_columns("id").to_pylist() == expected.to_pylist()
    lines = run("analyze", given=LINES).stdout.splitlines()
    rows = type(expected).from_pylist(list(map(json.loads, lines)), expected.schema)
    assert rows.equals(expected)


def test_analyze_as_conllu():
    texts = [*POSTS, "The dogs don't bark. Is a|b=c\tor not?"]
    sentences = conllu.parse(run("analyze", "--to", "conllu", *texts).stdout)
    assert [it.metadata["sent_id"] for it in sentences] == ["1-1", "2-1", "4-1", "5-1", "5-2"]
    assert [it.metadata["lang"] for it in sentences[:2]] == ["en", "de"]
    words = [word for sentence in sentences for word in sentence]
    assert [(it["form"], it["lemma"], it["misc"].get("Norm", it["form"])) for it in words] == [
        (token.text, token.lemma, token.norm.replace(" ", r"\s"))
        for doc in plainly.analyze(texts)
        for token in doc.tokens
    ]
    assert sentences[3][2]["misc"]["Parts"] == "do+not"
    for sentence in sentences:
        spelt = "".join(it["form"] + " " * ("SpaceAfter" not in it["misc"]) for it in sentence)
        assert spelt.strip() == sentence.metadata["text"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-i", "gone.csv"], "no such file: gone.csv"),
        (["-i", "posts.csv", "--column", "body"], "no column 'body'"),
        (["--lang", "qq"], "qq"),
        (["--language-model", "posts.csv", "hi"], "not a plainly model"),
    ],
)
def test_a_fault_gets_one_line(arguments, cause):
    done = run("normalize", *arguments, "-o", "out.csv")
    (line,) = done.stderr.splitlines()
    assert (done.returncode, line.startswith("plainly: "), cause in line) == (1, True, True)
    assert os.listdir() == ["posts.csv"]


def test_appending_to_the_input_is_refused():
    with open("posts.csv", "a") as same:
        assert "is the output too" in run("detect", "-i", "posts.csv", stdout=same).stderr


@pytest.mark.parametrize(
    ("options", "line"), [([], "wo bist du heute?"), (["--format=jsonl"], '{"text": "wo bist du"}')]
)
def test_each_line_is_answered_at_once(options, line):
    with start("detect", *options) as process:
        for _ in range(3):
            process.stdin.write(f"{line}\n".encode())
            assert select.select([process.stdout], [], [], PATIENCE)[0]
            assert process.stdout.readline().rstrip(b'"}\n').endswith(b"de")
    assert process.returncode == 0


def test_a_closed_pipe_is_no_error_to_report():
    with start("normalize") as process:
        process.stdout.close()
        process.stdin.write(LINES.encode())
        process.stdin.close()
        assert process.stderr.read() == b""
    assert process.returncode == 128 + signal.SIGPIPE


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_no_file(number):
    # A shell's background jobs, and so their children, would ignore Ctrl-C.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    with start("normalize", "-o", "out.csv") as process:
        signal.signal(signal.SIGINT, earlier)
        process.stdin.write(LINES.encode())
        deadline = time.monotonic() + PATIENCE
        while not any(name.endswith("out.csv") and os.path.getsize(name) for name in os.listdir()):
            assert time.monotonic() < deadline
            time.sleep(0.01)
        process.send_signal(number)
        assert (process.wait(PATIENCE), process.stderr.read()) == (128 + number, b"")
    assert os.listdir() == ["posts.csv"]


@pytest.mark.parametrize("output", ["out.csv", "out.parquet", "out.xlsx"])
def test_a_write_that_fails_leaves_no_file(output, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # the limit would cut those files short too

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    posts = "".join(f"post number {number}\n" for number in range(3000))
    done = run("normalize", "-o", output, given=posts, preexec_fn=fill_the_disk)
    assert (done.returncode, done.stderr) == (1, f"plainly: {output}: File too large\n")
    assert os.listdir() == ["posts.csv"]


def test_a_terminal_shows_progress():
    screen, terminal = pty.openpty()
    done = run("detect", "-i", "posts.csv", stderr=terminal, env=os.environ | {"TERM": "xterm"})
    os.close(terminal)
    shown = os.read(screen, 1 << 16).decode()
    os.close(screen)
    assert "100%" in shown
    assert "4 texts" in shown
    assert done.stdout.startswith("id,text,lang\n")


def test_warmup():
    assert run("warmup", "--no-portable").returncode == 0


@pytest.mark.parametrize(
    ("arguments", "printed"),
    [
        (["tokenize", "--by", "character", "hé!"], "h é !"),
        (["detect", "--min-confidence", "0.999", "no"], "und"),
        (["tag", "--lang", "en", "good morning !"], "en en other"),
        (["suggest", "--limit", "1", "recieve"], "receive"),
        (
            ["analyze", "--fields", "confidence", "--lang", "en", "a"],
            '{"text": "a", "confidence": 1.0}',
        ),
        (
            ["sentences", "--abbreviations", "list.txt", "See Blg. Seven. Go."],
            "See Blg. Seven.\tGo.",
        ),
        (["expand", "--expansions", "pairs.tsv", "the PO is here"], "the purchase order is here"),
    ],
)
def test_each_method_has_its_own_options(arguments, printed):
    Path("list.txt").write_text("Blg.\r\n", encoding="utf-16")
    Path("pairs.tsv").write_text("PO\tpurchase order\r\né\tè\r\n", encoding="cp1252")
    assert run(*arguments).stdout == printed + "\n"


@pytest.mark.parametrize("ending", ["csv", "tsv", "jsonl", "parquet", "xlsx", "txt", "csv.gz"])
@pytest.mark.parametrize("command", ["analyze", "tokenize", "detect"])
def test_every_kind_of_answer_goes_into_every_format(command, ending):
    with pytest.raises(SystemExit, match=r"^0$"):
        build_app()([command, "-i", "posts.csv", "-o", f"out.{ending}"])
    is_table = ending != "txt"
    texts = read_texts(f"out.{ending}", ReadOptions("text" if is_table else None))
    found = [text or "" for batch in texts for text in batch]
    assert found == POSTS if is_table else len(found) == len(POSTS)


def test_quiet_still_names_the_rows_that_are_left_out():
    Path("a.csv").write_text("id,text\n1,hello there\n2,hello, you\n")
    done = run("detect", "-q", "--skip-bad-rows", "-i", "a.csv")
    assert done.stderr == "plainly: a.csv, row 3: 3 cells, but the header has 2; left out\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("normalize --keep list.txt -o list.txt -i posts.csv", "list.txt is an input"),
        (
            "detect --sheet A --overwrite -i two.xlsx -o two.xlsx",
            "has 2 sheets, which would be lost",
        ),
        ("stats -i posts.csv -o two.xlsx", "writes .json or .txt, not .xlsx"),
        ("normalize --keep two.xlsx hello", "save it as text or CSV"),
    ],
)
def test_no_other_file_is_harmed(arguments, message):
    Path("list.txt").write_text("tmrw\n")
    with pd.ExcelWriter("two.xlsx") as book:
        for name in "AB":
            pd.DataFrame({"text": POSTS}).to_excel(book, sheet_name=name)
    before = [path.read_bytes() for path in sorted(Path().iterdir())]
    assert message in run(*arguments.split()).stderr
    assert before == [path.read_bytes() for path in sorted(Path().iterdir())]


def test_lang_in_conllu_is_an_iso_code():
    written = run("analyze", "--to", "conllu", "I met John Smith in London, ok?").stdout
    facts = [word["misc"] for sentence in conllu.parse(written) for word in sentence]
    assert {it.get("Lang") for it in facts} == {"en", None}
    assert {it["LangLabel"] for it in facts if "Lang" not in it} == {"name", "other"}


def test_output_is_utf8_whatever_the_locale():
    done = run("languages", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert (done.returncode, done.stdout) == (0, run("languages").stdout)


def test_a_masked_file_can_go_without_the_original_texts():
    Path("mail.csv").write_text("id,text\n1,write to ana@example.org\n")
    arguments = "run", "--preset", "training", "-i", "mail.csv", "--quiet"
    assert "--drop-text" in run(*arguments).stderr
    done = run(*arguments, "--drop-text")
    assert (done.stdout, done.stderr) == ("id,output\n1,write to <email>\n", "")


@pytest.mark.parametrize(
    "command",
    ["analyze", "analyze --fields edits", "analyze --to conllu", "normalize --explain"],
)
def test_answers_that_quote_the_text_do_not_pass_for_masked(command):
    arguments = *command.split(), "--preset", "training", "--quiet", "write to ana@example.org"
    assert "quote the unmasked texts" in run(*arguments).stderr
    done = run(*arguments, "--drop-text")
    assert (done.returncode, done.stdout) == (1, "")
    assert "quote the unmasked texts" in done.stderr


def test_a_column_gives_each_texts_language():
    Path("coded.csv").write_text("code,text\neng,c u tmrw\nde,c u tmrw\n,Wo bist du denn heute?\n")
    arguments = "-i", "coded.csv", "--lang-column", "code"
    rows = run("analyze", *arguments, "--fields", "lang", "--drop-text").stdout.splitlines()
    assert rows == ["code,lang", "eng,en", "de,de", ",de"]
    assert "either --lang or" in run("normalize", *arguments, "--lang", "en").stderr
