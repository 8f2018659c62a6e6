"""The words that give a personal name its structure."""


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


PARTICLES = _set("van von der den de del della di da dos das du la le ten ter bin ibn el st mc")
GENERATIONS = _set("jr sr ii iii iv")
# Titles and roles, which are not part of the name. "Ed" is left out: it is more often Edward.
TITLES = _set(
    "dr prof professor mr mrs sir phd mba msc bsc esq cpa author authors editor editors edited eds "
    "translator translated illustrator illustrated foreword contributor director directed producer written by"
)
ORGANISATIONS = _set(
    "co inc ltd llc llp plc gmbh corp corporation company associates partners sons brothers bros group press "
    "publishing publications publishers university institute society association committee council staff "
    "team studio studios pictures productions orchestra department foundation"
)
# Each group is a name and its short forms, other than its own first letters.
_SHORT_FORMS = (
    "robert bob bobby|william bill billy wm|richard dick rick|james jim jimmy|joseph joe joey|michael mike|"
    "thomas tom tommy|david dave|stephen steve steven|anthony tony|andrew andy drew|charles chuck charlie|"
    "edward ed ted eddie|theodore ted|lawrence larry|nicholas nick|john johnny|daniel danny|gerald jerry|"
    "henry hank|kenneth kenny|ronald ronnie|frederick fred|francis frank|jacob jake|eugene gene|"
    "randall randy|terrence terry|elizabeth liz beth betty|margaret maggie peggy meg|katherine kate kathy|"
    "catherine cathy|susan sue|jennifer jenny|rebecca becky|deborah debbie|patricia patty|judith judy|"
    "cynthia cindy|victoria vicky|philip phillip|jeffrey jeffery"
)
SHORT_FORMS = frozenset(
    frozenset((full, short)) for full, *shorts in map(str.split, _SHORT_FORMS.split("|")) for short in shorts
)
# Common given names. They are evidence, never a requirement: that a field holds people, that a new name
# starts here, or that two similar words are different names and not a typo.
GIVEN_NAMES = frozenset(name for pair in SHORT_FORMS for name in pair) | _set(
    """aaron adam adrian ahmed akira alan albert alberto alex alexander alexandra alfred ali alice amanda amit
    amy ana andre andrea andreas angela ann anna anne antonio arthur barbara barry ben benjamin bernard
    bradley brenda brian bruce bryan carl carlos carmen carol caroline chris christian christina christine
    christopher claire claude claudia craig dan daniela dennis diana diane dmitri donald donna doug douglas
    elena emily emma eric erik eva fatima fernando francesco francisco francois fritz gabriel gary geoffrey
    george giovanni giuseppe greg gregory hans harold harry harvey heather helen herbert hiroshi howard hugh
    ian igor ingrid irene isabel ivan jack jacques jan jane janet jason javier jean jeff jeremy jessica joan
    joao joel johann jon jonathan jorge jose joshua juan julia julian julie justin karen karl kathleen keith
    ken kenji kevin klaus lars laura laurence leonard linda lisa louis luca luis manuel marc marco maria
    marie mario marion mark martha martin mary matt matthew maurice melissa michel michelle miguel mohamed
    mohammed muhammad nancy natalia nathan neil nicolas nicole norman olga oliver omar oscar pablo pamela
    paolo patrick paul paula pedro peter philippe pierre rachel rafael rahul raj ralph ravi raymond ricardo
    roberto roger ron roy russell ruth ryan sam samantha samuel sandra sanjay sara sarah scott sean sergei
    sergio sharon simon sofia sophie stanley stefan stephanie stuart takashi tim timothy todd victor vincent
    vladimir walter wayne werner wolfgang yuki zachary"""
)
