"""What texts do not tell about languages: how widely each is written, and beside which."""

#: The log prior, in steps of how much a language is written online. Unlisted ones get `_RARE`.
_TIERS = {
    1.0: "en",
    -2.0: "es pt ar ja zh ru fr de id",
    -3.0: "it tr ko hi hi-Latn th vi fa pl nl tl uk",
    -4.0: "sv ro cs el he hu fi da nb ca bn ur ta ms sw bg sr-Latn hr sk ur-Latn",
    -5.0: "te mr ml kn gu pa ne si my km am ha sr sl lt lv et sq az uz kk ka hy mk be bs af eu gl "
    "is mn ar-Latn bn-Latn ta-Latn te-Latn ml-Latn kn-Latn yo ig so pcm jv su rw om ti zu",
    -6.0: "cy ga mt ps ku ckb ky tg tt ug lo or as sd ht ceb mg xh sn ak lg ny st tn ts ln wo eo "
    "la lb nn bo dv yi mi tk mr-Latn gu-Latn pa-Latn si-Latn arz ary",
    -11.0: "yue wuu",  # their writers mostly write zh, and a whole clause counts as one word
}
_RARE = -7.5
_BESIDE_ENGLISH = (
    "ak ha ig yo sw rw lg sn zu xh st tn tl ceb bn-Latn gu-Latn hi-Latn kn-Latn ml-Latn mr-Latn "
    "pa-Latn sd-Latn si-Latn ta-Latn te-Latn ur-Latn"
)

#: Languages whose writers switch freely into another: that language, and its share of words.
CONTACTS = {
    "pcm": {"en": 0.25},
    "sco": {"en": 0.2},
    "jv": {"id": 0.15},
    "su": {"id": 0.15},
    "ts": {"pt": 0.1, "en": 0.05},
    "ar-Latn": {"fr": 0.1, "en": 0.05},
    "eu": {"es": 0.03},
    "gn": {"es": 0.05},
    "wo": {"fr": 0.05},
    "ln": {"fr": 0.05},
    **{label: {"en": 0.08} for label in _BESIDE_ENGLISH.split()},
}


def log_prior(label: str) -> float:
    return next((prior for prior, labels in _TIERS.items() if label in labels.split()), _RARE)


def borrower_lift(label: str) -> float:
    """Scales what a label gets back on every word, for the words left to its lenders."""
    return sum(CONTACTS.get(label, {}).values())
