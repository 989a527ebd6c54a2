"""What training on a few corrections mends, and what it does to everything else."""

import re
import tempfile
from pathlib import Path
from statistics import mean

import pyarrow as pa

import plainly
from benchmarks.common import print_table, read_lines
from plainly.training.normalization.own import norms_of
from plainly.training.normalization.pairs import read_pairs, score

#: Model-written. A case is {written>standard}, or {written} for a word that is to stay. The first
#: sentence of each line is taught, and the others are not.
CASES = """
the {pt>patient} was seen this morning | tell the {pt>patient} to come back | my last {pt>patient} left early
no {hx>history} of heart trouble | she has a long {hx>history} with us | check his {hx>history} first
pls send the {reqs>requirements} tmrw | the {reqs>requirements} changed again | i read all the {reqs>requirements}
our {mgr>manager} said no | ask your {mgr>manager} about it | the new {mgr>manager} is nice
the {cx>customer} wants a refund | i called the {cx>customer} twice | that {cx>customer} was so rude
im not {gonna} wait for u | we are {gonna} win this | its {gonna} rain all day
we saw angkor {wat} at dawn | is angkor {wat} open today | the road to angkor {wat} is long
they {loose>lose} money every year | we always {loose>lose} money on this | dont {loose>lose} your keys
got this {form>from} my sister | a letter {form>from} my bank came | i stole this {form>from} a friend
the {deets>details} are in the mail | send me the {deets>details} | no {deets>details} yet sorry
it is on {backord>backorder} until june | still on {backord>backorder} sadly | the {backord>backorder} came today
my {acct>account} is locked | open a new {acct>account} | which {acct>account} did you use
the {shpmt>shipment} is late | your {shpmt>shipment} left today | we lost a {shpmt>shipment} again
i {wanna} go home | do you {wanna} come along | they {wanna} see it
that is {kinda} strange | i {kinda} like it | it was {kinda} cold
take vitamin {c} every day | oranges have vitamin {c} in them | i need more vitamin {c}
he made a {u} turn there | no {u} turn on this road | do a {u} turn now
see the {dr>doctor} on monday | my {dr>doctor} said to rest | the {dr>doctor} is running late
thanks for the {recs>recommendations} | any {recs>recommendations} for dinner | your {recs>recommendations} were great
the {mtg>meeting} ran long | i have a {mtg>meeting} at noon | cancel the {mtg>meeting} please
it is {obvi>obviously} a joke | she {obvi>obviously} knows | {obvi>obviously} i said yes
we need more {inv>inventory} by friday | count the {inv>inventory} again | our {inv>inventory} is low
restart the {svc>service} now | the {svc>service} is down | great {svc>service} as always
open a {tix>ticket} with support | my {tix>ticket} was closed | is there a {tix>ticket} for this
the {thru} lane is closed | we drove {thru} the night | i went {thru} the list
run {pytest} before you push | my {pytest} run failed | add {pytest} to the list
we {recieved>received} the box | i {recieved>received} nothing | have you {recieved>received} it
call me {tmrw>tomorrow} morning | it opens {tmrw>tomorrow} | is {tmrw>tomorrow} ok for you
my {fam>family} is here | love my {fam>family} so much | the whole {fam>family} came
the {wknd>weekend} was too short | have a good {wknd>weekend} | next {wknd>weekend} works
"""  # noqa: E501
#: The other words of the first ten sentences that a person would correct.
ALSO = {"pls": "please", "tmrw": "tomorrow", "im": "i'm", "u": "you"}
_CASE = re.compile(r"(.*)\{(\w+)>?(\w*)\}(.*)")
_PROSE_LINES = 1500


def parts(sentence):
    before, written, standard, after = _CASE.fullmatch(sentence.strip()).groups()
    return before, written, standard or written, after


def as_post(before, written, standard, after):
    left, right = ([(x, ALSO.get(x, x)) for x in side.split()] for side in (before, after))
    return [*left, (written, standard), *right]


def as_row(before, written, standard, after):
    return {"context": f"{before}[[{written}]]{after}", "replacement": "", "should_be": standard}


def right_ones(pipeline, cases):
    posts = [as_post(*case) for case in cases]
    norms = norms_of(pipeline, posts, "en")
    made = [own[len(case[0].split())] for own, case in zip(norms, cases, strict=True)]
    return f"{sum(x.lower() == case[2] for x, case in zip(made, cases, strict=True))}/{len(cases)}"


def trained(pairs):
    with tempfile.TemporaryDirectory() as folder:
        plainly.train_normalizer(pairs, path := Path(folder, "my.model"), lang="en")
        return plainly.Pipeline(normalizer=path)


def marked_by(posts, rows):
    """The top rows of a review of these posts, marked with the corpus's own standard forms."""
    texts = [" ".join(written for written, _ in post) for post in posts]
    marked = []
    for row in plainly.review(texts, lang="en", mask=False).to_pylist():
        before, _, rest = row["context"].strip("…").partition("[[")
        quote = before + rest.replace("]]", "", 1)
        text, post = next((it for it in zip(texts, posts, strict=True) if quote in it[0]), ("", []))
        written, standard = (post or [("", "")])[text[: text.find(quote) + len(before)].count(" ")]
        if written == row["original"] and standard:
            marked.append(row | {"should_be": standard})
    return pa.Table.from_pylist(marked[:rows])


def run(data):
    dev = read_pairs(data / "lexnorm/en.dev.norm.xz")
    files = sorted(data.glob("prose/en.*.txt.xz"))
    prose = [line for path in files for line in read_lines(path)[-_PROSE_LINES:]]
    lines = [list(map(parts, line.split("|"))) for line in CASES.strip().splitlines()]

    def elsewhere(pipeline, posts):
        changed = mean(map(str.__ne__, prose, pipeline.normalize(prose, lang="en")))
        return [f"{score(posts, norms_of(pipeline, posts, 'en')).err:.2f}", f"{100 * changed:.2f}"]

    def row(name, pipeline, own):
        fresh = [case for line in own for case in line[1:]]
        cases = right_ones(pipeline, [line[0] for line in own]), right_ones(pipeline, fresh)
        others = score(dev, norms_of(pipeline, dev, "en"), (line[0][1] for line in own))
        return [name, *cases, f"{others.err:.2f}", *elsewhere(pipeline, dev)]

    shipped, table = plainly.Pipeline(), pa.Table.from_pylist([as_row(*x[0]) for x in lines])
    rows = [
        row("shipped", shipped, lines[:10]),
        row("10 corrected sentences", trained([as_post(*x[0]) for x in lines[:10]]), lines[:10]),
        row("shipped", shipped, lines),
        row("30 marked rows", trained(table), lines),
    ]
    header = ["ERR", f"% of {len(prose):,} lines of prose changed"]
    # The corpus expands some words that are taught to stay, so its whole ERR must fall.
    columns = ["", "taught", "fresh", "ERR, other words", *header]
    print_table("Written cases, and lexnorm/en.dev", columns, rows)

    first, second = dev[::2], dev[1::2]
    noisy = [post for post in first if any(written != form for written, form in post)]
    lessons = {"10 posts": noisy[:10], "all its posts": first, "30 rows": marked_by(first, 30)}
    rows = [[name, *elsewhere(trained(pairs), second)] for name, pairs in lessons.items()]
    rows.insert(0, ["shipped", *elsewhere(shipped, second)])
    print_table("Taught from one half of lexnorm/en.dev, scored on the other", ["", *header], rows)
