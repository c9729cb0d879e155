import pytest

from causemine.text.language import skip_reason

GERMAN = "Der Umsatz ist gesunken, weil der Hafen wegen eines Streiks für mehrere Wochen geschlossen war. "
ENGLISH = "Sales fell because the port was closed for several weeks by a strike of the crane drivers. "


@pytest.mark.parametrize(
    "text",
    [
        "Smoking causes cancer.",
        "Cells die.",
        "OK",
        "La Niña causes droughts.",
        "El Niño hit Los Angeles, Las Vegas, De Soto.",
        "de novo mutations cause disease en masse",
        "Methylphenidate versus dexamphetamine: pharmacokinetics, efficacy, tolerability",
        "TNF-α induces NF-κB.",
        "RAIN CAUSED FLOODS",
        "word " * 500 + "costs fell due to cheaper fuel.",
        "Growth in 北京 slowed.",
        GERMAN * 3 + ENGLISH * 200,
    ],
    ids=lambda text: text[:30],
)
def test_english_is_scored(text):
    assert skip_reason(text) is None


@pytest.mark.parametrize(
    "text",
    [
        GERMAN,
        "Der Umsatz sank wegen des Streiks.",
        "Les ventes ont chuté à cause de la grève.",
        "Las ventas cayeron debido a la huelga.",
        "Le vendite sono calate a causa dello sciopero dei porti.",
        "De omzet daalde omdat de haven dicht was en het regende.",
        "Продажи упали из-за забастовки.",
        "由于罢工销售额下降了。",
        "Myynti laski viime vuonna voimakkaasti, koska satama suljettiin lakon takia useiksi viikoiksi eikä tavaraa "
        "saatu kauppoihin ajoissa ennen joulua.",
        GERMAN * 100 + "State of the art.",
    ],
    ids=lambda text: text[:30],
)
def test_other_languages_are_named(text):
    assert skip_reason(text) == "not English"


@pytest.mark.parametrize("text", ["", " \n\t", "\ufeff\u200b"])
def test_empty(text):
    assert skip_reason(text) == "empty"
