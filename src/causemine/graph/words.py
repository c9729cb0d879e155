"""The English that turns a phrase into a concept. Function words and words of change only: no subject's terms."""

from typing import Literal

from causemine.text.words import word_set as _words

# "better" and "worse" become up or down once the concept is known; "changed" is a move of unknown direction.
Move = Literal["up", "down", "better", "worse", "changed"]


def _moves(**groups: str) -> dict[str, Move]:
    return {word: move for move, text in groups.items() for word in text.split()}  # type: ignore[misc]


# Before the concept: "higher prices", "reducing capacity"; or after "was": "demand was strong".
CHANGE_ADJECTIVES = _moves(
    up="""higher high highest greater larger bigger more increased increasing rising growing elevated heightened raised
    raising stronger strong robust additional incremental extra expanded expanding soaring surging excess excessive
    boosted boosting strengthened strengthening faster accelerating raise boost increase expand""",
    down="""lower low lowest less fewer smaller decreased decreasing reduced reducing falling declining diminished
    weaker weak soft weakened weakening softer shrinking slower slowing lowered lowering limited insufficient
    inadequate cutting lessened attenuated reduce decrease""",
    better="improved improving better favorable favourable good enhanced enhancing improve enhance",
    worse="worse worsened worsening poor poorer unfavorable unfavourable deteriorating impaired bad",
    changed="changing changed altered fluctuating volatile varying different",
)
# "a rise in prices", "price rises"
CHANGE_NOUNS = _moves(
    up="""increase increases rise rises growth surge surges jump spike spikes uptick elevation elevations expansion
    escalation escalations hike hikes strength strengthening""",
    down="""decrease decreases decline declines reduction reductions drop drops fall cut cuts slump downturn slowdown
    weakness weakening softness lowering shortage shortages shortfall decrement decrements""",
    better="improvement improvements enhancement amelioration",
    worse="deterioration worsening",
    changed="change changes fluctuation fluctuations variation variations movement movements alteration alterations",
)
# Changes only when "of" follows: "loss of appetite" is less appetite, but "hedge losses" are not fewer hedges.
ABSENCE_NOUNS = _words("lack absence loss")
CHANGE_VERBS = _moves(
    up="""increased increase increases increasing rose risen rise rises rising grew grown grow grows growing climbed
    climbs jumped surged soared spiked doubled tripled expanded strengthened raised raises boosted boosts up rallied
    gained widened""",
    down="""decreased decrease decreases decreasing fell fallen fall falls falling declined decline declines declining
    dropped drop drops plunged plummeted slumped tumbled collapsed shrank shrunk halved slowed weakened reduced reduces
    lowered lowers diminished cut down slipped sank dipped narrowed""",
    better="improved improves improve",
    worse="worsened worsens deteriorated",
    changed="changed changes change fluctuated fluctuate fluctuates varied varies vary",
)
# Cues that judge the effect instead of giving its direction: to improve a symptom is to reduce it.
JUDGING_CUES = _moves(
    better="improv amelior benefi",
    worse="worsen deteriorat exacerbat aggravat hurt harm",
)
PRICE_ADJECTIVES = _moves(up="expensive costlier dearer pricier", down="cheap cheaper")
# After these, "high", "lower" and the like are part of a name: "lower back pain", "higher education".
NAMED_BY_HEIGHT = _words("""back limb extremity leg body jaw lip lobe abdominal respiratory urinary esophageal court
    house school education density street tech liability partner partnership""")

UNWANTED = _words("""symptom symptomatology pain cost expense loss deficit risk disorder disease illness syndrome error
    impairment anxiety depression mortality morbidity death injury infection inflammation fatigue nausea insomnia
    severity problem difficulty dysfunction disability failure delay debt deficiency unemployment inflation poverty
    crime pollution emission congestion hyperactivity impulsivity inattention aggression irritability stress distress
    obesity hypertension seizure headache complication toxicity damage waste defect churn delinquency charge""")
WANTED = _words("""efficiency productivity performance quality margin profit profitability income earning revenue sale
    yield demand growth return result cash liquidity pricing mix volume survival health safety function functioning
    attention memory cognition learning accuracy ability skill sleep mood recovery outcome response adherence
    compliance control tolerance tolerability satisfaction experience service access reliability stability confidence
    capacity economy employment wellbeing life flow efficacy effectiveness understanding communication nutrition
    behavior behaviour achievement vigilance inhibition concentration management credit rating mobility speed analgesia
    relief""")

DETERMINERS = _words("""company's a an the our its their his her my your this that these those such some any each every
    both all certain several various many most either another""")
PRONOUNS = _words("""i we you he she it they me us him them one ones who whom whose which what there here itself
    themselves others other something anything everything nothing someone anyone everyone former latter same so""")
