"""The features of a gap, hashed into a table of weights (Weinberger et al. 2009).

The templates are constants, so that they compile to straight code.
"""

import numpy as np

from plainly.engine.arrays import I32
from plainly.engine.kernel import inline_kernel
from plainly.sentences import model
from plainly.sentences.model import JOINED, MARK, PICTURED, POST, SLOT_BITS, SPACING, TRAIL, USE

# Each line is one feature: attributes of the gap, and of the last and the next word.
_TEMPLATES = """
NOTHING
MARK TRAIL SPACING LEAD
MARK TRAIL SPACING next.SHAPE
MARK SPACING last.SHAPE next.SHAPE
MARK TRAIL OPENING next.SHAPE
MARK TRAIL LEAD next.SHAPE
MARK TRAIL SPACING AHEAD
MARK SPACING next.SHAPE AHEAD
MARK TRAIL ENCLOSURE
MARK SPACING SINCE OPENING
MARK SINCE last.SHAPE
MARK SPACING next.STARTS
MARK SPACING next.SHAPE next.CAPITAL_STARTS
MARK TRAIL next.SHAPE next.STARTS
MARK TRAIL SPACING last.ENDS
MARK next.CAPITAL_STARTS next.STARTS last.SHAPE
MARK last.SHAPE last.DOTTED
MARK last.DOTTED next.SHAPE
MARK next.CAPITAL_STARTS
MARK last.DOTTED next.CAPITAL_STARTS
MARK last.SHAPE next.CAPITAL_STARTS
MARK last.SHAPE next.STARTS
MARK last.SHAPE EARLIER_SHAPE
MARK last.SHAPE EARLIER_WORD
MARK last.ENDS next.CAPITAL_STARTS
MARK last.WORD
MARK next.WORD next.SHAPE
MARK last.NEAR_BYTES
MARK last.MORE_BYTES
MARK TRAIL next.NEAR_BYTES
MARK next.MORE_BYTES
MARK next.STARTS next.CAPITAL_STARTS
LAST_BYTES SPACING next.SHAPE
SPACING LINE MARK next.SHAPE
SPACING OPENING AHEAD MARK
"""
_SIZE = 4
#: Odd and otherwise arbitrary: one for each attribute of a feature, its number, and its group.
_A, _B, _C, _D, _NUMBER, _GROUP = (
    0x5851F42D4C957F2D, 0x2545F4914F6CDD1D, 0x61C8864680B583EB,
    0x369DEA0F31A53F85, 0x4F1BBCDCBFA53E0B, 0x27BB2EE687B0B0FD,
)  # fmt: skip


def _template(line: str) -> list[int]:
    sides = {"": 0, "last": model.LAST, "next": model.NEXT}
    parts = (name.rpartition(".") for name in line.split())
    attributes = [sides[side] + getattr(model, name) for side, _, name in parts]
    return attributes + [model.NOTHING] * (_SIZE - len(attributes))


_ATTRIBUTES = np.array([_template(line) for line in _TEMPLATES.strip().splitlines()], np.uint8)
FEATURES = len(_ATTRIBUTES)


@inline_kernel
def slot_of(feature: int, gap: I32) -> int:
    """Abbreviations, pictures, dots inside words, and a post's pauses get weights of their own."""
    group = gap[USE] << 3 | gap[TRAIL] & PICTURED | (gap[SPACING] == JOINED)
    is_pause = (gap[MARK] <= model.ELLIPSIS) & (gap[SPACING] <= model.SPACED)
    group |= (is_pause & (gap[POST] != 0) & (gap[TRAIL] & PICTURED == 0)) << 2
    code = _GROUP * group + _NUMBER * feature
    code += _A * gap[_ATTRIBUTES[feature, 0]] + _B * gap[_ATTRIBUTES[feature, 1]]
    code += _C * gap[_ATTRIBUTES[feature, 2]] + _D * gap[_ATTRIBUTES[feature, 3]]
    return int((code ^ code >> 29) * _A >> 64 - SLOT_BITS & (1 << SLOT_BITS) - 1)
