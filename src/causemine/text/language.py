"""Whether a text is worth scoring. A text is English unless there is good evidence that it is not."""

import re

from causemine.text.words import word_set

_ENGLISH = word_set("""
    the of and to that with from this which were are have has had been not but they their its it by for is was at be
    because due would could should you we our he she his who when than these there after more about into or
""")
_FOREIGN = word_set("""
    der die das und ist nicht ein eine einen einer dem den des mit von zu zum zur auf für sich wegen weil wurde wird
    sind auch nach bei durch im aus dass le la les un une du et est dans pour que qui pas sur au aux avec ont été à
    parce ce cette sont il elle de el los las una por para con del se y en es porque fue más debido como su al lo
    di che per della delle gli sono non è ha nel perché dei alla da do dos em não uma os ao foi com são devido
    het een van niet zijn op te dat voor door omdat werd och att det som är på av inte til og ikke af er på
    się nie na jest że przez z w je ze ve bir bu için ile yang dan dengan untuk karena tidak ja on ei oli että
    și în cu din că az és hogy nem egy của và là không
""") - word_set("on do")
_COMMONEST = (" the ", " of ", " and ", " to ")
_ONLY_ENGLISH = re.compile(r" (?:the|and|of|with|that|from|were|because|which|have|this) ")
_WORD = re.compile(r"[^\W\d_]+")
_NON_LATIN = re.compile(r"[^\W\d_\x00-\u02ff\u1e00-\u1eff\ufb00-\ufb06]")
_VISIBLE = re.compile(r"[^\s\x00-\x1f\u200b\ufeff]")
_SHORT = 300
_WINDOW, _WINDOWS = 500, 12


def skip_reason(text: str) -> str | None:
    """Return "empty" or "not English", or None for a text that can be scored."""
    if len(text) <= _SHORT and _ONLY_ENGLISH.search(text):
        return None
    if not _VISIBLE.search(text):
        return "empty"
    sample = _sample(text)
    if 200 * sum(map(sample.count, _COMMONEST)) >= len(sample) + _SHORT:  # a fifth of their share in English prose
        return None
    return "not English" if _is_foreign(sample) else None


def _sample(text: str) -> str:
    """Take windows from all through a long text, whose start may be a cover page or a menu."""
    if len(text) <= _WINDOW * _WINDOWS:
        return text
    return " ".join(text[start : start + _WINDOW] for start in range(0, len(text), len(text) // _WINDOWS))


def _is_foreign(sample: str) -> bool:
    words = _WORD.findall(sample)
    english = sum(map(_ENGLISH.__contains__, map(str.lower, words)))
    if not sample.isascii():
        letters, non_latin = sum(map(len, words)), len(_NON_LATIN.findall(sample))
        if non_latin > 0.4 * letters + 8 * english:
            return True
    # Capitalised, a foreign word is part of a name, such as "Los Angeles" or "La Niña".
    foreign = _FOREIGN.intersection([*words[1:], sample[:12].lower().partition(" ")[0]])
    lower_case = sum(map(str.islower, words))
    if sum(map(len, foreign)) > 4 and len(foreign) >= 2 and sum(map(foreign.__contains__, words)) > 2 * english:
        return not _spelled_like_english(sample, margin=0) and (len(foreign) >= 3 or 3 * lower_case >= 2 * len(words))
    return lower_case >= 15 and 25 * english < len(words) and not _spelled_like_english(sample, margin=60)


def _spelled_like_english(sample: str, margin: int) -> bool:
    from resiliparse.parse.lang import detect_fast

    ranking = detect_fast(" ".join(_WORD.findall(sample)), cutoff=10_000, n_results=10)
    distances = dict(ranking) if isinstance(ranking, list) else {}
    return "en" in distances and distances["en"] <= min(distances.values()) + margin
