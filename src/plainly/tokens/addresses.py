"""Links, e-mail addresses, mentions and hashtags."""

from plainly.engine.arrays import U8
from plainly.engine.kernel import inline_kernel, kernel
from plainly.engine.unicode import (
    APOSTROPHE,
    DIGIT,
    HYPHEN,
    JOINER,
    LOWER,
    MARK,
    SPACE,
    UNSPACED,
    UPPER,
    code_point,
    fold_word,
    width,
)
from plainly.engine.word_table import ABSENT, find_word
from plainly.tokens import kinds
from plainly.tokens.ascii import (
    AT,
    COLON,
    DASH,
    DOT,
    LESS,
    MORE,
    OPEN,
    PIPE,
    QUOTE,
    SLASH,
    UNDERSCORE,
    byte_set,
    packed,
)
from plainly.tokens.breaks import MENDED_START, break_end, may_wrap, mend, written_end
from plainly.tokens.conventions import ABBREVIATION, WHOLE
from plainly.tokens.cues import DOMAIN, FILE_ENDING, GENERIC_DOMAIN, KEYWORD
from plainly.tokens.domains import ENGLISH, LANGUAGE_BITS, OPENS_SHIFT, TOP_LEVEL
from plainly.tokens.scan import (
    MENDED_BYTES,
    NO_MATCH,
    Scan,
    ascii_run_end,
    cues_of,
    digits_end,
    letters_end,
    listed,
    run_end,
    stands_at,
    starts_particle,
)

#: With the first bytes of `’`, `＠` and the invisible signs.
_ADDRESS_GOES_ON = byte_set(b".-_+@:'%/\xc2\xe2\xef")
_CLOSING_FORUM_TAG = packed(b"[/")
_AFTER_CHAT_AT = byte_set(b"!&")
_SHORTEST_CHAT_ID = 9
AFTER_SCHEME = packed(b"://")
_IN_NAME = byte_set(b".-_+")
_IN_MAILBOX = byte_set(b".-_+%'")
_NEVER_IN_LINK = byte_set(b'<>"`\x7f' + bytes(range(32)))
_NEVER_ENDS_LINK = byte_set(b".,;:!?'*([{|\\^~")
_OPENERS, _CLOSERS = byte_set(b"([{"), byte_set(b")]}")
_STARTS_PATH = byte_set(b"/?#")
_AROUND_SITES = byte_set(b"\"'`/<> \t\r\n\xff")
_PARTICLES = tuple(map(ord, "에으로을를이가은는의와과도만까부입나랑라"))
_HONORIFIC = ord("님")
_W, _U = b"wu"
_WIDE_AT, _CURLY_APOSTROPHE = packed("＠".encode()), packed("’".encode())
# Looking no further ahead than a real name is long keeps the scan linear.
_LONGEST_NAME = 128


@inline_kernel
def may_be_address(data: U8, classes: U8, first_end: int) -> bool:
    """Whether an address can go on after its first run of letters."""
    goes_on = _ADDRESS_GOES_ON[data[first_end]]
    return bool(goes_on and (classes[first_end + 1] < SPACE or may_wrap(data, first_end)))


@kernel
def link_end(data: U8, classes: U8, at: int, opener: int) -> int:
    """Where a link ends, leaving out the punctuation and particles of the sentence around it.

    `opener` is the byte before the link.
    """
    end, depth, in_host = at, 0, not _STARTS_PATH[data[at]]
    while classes[at] < SPACE and not _NEVER_IN_LINK[data[at]]:
        if classes[at] <= DIGIT and data[at] < 0x80:
            at = end = ascii_run_end(data, classes, at)
            continue
        after = break_end(data, classes, at)
        if after > at and data[after] < 0x80:
            at = after
            continue
        ends_cell = data[at] == PIPE and (in_host or opener == LESS or opener == PIPE)
        if ends_cell or stands_at(data, at, _CLOSING_FORUM_TAG):
            break
        if data[at] >= 0x80:
            glued = classes[at - 1] <= DIGIT and data[at] >= 0xC0
            if classes[at] > UNSPACED or (glued and classes[at] == UNSPACED):
                break
            is_particle = in_host or code_point(data, at) in _PARTICLES
            if glued and is_particle and starts_particle(data, classes, at):
                break
        depth += (_OPENERS[data[at]] + 0) - (_CLOSERS[data[at]] + 0)
        if depth < 0 or data[at] == opener == QUOTE:
            break
        in_host = in_host and data[at] != SLASH
        at += 1
        if not _NEVER_ENDS_LINK[data[at - 1]]:
            end = at
    return end


