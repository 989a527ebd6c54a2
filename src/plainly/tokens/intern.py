"""Gives the words and numbers among some tokens their ids in the lexeme store."""

from plainly.engine.arrays import U8
from plainly.engine.kernel import kernel
from plainly.engine.text_buffer import TextBuffer
from plainly.engine.word_table import ABSENT, WordTable, add_word
from plainly.engine.workspace import Workspace
from plainly.tokens.kinds import LEXICAL, kind_is
from plainly.tokens.scanner import Tokens

#: Longer runs, such as clauses of Chinese, seldom come twice. Their id stays ABSENT.
LONGEST_WORD_BYTES = 64


def intern_words(
    workspace: Workspace, buffer: TextBuffer, tokens: Tokens, count: int, wanted: U8
) -> None:
    """Fill `tokens.words` for the wanted texts."""
    workspace.lexemes.intern(_intern, buffer.data, tokens, count, wanted)


@kernel
def _intern(table: WordTable, data: U8, tokens: Tokens, count: int, wanted: U8) -> bool:
    for text in range(count):
        if not wanted[text]:
            continue
        for token in range(tokens.firsts[text], tokens.firsts[text + 1]):
            start, end = tokens.starts[token], tokens.ends[token]
            needs_id = kind_is(tokens.kinds[token], LEXICAL) and end - start <= LONGEST_WORD_BYTES
            if needs_id and tokens.words[token] == ABSENT:
                tokens.words[token] = add_word(table, data, start, end)
                if tokens.words[token] == ABSENT:
                    return False
    return True
