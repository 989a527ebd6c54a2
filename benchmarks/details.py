"""Code that must stay whole, personal details that must be hidden, and figures that must stay."""

import random
import re
import sysconfig
from pathlib import Path

import phonenumbers
from phonenumbers import PhoneNumberFormat, PhoneNumberType

import plainly
from benchmarks.common import print_table, read_lines
from plainly.tokens.kinds import PERSONAL, kinds_with

NUMBERS = ["phone", "card", "iban", "ip", "id"]
CARRIERS = ["call me on {} tonight", "my number is {}", "Ana Lopez, {}, after six"]
SENTENCES_PER_FILE = 2_000
#: A sentence with one of these has a phone number or an id, which a mask should hide.
ANNOUNCED = re.compile(r"\b(?:t[eé]l|phone|fax|call|cpf|cnpj)", re.IGNORECASE)


def share(flags):
    flags = list(flags)
    return 100 * sum(flags) / len(flags)


def python_modules():
    paths = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    return [path.read_text("utf-8") for path in paths]


def code():
    modules = python_modules()
    training = plainly.Pipeline.preset("training")
    personal = set(kinds_with(PERSONAL))
    rows = []
    for name, texts in ("fenced", [f"```python\n{m}```" for m in modules]), ("bare", modules):
        whole = [a == b for a, b in zip(training.normalize(texts), texts, strict=True)]
        docs = plainly.analyze(texts, lang="en")
        private = [any(token.kind in personal for token in doc.tokens) for doc in docs]
        rows.append([
            name,
            share(a == b for a, b in zip(plainly.normalize(texts), texts, strict=True)),
            share(whole),
            share(is_whole for is_whole, has in zip(whole, private, strict=True) if not has),
        ])  # fmt: skip
    header = ["", "normalize", "training", "training, of those with no link or address"]
    print_table(f"Share of {len(modules)} standard Python modules left whole", header, rows)


def example_numbers(number_type):
    regions = sorted(phonenumbers.SUPPORTED_REGIONS)
    examples = (phonenumbers.example_number_for_type(region, number_type) for region in regions)
    return [number for number in examples if number]


def phones():
    mask, rows = plainly.Pipeline([plainly.steps.Mask(NUMBERS)]), []
    for name in "MOBILE", "FIXED_LINE":
        numbers = example_numbers(getattr(PhoneNumberType, name))
        national, international = (
            [phonenumbers.format_number(number, layout) for number in numbers]
            for layout in (PhoneNumberFormat.NATIONAL, PhoneNumberFormat.INTERNATIONAL)
        )
        layouts = {
            "national": national,
            "digits only": [re.sub(r"\D", "", number) for number in national],
            "international": international,
        }
        for layout, written in layouts.items():
            masked = (mask.normalize(list(map(carrier.format, written))) for carrier in CARRIERS)
            hidden = [share(not re.search(r"\d", text) for text in texts) for texts in masked]
            rows.append([f"{name.lower()}, {layout}", *hidden])
    print_table("Share of libphonenumber's examples wholly hidden", ["", *CARRIERS], rows)


def figures(data):
    sentences = []
    for path in sorted(data.glob("prose/*.txt.xz")):
        lines = [line for line in read_lines(path) if re.search(r"\d", line)]
        sentences += random.Random(0).sample(lines, min(len(lines), SENTENCES_PER_FILE))
    masked = plainly.Pipeline([plainly.steps.Mask(NUMBERS)]).normalize(sentences)
    pairs = list(zip(sentences, masked, strict=True))
    rows = [
        ["all", share(a != b for a, b in pairs)],
        [
            "with no word for a phone or an id",
            share(a != b for a, b in pairs if not ANNOUNCED.search(a)),
        ],
    ]
    print_table(
        f"Share of {len(pairs):,} edited texts with figures that gain a mask", ["", "%"], rows
    )


def run(data):
    code()
    phones()
    figures(data)
