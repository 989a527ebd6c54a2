"""What stands for a token that is no word, in the classic methods' contexts."""

from plainly.tokens import kinds

TEXT_EDGE, UNKNOWN, A_NUMBER, A_STOP, A_COMMA, A_SIGN, A_HANDLE, FIRST_WORD = range(8)


def class_of(kind: int, form: str) -> int:
    """UNKNOWN for a word."""
    traits = kinds.KIND_TRAITS[kind]
    if kind == kinds.WORD:
        return UNKNOWN
    if traits & kinds.NUMERIC:
        return A_NUMBER
    if kind == kinds.MENTION:
        return A_HANDLE
    if kind == kinds.PUNCT and form.startswith((",", ";", ":")):
        return A_COMMA
    return A_STOP if not traits & kinds.SIGN or form.startswith((".", "!", "?")) else A_SIGN