@kernel
def _name_end(data: U8, classes: U8, start: int) -> tuple[int, int]:
    """The end of a name like `a.b-c`, and of its last dot (NO_MATCH if it has none)."""
    at, last_dot = start, NO_MATCH
    while at - start < _LONGEST_NAME:
        if classes[at] > DIGIT:
            doubled = data[at] == DASH and data[at + 1] == DASH and at == start + 2  # xn--
            if not (_IN_NAME[data[at]] and classes[at + 1 + doubled] <= DIGIT):
                return at, last_dot
        elif last_dot and at > last_dot and starts_particle(data, classes, at):
            return at, last_dot
        at += 1
        if data[at - 1] == DOT:
            last_dot = at
    return start, NO_MATCH


@kernel
def _email_end(scan: Scan, start: int) -> int:
    data, classes = scan.data, scan.classes
    at = start
    while at - start < _LONGEST_NAME:
        if stands_at(data, at, _CURLY_APOSTROPHE):
            at += 3
        elif classes[at] <= DIGIT or (
            _IN_MAILBOX[data[at]] and not data[at] == data[at + 1] == DOT
        ):
            at += 1
        else:
            break
    host = at + width(data[at])
    if not (data[at] == AT or stands_at(data, at, _WIDE_AT)) or classes[host] > DIGIT:
        return NO_MATCH
    end, ending = _name_end(data, classes, host)
    if not ending or classes[ending] > MARK or classes[at - 1] == APOSTROPHE:
        return NO_MATCH
    is_picture = classes[host] == DIGIT and cues_of(scan, ending, end) & FILE_ENDING  # a@2x.png
    return NO_MATCH if is_picture else end


@kernel
def _entry(scan: Scan, start: int, end: int) -> int:
    """What the table of domains holds for a word."""
    length = fold_word(scan.lower_shift, scan.data, start, end, scan.folded)
    word = find_word(scan.domains.words, scan.folded, 0, length)
    return 0 if word == ABSENT else int(scan.domains.entries[word])


@kernel
def _is_site(scan: Scan, start: int, ending: int, end: int, in_code: bool) -> bool:
    """Whether a dotted name is a site, and not two words that lack a space or an attribute."""
    data, classes = scan.data, scan.classes
    if data[start] | 32 == _W and data[start + 1] | 32 == _W and data[start + 2] | 32 == _W:
        return bool(data[start + 3] == DOT and ending > start + 4)
    if classes[ending] > MARK or classes[ending] != classes[end - 1] or end - ending < 2:
        return False
    entry, cues = _entry(scan, ending, end), cues_of(scan, ending, end)
    if not entry & TOP_LEVEL:
        return False
    has_path = data[end] == SLASH and classes[end + 1] <= DIGIT
    if in_code:
        if cues & GENERIC_DOMAIN:
            return bool(data[end] != OPEN and not cues_of(scan, start, ending - 1) & KEYWORD)
        stands_alone = _AROUND_SITES[data[start - 1]] and _AROUND_SITES[data[end]]
        is_name = ending - start > 4 and not _entry(scan, start, ending - 1) & ENGLISH
        is_name |= cues & DOMAIN != 0 and not cues_of(scan, start, ending - 1) & KEYWORD
        is_likely = is_name and end - ending == 2 and ending - start > 3
        if not stands_alone or not (has_path or is_likely):
            return False
    if cues & DOMAIN or (has_path and classes[ending] != UPPER):
        return True
    name = ending - 1
    while classes[name - 1] <= DIGIT and name > start:
        name -= 1
    if name > start + 1 and cues_of(scan, name, ending - 1) & GENERIC_DOMAIN:
        return True  # abc.com.py
    if cues & FILE_ENDING or (classes[ending] == UPPER and classes[ending - 2] != UPPER):
        return False
    if digits_end(classes, name) == ending - 1 or ending - 1 - name == width(data[name]):
        return False
    if name > start + 1 and ending - name == 3 and classes[ending] == LOWER:
        return True  # bbc.co.in
    if listed(scan, start, end, ABBREVIATION) or listed(scan, name, ending - 1, ABBREVIATION):
        return False
    is_contracted = classes[end] == APOSTROPHE and classes[end + width(data[end])] == LOWER
    opens_in = entry >> OPENS_SHIFT & LANGUAGE_BITS
    is_contracted |= classes[start - 1] == APOSTROPHE and classes[start - 2] <= UPPER
    if opens_in and is_contracted:
        return False
    return not opens_in & _entry(scan, name, ending - 1)


