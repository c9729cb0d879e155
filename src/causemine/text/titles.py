"""Text with no full stop: a headline makes a claim and is mined; a form's field or a row of labels does not."""

import re

from causemine.text.words import MINOR_WORDS, SUBORDINATORS, explains, has_verb, is_title, word_set

# Most verbs show themselves by an ending, but not after a plural: "Storms Delay Flights".
_VERBS_OF_CHANGE = word_set("""
    aid batter block boost bring cancel claim close cost cripple crush curb cure damage delay dent destroy disrupt drag
    drive ease erode force fuel ground halt hamper harm help hinder impair improve increase induce inhibit kill knock
    leave lift limit lower make promote prompt protect push raise ruin save send shut sink slash slow spark spur
    squeeze stall stop strain strand threaten trigger weaken weigh wipe worsen wreck
""")
_PRESENT = re.compile(r"[a-z]{2,}[^siu'’\W]s")
_PAST = re.compile(r"[a-z]{2,}[^e\W]ed|brought|left|sank|sent|shut|broke")
_NOT_BEFORE_VERB = MINOR_WORDS | word_set("this these those other all certain")
_NOT_AFTER_VERB = word_set("of and or & for per as from under about ended")

_FIELD = re.compile(r"(?:[^\s:]++ ){0,6}[^\s:]++:\s++\S")
_NAMES_A_CAUSE = re.compile(r"(?i)cause|reason|effect|impact|result|consequence|factor|driver|why")
# Also tick boxes, and what parts an entry in a table of contents from its page.
_BETWEEN_CELLS = re.compile(r"[\t|☐☑☒]| {3}|(?:\. ?){4}|(?<=[A-Z]{3})\d\d?-\d{1,3}\Z")
_LONGEST_LINE = 200
_WORDS_IN_LABEL = 3


def is_claim(title: str) -> bool:
    """Whether a title may state something, as "Storm Knocks Out Power" does and "Causes of Delay" does not.

    Capitals hide a word's class, so this errs towards yes, and leaves "Net Sales Growth Rate" to the model.
    """
    if has_verb(title) or explains(title):
        return True
    words = title.lower().split()
    for before, word, after in zip(words, words[1:], words[2:], strict=False):
        if before in SUBORDINATORS:
            break
        if before[-1].isalnum() and after[0] not in "-–(" and _is_verb(before, word, after, "and" in words):
            return True
    return False


def _is_verb(before: str, word: str, after: str, has_and: bool) -> bool:
    if word in _VERBS_OF_CHANGE and after not in _NOT_AFTER_VERB:
        return before.endswith("s") or (has_and and before not in MINOR_WORDS)
    if before in _NOT_BEFORE_VERB or _PAST.fullmatch(before):
        return False
    if _PAST.fullmatch(word):  # "Drought Blamed for Losses", but not "2016 Compared to 2015"
        return not before.isdigit() and not after.isdigit() and after not in ("and", "as", "in")
    return bool(_PRESENT.fullmatch(word)) and after not in _NOT_AFTER_VERB and after != "by"


def is_label(cell: str) -> bool:
    """Whether a table's cell only names something, or is too short to hold a cause and its effect."""
    return (len(cell.split()) <= _WORDS_IN_LABEL or is_title(cell)) and not is_claim(cell)


def is_layout(line: str) -> bool:
    """Whether a line is a form's fields, a table's row of labels, or an entry in a table of contents."""
    if len(line) > _LONGEST_LINE or has_verb(line) or explains(line):
        return False
    if _FIELD.match(line):
        return not _NAMES_A_CAUSE.search(line) and all(map(is_label, line.split(":")))
    cells = _BETWEEN_CELLS.split(line)
    return len(cells) > 1 and all(map(is_label, cells))
