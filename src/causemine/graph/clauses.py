"""What moves, and which way, in "sales rose 4%", "demand was weak" or "the airline reduced capacity"."""

from itertools import dropwhile

from causemine.graph import words as english
from causemine.graph.names import singular
from causemine.graph.noun_phrases import Reading, named_part, read_noun_phrase, trimmed
from causemine.graph.words import AMOUNT

_NOT_AN_OBJECT = (english.PREPOSITIONS | english.COMMENTS | english.QUALIFIERS) - {"total", "average", "annual"}
_NOT_AN_OBJECT |= {AMOUNT, "and", "or", "last", "this", "next", "more", "less", "faster"}
_LONGEST_SUBJECT = 50
_LINKS = english.QUALIFIERS | {"to"}
_OPENINGS = (english.PREPOSITIONS | english.COMMENTS | english.CONNECTIVES) - english.QUALIFIERS


def read_clause(words: list[str]) -> Reading:
    while words and words[0] in _OPENINGS and "," in words[:-1]:  # "In 2019, ..."
        words = words[words.index(",") + 1 :]
    for place, word in enumerate(words[:_LONGEST_SUBJECT]):
        if _negates(word, words[place + 1 : place + 2]):  # "sales did not rise" is not a rise in sales
            return trimmed(words[:place] + named_part(words[place:])), None
        if word in english.COMMENTS and word != "," and place:
            break
        if word in english.AUXILIARIES or word in english.LIGHT_VERBS:
            if reading := _after_auxiliary(words[:place], words[place:]):
                return reading
        elif word in english.CHANGE_VERBS and place and _is_verb(words, place):
            rest = words[place:]
            # What makes sales fall less than expected holds them up, so the verb's direction would mislead.
            is_muted = "less than" in " ".join(rest[1:4]) and not english.FORECASTS.isdisjoint(rest[3:7])
            thing = rest[1:] if _has_object(rest) else words[:place]
            return read_noun_phrase(thing, "changed" if is_muted else english.CHANGE_VERBS[word])
    if words and words[0] in english.SUBJECTS:
        action, move = read_noun_phrase(list(dropwhile(english.AUXILIARIES.__contains__, words[1:])), None)
        return (action if len(action) > 1 or words[0] != "we" else []), move  # "we paid $4" names nothing
    return read_noun_phrase(words, None)


def _negates(word: str, following: list[str]) -> bool:
    return word in english.NEGATIONS or word.endswith("n't") or (word in english.FAILINGS and following == ["to"])


def _after_auxiliary(subject: list[str], predicate: list[str]) -> Reading | None:
    if subject and subject[-1] in english.SKIPPED:  # "the expected return"
        return None
    start = 0
    while start < len(predicate) and (predicate[start] in english.AUXILIARIES or predicate[start] in _LINKS):
        start += 1
    rest = predicate[start:]
    if not rest or rest[0] in english.NEGATIONS:
        return None
    if all(word in english.FUNCTION_WORDS or singular(word) in english.EMPTY_NOUNS for word in subject):
        # "we recorded a charge", "patients had fewer seizures", "there was a strike"
        rest = rest[1:] if rest[0] in english.LIGHT_VERBS else rest
        is_possession = subject == ["there"] or not english.LIGHT_VERBS.isdisjoint(predicate[: start + 1])
        if is_possession and english.NEGATIONS.isdisjoint(rest[:1]):
            return read_noun_phrase(rest, None)
    if predicate[0] not in english.AUXILIARIES:
        return None
    is_level = rest[0] == AMOUNT
    said, *others = rest[is_level:] or [""]
    if said in english.PRICE_ADJECTIVES or (said in ("more", "less") and others[:1] == ["expensive"]):
        return read_noun_phrase([said, *others[: said in ("more", "less")], *subject], None)
    if said in english.CHANGE_VERBS:
        return read_noun_phrase(others if _has_object([said, *others]) else subject, english.CHANGE_VERBS[said])
    if said in english.CHANGE_ADJECTIVES and not _has_object([said, *others]):
        return read_noun_phrase(subject, english.CHANGE_ADJECTIVES[said])
    return (read_noun_phrase(subject, None)[0], "changed") if is_level else None  # "margin was 12%": up or down?


def _is_verb(words: list[str], place: int) -> bool:
    word, before = words[place], words[place - 1]
    after = words[place + 1] if place + 1 < len(words) else ""
    if before == "to":
        return place > 1
    if before == ",":
        return words[:place].count(",") > 1 and not _has_object(words[place:])
    if before in english.SKIPPED or before in english.PREPOSITIONS or before in english.CHANGE_ADJECTIVES:
        return False
    if word in ("up", "down", "gained"):  # not "follow up"
        return after == AMOUNT or before in ("went", "go", "goes", "gone", "going")
    if word in english.CHANGE_NOUNS and (after or word not in ("rises", "falls")):
        return after == AMOUNT or after in english.DETERMINERS or before in english.SUBJECTS
    return True


def _has_object(verb_onwards: list[str]) -> bool:
    verb, *rest = verb_onwards
    if not rest or rest[0] in _NOT_AN_OBJECT or rest[0][0].isdigit() or (rest[0].endswith("ly") and len(rest[0]) > 6):
        return False
    return verb not in english.INTRANSITIVE and english.TIMES.isdisjoint(rest[:2])