@kernel
def _forum_handle_end(scan: Scan, start: int, slash: int) -> int:
    """The end of Reddit's `u/ana`, except in a language where `u/` is a word."""
    data, classes = scan.data, scan.classes
    if slash != start + 1 or data[start] != _U or classes[start - 1] == HYPHEN:
        return NO_MATCH
    end = _mention_end(data, classes, slash + 1)
    return end if end - slash > 3 and not listed(scan, start, slash + 1, WHOLE) else NO_MATCH


@kernel
def _unbroken_address_at(scan: Scan, start: int, in_code: bool) -> tuple[int, int]:
    data, classes = scan.data, scan.classes
    if classes[start] > DIGIT:
        return _mention_end(data, classes, start + width(data[start])), kinds.MENTION
    first_end, opener = run_end(classes, start), data[start - 1] + 0
    if stands_at(data, first_end, AFTER_SCHEME):
        end = link_end(data, classes, first_end + 3, opener)
        return NO_MATCH if in_code and end == first_end + 3 else end, kinds.URL
    if data[first_end] == SLASH:
        return NO_MATCH if in_code else _forum_handle_end(scan, start, first_end), kinds.MENTION
    end = _email_end(scan, start)
    if end or not _IN_NAME[data[first_end]]:
        return end, kinds.EMAIL
    end, ending = _name_end(data, classes, start)
    if not ending:
        return NO_MATCH, kinds.WORD
    if not _is_site(scan, start, ending, end, in_code):
        # What follows a site's name may be glued to it: `example.com.Next`, `example.com-based`.
        site_end = letters_end(classes, ending)
        if site_end == end:
            site_end, ending = ending - 1, ending - 1
            while classes[ending - 1] <= MARK and ending > start:
                ending -= 1
        is_glued = ending > start and data[ending - 1] == DOT and not in_code
        if is_glued and cues_of(scan, ending, site_end) & GENERIC_DOMAIN:
            return site_end, kinds.URL
        ending = end
        while classes[ending - 1] <= DIGIT and ending > start:
            ending -= 1
        is_file = data[ending - 1] == DOT and cues_of(scan, ending, end) & FILE_ENDING
        return end if is_file and not in_code else NO_MATCH, kinds.WORD
    if data[end] == COLON and classes[end + 1] == DIGIT:
        end = digits_end(classes, end + 1)
    if _STARTS_PATH[data[end]] and (data[end] == SLASH or classes[end + 1] <= DIGIT):
        end = link_end(data, classes, end, opener)
    return end, kinds.URL


