"""In each case a `|` stands where a sentence ends."""

import pytest

import plainly

ABBREVIATIONS = [
    "Hi Dr. Rao.| Come in.",
    "Okafor et al. [2019] found no effect.",
    "Lindqvist et al. (2004) disagree.| So do we.",
    "I borrowed a novel by R. Castellan from the library.",
    "The prize went to M. T. Oyelaran last year.",
    "We met Anna K. Brandt there.| She was late.",
    "Bring something warm, e.g. a scarf.| It gets cold.",
    "Pick a large city, i.e. Lagos or Cairo.| Then book.",
    "She moved to the U.K.| Her brother stayed.",
    "Try Ames and co.| They deliver.",
    "He joined the U.S. Navy in May.",
    "They lived in the U.S. for a decade.",
    "The shop opens at 9 a.m.| We should hurry.",
    "The shop opens at 9 a.m. on weekdays.",
    "He works for Harlow & Co.| They pay well.",
    "He works for Harlow & Co. in Leeds.",
    "We sell pens, ink, paper etc.| The rest is online.",
    "See p. 12 and Fig. 3.| They explain it.",
    "We climbed Mt. Kenya and saw St. Lucia.",
    "That is Sammy Jr.'s hat.",
    "She left Yahoo! in the spring.",
    "See No. 5 and Vol. II for more.",
    "The dept. was closed, so the mgr. went home.",
    "It is listed under N°. 2041.118.330.| The shelf is on the left.",
]
NUMBERS_AND_ADDRESSES = [
    "The bag weighs 2.35 kilos.| That is too much.",
    "It costs $40.50.| That is cheap.",
    "I miss the '90s.| Music was better.| We all loved 'Friday' mixes.",
    "Write to Ann.Lee@example.com.| She answers fast.",
    "It is at https://example.com/a.b/Page.html.| Have a look.",
    "Open report.pdf and call System.Exit when done.",
]
MARKS = [
    "We won!!!| Can you believe it??",
    "Really?!| I had no idea.",
    "Are you free tonight?|We could get pizza.",
    "We sold 3,000.|That is a record.",
    "The bus was late.|We walked home.",
    "Sales dipped -- a normal thing in May.| Costs held steady.| Profit rose -- barely.",
    "I thought... well, never mind.",
    "The plan . . . was never tried.",
    "It ended there . . . .| Nobody spoke.",
    "It was over....| They went home.",
    "The report [...] names no one.",
    "They joined words into long compounds.| . . . The habit was not given up.",
]
QUOTES_AND_BRACKETS = [
    "“We are closed.”| The clerk turned away.",
    '"Is it far?" she asked.| "Not very."',
    "He said, 'That will do.'| Then he left.",
    "She paints (she trained in Rome. It shows.) in her spare time.",
    'She wrote "Wait. Not yet." on the door.| We waited.',
    '"Curie used the image of falling leaves" (Hall 12).| "It stuck." (Hall 14).',
    "It rained.| (It always does.)| We stayed in.",
]
LISTS = [
    "1. Wash the rice| 2. Boil the water| 3. Wait",
    "1) Open the lid.| 2) Press start.",
    "a. Read the form| b. Sign it",
    "i. Peel the fruit| ii. Slice the fruit| iii. Serve it",
    "h. Peel the fruit| i. Slice the fruit| j. Serve it",
    "(1) Peel the fruit.| (2) Slice the fruit.",
    "• Fresh bread| • Two eggs",
    "To do:|\n- buy milk|\n- call home",
    "1.2. Scope of the work",
    "You need (a) a ticket and (b) a photo.",
    "He scored 1.| She scored 2.| They drew later.",
]
LINES = [
    "A heading|\n\nand a paragraph in lower case",
    "The committee met on a wet\nmorning and agreed on nothing.",
    "The committee met on a wet\r\nmorning and agreed on nothing.",
    "apples|\nbrown rice|\ngreen tea",
    "Thanks for coming|\nSee you soon",
    "Ask for Mr.\nOkoye at the desk.",
]
POSTS = [
    "Look up there ☝ at the sign.| It is new.",
    "just got home. |so tired. |what a day",
    "are you coming? |i saved you a seat",
    "That was so good 😂😂| We have to go again",
    "missed my bus again 😭| i hate mondays",
    "Thanks a lot :)| See you there",
    "We did it! 🎉| Thanks to all of you.",
    "Great game #final #proud http://example.com/x",
    "so true| RT @ana: winter is long",
    "@ana I know... That was the plan",
    "What a game!| #final #proud http://example.com/x",
    "I ❤ my new bike",
    "so tired today 😩| going to bed early",
    "thanks so much :)| see you tomorrow",
    "got the job 🎉🎉| starting on monday",
    "need some ☕ right now",
    "pizza 🍕 and beer 🍺 tonight",
    "ok.| see u there",
]
MARKUP = [
    "*It is late.*| __Go home.__| Sleep well.",
    "It is late.| **Go home** now.",
    "<p>It is late</p>|<p>Go home</p>",
    "<ul><li>tea</li>|<li>green <b>rice</b></li></ul>",
    'See <a href="https://example.org/a">the map.</a>| It helps.',
    "Read [the guide.](docs/a.md)| It helps.",
    "It closed in 1990.[3][4]| It reopened.[citation needed]| Few came.",
    "Run `a. B? C!` first.| `make` is next.",
    "# The plan|\nthe rest follows",
    "Try this:|\n```\nx = 1. Y\n\nz = 2\n```|\nthat works",
    "The Govern-\nment fell.| Nobody minded.",
    "Ask Purch. & Supply about it.",
    "<br>",
]
OTHER_LANGUAGES = [
    ("id", "Dia kerja di CV. Maju Jaya sejak tahun lalu.| Gajinya bagus."),
    ("vi", "Đây là bài của PGS.TS. Nguyễn Văn An.| Tôi rất thích."),
    ("hi", "यह पुस्तक संपा. राम कुमार की है।| इसे पढ़ो।"),
    ("ar", "ولد سنة 30 ق.م. في روما.| ثم رحل."),
    ("th", "เขาเกิดปี พ.ศ. 2530"),
    ("my", "မြို့၏ အလယ်တွင် ရှိသည်။| လှသည်။"),
    ("de", "Wir fahren am 12. August nach Kiel.| Kommst du mit?"),
    ("de", "Sie wohnt im 3. Stock.| Dort ist es ruhig."),
    ("de", "Es wurde still.| „Wer hat das bestellt?“, rief der Kellner."),
    ("de", "Wir brauchen noch etwas Obst, z. B. Äpfel oder Birnen.| Das reicht."),
    ("sv", "Min son fyller 12.| Vi ska fira på lördag."),
    ("da", "Vi ses den 4. maj i byen.| Det bliver godt."),
    ("es", "¿Vienes hoy?| ¡Qué bien!| Te espera la Dra. Ruiz."),
    ("de", "endlich wochenende 🎉| ich freu mich so"),
    ("es", "Dijo ¡basta! y se marchó."),
    ("es", "Véase la pág. 12, cap. 3.| Allí está."),
    ("it", "Il prof. Conti e l'avv. Riva sono qui."),
    ("hi", "श्री ए. के. सिंह आए।| सब खुश थे।"),
    ("hi", "यह अच्छा है.| हम कल जाएंगे."),
    ("ar", "ذهب د. أحمد إلى الجامعة.| ثم عاد مساء."),
    ("hy", "Նա եկավ. բոլորը լռեցին:| Հետո խոսեց:"),
    ("ja", "彼は（本当に？）来た。|驚いた。"),
    ("fr", "« Tu viens ? » demanda M. Roux.| Elle a dit oui !| Tant mieux."),
    ("it", "Ho parlato con il Sig. Bianchi della casa.| Era contento."),
    ("ru", "Он живёт на ул. Мира с 2001 г. и не жалуется.| Там тихо."),
    ("el", "Πού είσαι;| Σε περιμένω."),
    ("hi", "आज बारिश हो रही है।| हम घर पर रहेंगे।"),
    ("ar", "هل وصلت إلى البيت؟| أنا في الطريق."),
    ("ur", "آج بارش ہے۔| ہم گھر پر ہیں۔"),
    ("hy", "Այսօր անձրև է։| Մենք տանն ենք:| Վաղը կգանք։"),
    ("am", "ዛሬ ዝናብ አለ።|ቤት ነን።"),
    ("zh", "今天下雨。|你带伞了吗？|没有！"),
    ("zh", "他说：“我不去。”|然后就走了。"),
    ("zh", "我读了《你好！世界》这本书。"),
    ("ja", "「もう帰ろう。」と彼は言った。|外は暗かった。"),
]


def sentences_of(case):
    return [sentence.strip() for sentence in case.split("|")]


@pytest.mark.parametrize(
    "case",
    ABBREVIATIONS
    + NUMBERS_AND_ADDRESSES
    + MARKS
    + QUOTES_AND_BRACKETS
    + LISTS
    + LINES
    + POSTS
    + MARKUP,
)
def test_english(case):
    assert plainly.split_sentences(case.replace("|", "")) == sentences_of(case)


@pytest.mark.parametrize("given", [True, False])
@pytest.mark.parametrize(("lang", "case"), OTHER_LANGUAGES)
def test_other_languages(lang, case, given):
    found = plainly.split_sentences(case.replace("|", ""), lang=lang if given else None)
    assert found == sentences_of(case)


def test_a_bar_is_a_danda_only_after_an_indic_word():
    assert plainly.split_sentences("আমি ভাত খাই | তুমি কী খাও") == ["আমি ভাত খাই |", "তুমি কী খাও"]
    assert len(plainly.split_sentences("news | sport | weather")) == 1
