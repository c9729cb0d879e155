"""Which full stops end a sentence."""

import re
from collections.abc import Iterator

from causemine.text.lines import BULLETS, first_word
from causemine.text.words import OPENERS, word_set

_NEVER_LAST = word_set("mr mrs ms dr prof messrs mme rev hon e.g i.e eg ie vs v cf viz approx incl excl esp")
# These end a sentence only if a word such as "The" follows.
_ABBREVIATIONS = word_set("""
    inc corp co cos ltd bros jr sr st mt ft al gen gov sen rep lt col sgt capt maj adm cmdr pres supt dept univ assn
    ave blvd rd jan feb apr aug sep sept oct nov dec calif fla conn colo ariz okla tenn mich minn ph.d fed cir bankr
    civ proc supp stat eds subsp spp sp pty intl natl mfg
""")
_BEFORE_NUMBERS = word_set("""
    no nos fig figs eq eqs ref refs vol vols p pp ch chap sec sect art para tab ex app ca c est mar jun jul rs ext tel
    min max avg ed op pt reg ver
""")
_LETTERED = word_set("vitamin hepatitis type group class phase series plan factor protein appendix exhibit schedule")
_DOMAINS = word_set("com net org gov edu io js pdf txt csv doc docx xls xlsx htm html exe")

_CANDIDATE = re.compile(
    rf"""[.!?…:{BULLETS}](?:
        (?P<plain> (?:(?<=[a-z]{{6}}\.)(?<!approx\.)(?<!essrs\.) | (?<=\d{{3}}\.) | (?<=%\.)) (?=\s[A-Z]) )
      | (?<=[{BULLETS}])
      | (?<=[a-z]{{3}}:)(?=[A-Z][a-z]{{2}})
      | (?<!:) (?!(?<=\d\.)\d) [.!?…]*+ [\"'”’)\]]{{0,3}}+
        (?P<tail> ; | (?:\[\w{{1,3}}\]){{1,9}}+ | (?<=[a-z)”"]\.)\d{{1,3}}(?:[,–-]\d{{1,3}}){{0,9}}+(?=\s+[A-Z]) )?
    )(?P<space>(?:\s++|</?[a-z]{{1,6}}\ ?/?>)*+)  # scraped cells keep tags such as <br>
    """,
    re.VERBOSE,
)
_LAST_WORD = re.compile(r"[\w.&]*")
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]")
_ITEM_NUMBER = re.compile(r"\b(?:Item|ITEM|Note|NOTE)\s\d{1,2}[A-C]?$")
_GLUED_START = re.compile(r"[\"“]?(?:[A-Z][A-Za-z]*+(?![.@/(_]\w)|\d{1,3}[A-Z][a-z]|\(\d\)\s?[A-Z]|20\d\d [A-Za-z])")


def cut_at_stops(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield the pieces of a block between its sentence ends and bullets."""
    for match in _CANDIDATE.finditer(text, start, end):
        stop, following = match.span()
        if match["plain"] is not None:  # after a long word or a figure: the commonest end, and never in doubt
            yield start, stop + 1
        elif text[stop] in BULLETS:
            yield start, start + len(text[start:stop].rstrip())
        elif following < end and _ends_sentence(text, start, match):
            yield start, match.start("tail" if match["tail"] else "space")
        else:
            continue
        start = following
    yield start, end


def _ends_sentence(text: str, start: int, match: re.Match[str]) -> bool:
    stop, following = match.span()
    letter = text[following]
    before = text[max(start, stop - 24) : stop]
    word = _last_word(before)
    lowered = word.lower()
    if not match["space"] and not _is_glued(text, word, following):
        return False
    if letter in ",;:)].":
        return False
    if letter.islower() and first_word(text, following).islower():  # unlike "iPhone" or "mRNA"
        in_lower_case = text[start].islower() and text[stop : stop + 2] != ".." and text[stop + 1].isspace()
        if not in_lower_case or lowered in _BEFORE_NUMBERS or lowered == "etc":
            return False
    if text[stop] != "." or text[stop + 1] in ')"”;':
        return letter != "(" or lowered != "al"
    if lowered in _NEVER_LAST and word not in ("MS", "ms", "V", "MR", "DR"):
        return False
    if lowered in _BEFORE_NUMBERS and (letter.isdigit() or letter in "$(" or lowered.startswith("fig")):
        return False
    if len(word) == 1 and word.isalpha():
        if _last_word(before[:-2]).lower() in _LETTERED or before[-2:-1] in ("°", "/", "'", "’"):
            return True
    elif not (
        (lowered in _ABBREVIATIONS and (lowered == "al" or word.istitle() or not letter.isupper() or word == "INC"))
        or ("." in word and _INITIALS.fullmatch(word))
        or (len(word) <= 3 and _ITEM_NUMBER.search(before))
    ):
        return lowered != "etc" or letter.isupper()
    opener = first_word(text, following)
    return opener in OPENERS and letter != "(" and not text.startswith(".", following + len(opener))


def _last_word(text: str) -> str:
    match = _LAST_WORD.match(text[::-1])
    return match[0][::-1] if match else ""


def _is_glued(text: str, word: str, following: int) -> bool:
    """Whether a stop with no space after it parts two sentences, as in "2018.Our", and is not inside a name."""
    if not _GLUED_START.match(text, following, following + 40):
        return False
    opener = first_word(text, following)
    token = text[max(0, following - 80) : following].rpartition(" ")[2]
    if opener.lower() in _DOMAINS and not (opener == "Net" and not word.istitle()):
        return False
    if "://" in token or "@" in token or "www." in token:
        return opener in OPENERS
    if opener in OPENERS and len(opener) > 1:
        return True
    if len(opener) == 1 and opener.isalpha():
        return opener in "AI" and len(word) > 2 and text.startswith(" ", following + 1)
    return not word or word[-1].isdigit() or (len(word) > 2 and "." not in word)
