"""The lists of `cues.toml`, each as one bit."""

import tomllib
from pathlib import Path

_LISTS = (
    "domains", "generic_domains", "file_endings", "folders",
    "phone_cues", "number_cues", "id_cues", "ip_cues", "labels", "measures",
    "commands", "subcommands", "connectives", "keywords", "query_keywords", "clause_keywords",
    "elements", "code_elements", "hidden_elements", "forum_elements", "tools", "block_elements",
    "conjunctions",
)  # fmt: skip
DOMAIN, GENERIC_DOMAIN, FILE_ENDING, FOLDER = (1 << n for n in range(4))
PHONE_CUE, NUMBER_CUE, ID_CUE, IP_CUE, LABEL, MEASURE = (1 << n for n in range(4, 10))
COMMAND, SUBCOMMAND, CONNECTIVE, KEYWORD, QUERY, CLAUSE = (1 << n for n in range(10, 16))
ELEMENT, CODE_ELEMENT, HIDDEN_ELEMENT, FORUM_ELEMENT = (1 << n for n in range(16, 20))
TOOL, BLOCK_ELEMENT, CONJUNCTION = (1 << n for n in range(20, 23))
#: Not lists: what else the scanner tells of a suspect's surroundings.
IN_CODE, AFTER_NUMBER, QUOTED, STARTS_LINE, BROKEN = (1 << n for n in range(23, 28))

#: The size of a Bloom filter with one hash, which spares most words a look-up among the commands.
FILTER_SIZE = 1 << 13
FILTER_FACTORS = 1021, 67, 1, 293  # of a word's first, second and last byte, and its length


def read_cues() -> dict[str, int]:
    """Each word, with the lists that hold it."""
    lists = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    cues: dict[str, int] = {}
    for bit, name in enumerate(_LISTS):
        for word in lists[name].split():
            cues[word] = cues.get(word, 0) | 1 << bit
    return {word: bits | COMMAND * bool(bits & TOOL) for word, bits in cues.items()}