@kernel
def address_at(scan: Scan, start: int, in_code: bool) -> tuple[int, int]:
    """The link, address, handle or file name that starts with this letter, digit or `@`.

    One that is broken by invisible signs or a line's end is read in a copy without them.
    """
    data, classes = scan.data, scan.classes
    end, kind = _unbroken_address_at(scan, start, in_code)
    if (end and classes[end] >= SPACE) or not mend(scan, start):
        return end, kind
    mended = Scan(
        scan.mended[:MENDED_BYTES],
        scan.mended[MENDED_BYTES:],
        scan.conventions,
        scan.domains,
        scan.roles,
        scan.lower_shift,
        scan.folded,
        scan.mended,
        scan.state,
    )
    mended_end, mended_kind = _unbroken_address_at(mended, MENDED_START, in_code)
    whole_end = written_end(data, classes, start, mended_end)
    if not mended_end or mended_kind == kinds.WORD or whole_end <= end:
        return end, kind
    if mended_kind == kinds.URL and mended_end > MENDED_BYTES // 2:  # it may outrun the copy
        whole_end = link_end(data, classes, whole_end, data[start - 1] + 0)
    return whole_end, mended_kind


@kernel
def chat_mention_end(data: U8, classes: U8, start: int) -> int:
    """The end of Discord's `<@!80351110224678912>` or Slack's `<@U024BE7LH|ana>`."""
    name = start + 2 + _AFTER_CHAT_AT[data[start + 2]]
    end = run_end(classes, name)
    if end - name < _SHORTEST_CHAT_ID or classes[name] == LOWER:
        return NO_MATCH
    if data[end] == PIPE:
        end = _mention_end(data, classes, end + 1)
    return end + 1 if data[end] == MORE else NO_MATCH


@inline_kernel
def _is_particle_after_name(data: U8, classes: U8, at: int) -> bool:
    is_glued = starts_particle(data, classes, at) and classes[at - 1] <= DIGIT
    return is_glued and (code_point(data, at) in _PARTICLES or code_point(data, at) == _HONORIFIC)


@kernel
def tag_end(data: U8, classes: U8, at: int, is_hashtag: bool) -> int:
    """The end of the name after `@` or `#`. Digits alone are not a name."""
    start = at
    while True:
        at = ascii_run_end(data, classes, at)
        while classes[at] <= DIGIT:
            if not is_hashtag and at > start and _is_particle_after_name(data, classes, at):
                break
            at += 1
        unspaced = classes[at] == UNSPACED and (
            is_hashtag or at == start or classes[at - 1] > DIGIT or classes[at - 1] == MARK
        )
        joiner = classes[at] == JOINER and at > start and classes[at + 3] <= MARK
        dash = data[at] == DASH and is_hashtag and classes[at - 1] == UPPER
        if data[at] == UNDERSCORE or unspaced or (dash and classes[at + 1] == DIGIT):
            at += 1
        elif joiner and data[at] == 0xE2:
            at += 3
        else:
            break
    return at if at > digits_end(classes, start) and classes[start] != MARK else NO_MATCH


@kernel
def _mention_end(data: U8, classes: U8, start: int) -> int:
    """The end of a handle with its dots, hyphens and server: `ana.lopez`, `ana@example.social`."""
    end = tag_end(data, classes, start, False)
    while end and (classes[end + 1] <= DIGIT or data[end + 1] == UNDERSCORE):
        if data[end] == AT or data[end] == COLON:
            server_end, ending = _name_end(data, classes, end + 1)
            is_server = ending and classes[ending] == LOWER and server_end - ending > 1
            return server_end if is_server and data[server_end] != AT else end
        # In `@ana.Thanks`, the capital starts a sentence.
        is_next_word = classes[end + 1] == UPPER and classes[start] != UPPER
        if not (data[end] == DOT or data[end] == DASH) or is_next_word or data[end + 1] >= 0xD0:
            break
        part_end = max(tag_end(data, classes, end + 1, False), digits_end(classes, end + 1))
        if part_end == end + 1 or stands_at(data, part_end, AFTER_SCHEME):
            break
        end = part_end
    return end
