"""GPT-2's way to write bytes as printable letters, in which a space is `Ġ`."""

_PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_MOVED = sorted(set(range(0x100)) - set(_PRINTABLE))
_LETTER_OF = {byte: 0x100 + place for place, byte in enumerate(_MOVED)}
# A moved byte is no letter: it is sent out of Latin-1, so that encoding fails.
_BYTE_OF = {letter: byte for byte, letter in _LETTER_OF.items()} | dict.fromkeys(_MOVED, 0xFFFF)


def to_letters(data: bytes) -> str:
    return data.decode("latin-1").translate(_LETTER_OF)


def to_bytes(letters: str) -> bytes | None:
    """None if there is a letter that stands for no byte."""
    try:
        return letters.translate(_BYTE_OF).encode("latin-1")
    except UnicodeEncodeError:
        return None


def byte_piece(byte: int) -> str:
    """SentencePiece's name for a byte of a character that is not in the vocabulary."""
    return f"<0x{byte:02X}>"
