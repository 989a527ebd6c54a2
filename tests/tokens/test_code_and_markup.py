"""Code, paths and markup are not words, and prose that looks a little like them is."""

import inspect
import random
import textwrap

import pytest

import plainly

PROGRAMS = [
    "import os, sys\n\n\n@cache\ndef f(msg):\n"
    '    """pls say why u r here"""\n    return msg  # thx u\n',
    "const msg = get('pls');\nif (msg) {\n  // u r here\n  send(msg);\n}",
    "#include <stdio.h>\n\nint main(void)\n{\n\t/* dont do\n\tthis pls */\n\treturn 0;\n}",
    'package main\n\nfunc main() {\n\tmsg := "pls"\n\tfmt.Println(msg)\n}',
    "public class Msg {\n    private static final int u = 2;\n}",
    "body {\n  font-family: sans-serif;\n  margin: 0 auto;\n}",
    "SELECT msg, pic FROM posts WHERE u = 2",
    "select msg from posts where u = 2;",
    '{"msg": "pls call", "pics": [1, 2]}',
    '{\n  "msg": "pls",\n  "ok": true\n}',
    "for (i = 0; i < n; i++) { msg += u[i]; }",
    "$ ls\npics docs\n$ cat msg\ncat: msg: No such file or directory",
    "ana@box:~$ make pics\nnothing to do for u",
    ">>> len(msg)\n2",
    'Traceback (most recent call last):\n  File "a.py", line 2, in f\n    msg\n'
    "KeyError: no msg for u",
    "java.io.IOException: no msg\n\tat org.a.Msg.read(Msg.java:12)\n"
    "\tat org.a.Msg.main(Msg.java:3)",
    "#!/bin/sh\n# pls run as root\nrm -r pics",
    "    msg = pls",
    "def f(msg): return msg",
    "for u in pics:\n    print(u)",
    "    pip install pls\n    msg u",
    "```\nplain words r here\n```",
    "~~~text\nplain words r here\n~~~",
    "````md\n```\nu r\n```\n````",
]


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_program_has_no_words_and_the_prose_around_it_has(of_kind, program):
    assert of_kind("word mention", program) == []
    words = of_kind("word", f"Can someone look at this\n\n{program}\n\nThanks for all the help")
    assert " ".join(words) == "Can someone look at this Thanks for all the help"


@pytest.mark.parametrize("module", [textwrap, random])
def test_a_whole_module_is_left_alone(of_kind, module):
    source = inspect.getsource(module)
    assert of_kind("word mention", source) == []
    assert of_kind("word mention", f"```python\n{source}```") == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("so ``a ` b`` and ```c d``` ok", "so and ok"),
        ("look: ```js\nu r\n``` thx", "look thx"),
        ("see ```\nu r``` thx", "see thx"),
        ("Use this:\n\n    del msg\n    make pics\n\nthx", "Use this thx"),
        ("Nord-\nund Südpol", "Nord und Südpol"),
        ("then rm -rf pics to clean up", "then to clean up"),
        ("try sudo apt-get install vim and git commit -m 'u r' first", "try and first"),
        ("run python setup.py or pip install pls", "run or"),
        ("open docs/pics, ./msg, ~/u, /etc/msg/r and a/msg.txt", "open and"),
        (r"in C:\Users\u\pics or \\host\pics\u", "in or"),
        ("call msg.send(u, r) or main() with --dry-run for {{ u }}", "call or with for"),
        ("<p class='msg' hidden>Hi <b>u</b><br/><my-tag u=2>x</my-tag></p>", "Hi u x"),
        ("<!DOCTYPE html><!-- u r\nhere --><style>p {u: r}</style>ok<script>u<r</script>", "ok"),
        ("use <code>u <b>r</b></code> here", "use here"),
        ("[b]so[/b] [url=/a]good[/url] [code]u r[/code]", "so good"),
        ('![a cat](pics/u "my pic") and [more](#msg)', "a cat and more"),
    ],
)
def test_only_the_prose_is_words(of_kind, text, words):
    assert " ".join(of_kind("word", text)) == words


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("**so** *very* _good_ ~~bad~~ ***yes***", "** ** * * _ _ ~~ ~~ *** ***"),
        ("## Title\n> quoted\n\n---\n| a | b |", "## > --- | | |"),
        ("It closed.[3] So[^a] it is.[note 2]", "[ 3 ] [^ a ] [ note 2 ]"),
        ("这是**重点**内容", "** **"),
        ("<b><i>so</i></b>", "<b> <i> </i> </b>"),
    ],
)
def test_markup(of_kind, text, marks):
    assert " ".join(of_kind("markup", text)) == marks


@pytest.mark.parametrize(
    "text",
    [
        "    An indented paragraph, as in a book; it goes on\n    for a line or two (or three).",
        "    dark woods;\n    and sleep\n    if only:\n    return home",
        "\tu r gr8 ;)",
        "love = pain\nu = mine",
        "things to buy:\n- milk (2)\n- eggs\n# of people: 4",
        "he/she/they and/or w/o 24/7 km/h, the /s tag, the sound /st/",
        "I don`t know, it`s ``fine'' and ``good''",
        "2 * 3 * 4, a*b, f**k, *_* -_- ^_^ snake_case_name @_ana_",
        "a<b and c>d <3 <user> x < y > z",
        "the word(s) in Paris(France) [sic] [b] and the list [3]",
        "$ for nothing\n>>> READ THIS <<<\n~~~\nso pretty",
        "git outta here, find -me- a cat, my cd player, sort it out",
        "import taxes are going up again\nfrom here to there",
        "DELETE THIS FROM YOUR PHONE (NOW)",
        "@ana_b @bo_c @cy_d thanks (all of you)",
    ],
)
def test_prose_stays_prose(of_kind, text):
    assert of_kind("code markup path", text) == []


@pytest.mark.parametrize("joint", ["-\n", "-\r\n", "- \n  ", "\xad\n", "‐\n"])
def test_a_word_broken_at_a_line_end_is_two_fragments(of_kind, joint):
    text = f"die Regie{joint}rung plant"
    assert of_kind("fragment", text, "de") == [f"Regie{joint[0]}", "rung"]
    assert of_kind("fragment", f"so {joint}good, or so{joint}Then") == []


def test_marks_in_any_order_lose_no_character_and_ignore_their_neighbours():
    choose = random.Random(0).choices
    parts = [*"`*_~[]()<>/\\{}#|$=;\"'-.:!@  \n\naé中", "```", "<b>", "</b>", "<!--", "-->", '"""']
    parts += [
        "/*",
        "*/",
        "    ",
        "rm -r ",
        "def f(",
        "a.com",
        "<code>",
        "</code>",
        "http://",
        "if ",
    ]
    texts = ["".join(choose(parts, k=size % 30)) for size in range(6000)]
    together = plainly.tokenize(texts, lang="en")
    assert together == plainly.tokenize(texts[::-1], lang="en")[::-1]
    for text, tokens in zip(texts, together, strict=True):
        assert all(token and token == token.strip() for token in tokens)
        assert "".join("".join(tokens).split()) == "".join(text.split())
