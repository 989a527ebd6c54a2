"""The kinds of token."""

KIND_NAMES = (
    "word", "number", "punct", "symbol", "url", "email", "mention",
    "hashtag", "emoji", "emoticon", "phone", "date", "time", "money",
)  # fmt: skip
WORD, NUMBER, PUNCT, SYMBOL, URL, EMAIL, MENTION = range(7)
HASHTAG, EMOJI, EMOTICON, PHONE, DATE, TIME, MONEY = range(7, 14)