# Words that grade or date a concept without making it another one.
QUALIFIERS = _words("""significant substantial slight modest sharp marked considerable dramatic steep rapid very much
    further overall total average continued continuing ongoing recent unprecedented hypothetical corresponding
    resulting resultant subsequent associated related about approximately roughly nearly almost also only even still
    just then now again already often annual quarterly year-over-year year-on-year alone low-dose high-dose
    representing""")
ADVERBS = _words("""significantly substantially slightly modestly sharply markedly considerably dramatically steeply
    rapidly quickly primarily mainly largely partly partially mostly statistically clinically relatively generally
    typically historically recently previously currently steadily materially respectively approximately highly
    potentially actually""")
# "the impact of X", "treatment with X": the concept is X.
FRAMES = _words("""incidence impact impacts effect effects influence benefit benefits combination onset presence
    occurrence existence use usage administration dose doses dosage dosages level levels amount amounts number degree
    extent magnitude addition majority remainder portion half""")
FRAMES_WITH = _words("treatment therapy pretreatment monotherapy")
TRAILING_FRAMES = FRAMES_WITH | _words("administration use level levels dose doses")
# Frames that stay frames after an adjective: "long-term use of X".
DESCRIBED_FRAMES = FRAMES_WITH | _words("use usage administration dose doses addition impact")
# Adjectives that their ending does not give away.
PLAIN_ADJECTIVES = _words("""net small large big major minor single daily acute mild moderate severe sudden adverse
    foreign percentage""")
# Concepts when bare ("shortages cause queues") and pointers after "the" or "this".
GENERAL_NOUNS = _words("""growth shortage weakness strength downturn slowdown slump expansion fall drugs parts rate
    score value data response action development benefit disease disorder program programme""")
# On their own these point at something said elsewhere.
EMPTY_NOUNS = _words("""drug medication agent compound factor item thing matter event result finding effect impact
    reason cause issue fact effort amount number level difference approach method procedure process measure adjustment
    study trial analysis group condition situation circumstance trend outcome type kind way case part period year
    company patient subject participant child people person individual following above use dose combination addition
    treatment therapy intervention mechanism comparison review one impact aspect decision""")
POPULATIONS = _words("""patient patients child children adult adults adolescent adolescents youth youths subject
    subjects participant participants individuals people persons boys girls men women infants volunteers group groups
    population sample study trial cases rats mice vitro vivo""")

AUXILIARIES = _words("""is are was were be been being am has have had will would can could may might must shall should
    do does did remained remains remain became become becomes totaled totalled continued continues continue
    expected""")
SUBJECTS = _words("i we you he she it they us there which who")
# Verbs that only introduce their object: "we recorded a charge" speaks of the charge.
LIGHT_VERBS = _words("""had has have experienced experience recorded recognized recognised incurred saw showed reported
    developed""")
CONNECTIVES = _words("moreover however furthermore additionally thus therefore")
NEGATIONS = _words("not no never neither nor cannot")
FAILINGS = _words("fail fails failed failing unable")  # before "to"
FORECASTS = _words("expected anticipated forecast predicted planned feared hoped")
PREPOSITIONS = _words("of for in on to at with from by per into over under between among against through across within")
# What follows one of these comments on the concept instead of naming it.
COMMENTS = _words(""", ; : which that who whom whose where when while whereas although though because since as if
    unless but despite including excluding compared versus vs than relative during after before following until
    throughout due driven caused resulting attributable reflecting discussed described mentioned noted presented shown
    observed seen measured assessed rated beginning starting such especially particularly year-over-year year-on-year
    yesterday today without occur occurs occurred happened""")
# These open a comment only with their preposition: "due to", but not "due diligence".
COMMENT_PREPOSITIONS = {"due": "to", "relative": "to", "driven": "by", "caused": "by", "such": "as"}
COMPARISONS = _words("compared versus vs by during from over")
TIMES = _words("""year years quarter quarters month months week weeks day days period periods half fiscal baseline
    endpoint january february march april may june july august september october november december future time""")

AMOUNT = "#"  # stands in a list of words where an amount was
SKIPPED = DETERMINERS | QUALIFIERS | {AMOUNT, ",", "and", "or", "but", "to", "in", "of"}
FUNCTION_WORDS = SKIPPED | PREPOSITIONS | AUXILIARIES | PRONOUNS
INTRANSITIVE = _words("""rose risen rise rises rising fell fallen fall falls falling declined declines climbed jumped
    surged soared plunged plummeted slumped tumbled collapsed slipped sank dipped rallied gained up down vary varies
    varied fluctuate fluctuates fluctuated""")
# Names that only look like a change in their first word.
NOT_CHANGES = frozenset({("climate", "change"), ("regime", "change"), ("eye", "drop")})
SUBSTANCE_ENDINGS = (
    "ine",
    "ate",
    "ol",
    "one",
    "ide",
    "in",
    "il",
    "am",
    "ole",
    "mab",
    "nib",
    "vir",
    "ium",
    "gen",
    "ant",
)
