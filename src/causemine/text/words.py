"""The few closed classes of English words by which layout is told from prose."""

import re
from itertools import pairwise


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Capitalised, these begin a sentence and are no part of a name.
OPENERS = word_set("""
    A An The This That These Those There Their They It Its He She His Her We Our You Your My Such Each Every All Any
    Some Many Most Both Other Several In On At As By For From With Without Within To Of Under Over During After Before
    Since Until Upon Among Between Through Throughout Despite Due Because Although Though While When Where Whether If
    Unless Once But And Or So Yet However Therefore Thus Hence Also Additionally Furthermore Moreover Further Meanwhile
    Accordingly Consequently Finally Similarly Instead Then Here What Why How Compared Based Given According Prior
    Following Beginning Excluding Including Approximately Substantially Certain Higher Lower Increased See Please
""")
# No sentence ends with one of these.
JOINERS = word_set("""
    a an the of to and or but nor by with from for in on at as into than that which whose because its their our his
    your is are was were be been has have had between during including per via & versus
""")
# Lower case even in a title.
MINOR_WORDS = JOINERS - word_set("is are was were be been has have had because") | word_set(
    "vs vs. v. over under upon through about after before against without within"
)
_FINITE_VERBS = word_set("""
    is are was were has have had will would may might can could should must shall did does do cannot because rose fell
    grew led drove hurt hurts caused causes cause leads lead drives prevents prevent reduces reduce raises lowers
    affects affect increased decreased declined resulted triggers kills boosts
    cuts cut hit hits lifts slows improves makes made forces forced
""")
_EXPLAINS = re.compile(r"(?i)\b(?:due\sto|because|caused|driven\sby|result\sof|owing\sto)\s\w+\s?\w")
SUBORDINATORS = word_set("that which how why what when where who")
LETTER = re.compile(r"[^\W\d_]")
_WORD = re.compile(r"[^\W\d_][\w'’&.-]*")
_STOPPED = re.compile(r"[.!?…][\"'”’)\]]{0,3}(?:\[?\d{1,3}\]?)?$")
_LONGEST_TITLE = 140


def ends_with_stop(text: str) -> bool:
    """A closing quote or a footnote's number may follow the stop, but "3.5" has none."""
    stop = _STOPPED.search(text[-10:])
    return bool(stop) and not (text[-1].isdigit() and text.rstrip("0123456789")[-2:-1].isdigit())


def is_unfinished(text: str) -> bool:
    """Whether the text breaks off where no sentence can end. "... due to:" does, "... as follows:" does not."""
    last_word = unshouted(text[-20:]).removesuffix(":").rpartition(" ")[2]
    return text.endswith((",", "-", "–", "(", "/")) or (last_word in JOINERS and text[-1] != "A")  # not "EXHIBIT A"


def unshouted(text: str) -> str:
    """Text that is all in capitals, in lower case, so that its small words can be known."""
    return text.lower() if text.isupper() else text


def explains(text: str) -> bool:
    """Whether a title or a label gives a reason, as "Flights Cancelled Due To Snow" does."""
    return bool(_EXPLAINS.search(text))


def has_verb(text: str) -> bool:
    """Whether the text makes a statement: "Heat Causes Decay" does, "Factors That Cause Decay" does not."""
    words = text.lower().split()
    for word, following in pairwise(words[1:]):
        if word in SUBORDINATORS:
            return False
        if word in _FINITE_VERBS and following not in ("of", "and"):
            return words[0] not in SUBORDINATORS
    return False


def is_title(text: str) -> bool:
    """Whether the text is short and in Title Case or capitals."""
    if len(text) > _LONGEST_TITLE:
        return False
    words = [word for word in _WORD.findall(text) if word not in MINOR_WORDS]
    return bool(words) and not any(word.islower() for word in words)
