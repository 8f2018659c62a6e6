"""The names of months and weekdays, folded, with the endings that they take in a date."""

_NAMES = (
    "jan january januar janvier janv enero ene gennaio gen janeiro januari janner ianuarie ocak tammikuuta "
    "stycznia styczen ledna leden января январь янв січня",
    "feb february februar fevrier fevr fev febrero febbraio fevereiro februari februarie subat helmikuuta "
    "lutego luty unora unor февраля февраль фев февр лютого",
    "mar march marz maerz mrz mars marzo marco maart mrt marts maret martie mart marcius maaliskuuta "
    "marca marzec brezna brezen марта март мар березня",
    "apr april avril avr abril abr aprile aprilie aprilis nisan huhtikuuta "
    "kwietnia kwiecien dubna duben апреля апрель апр квітня",
    "may mai mayo maggio mag maio mei maj majus mayis toukokuuta maja kvetna kveten мая май травня",
    "jun june juni juin junio giugno giu junho iunie junius haziran kesakuuta "
    "czerwca czerwiec cervna cerven июня июнь июн червня",
    "jul july juli juillet juil julio luglio lug julho iulie julius temmuz heinakuuta "
    "lipca lipiec cervence cervenec июля июль июл липня",
    "aug august aout agosto ago augustus augusti agustus augusztus agustos elokuuta "
    "sierpnia sierpien srpna srpen августа август авг серпня",
    "sep sept september septembre septiembre settembre setembro set septembrie szeptember eylul syyskuuta "
    "wrzesnia wrzesien zari сентября сентябрь сен сент вересня",
    "oct october okt oktober octobre octubre ottobre ott outubro out octombrie ekim lokakuuta "
    "pazdziernika pazdziernik rijna rijen октября октябрь окт жовтня",
    "nov november novembre noviembre novembro noiembrie kasim marraskuuta "
    "listopada listopadu listopad ноября ноябрь ноя нояб листопада",
    "dec december dez dezember decembre diciembre dic dicembre dezembro desember decembrie aralik joulukuuta "
    "grudnia grudzien prosince prosinec декабря декабрь дек грудня",
)
MONTHS = {name: number for number, names in enumerate(_NAMES, start=1) for name in names.split()}

# These are also ordinary words or names, so they are months only in a whole date: "1 set" is no date.
ALSO_WORDS = frozenset({"ago", "gen", "julius", "kasim", "mag", "maja", "mart", "out", "set"})

WEEKDAYS = (
    r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
    r"|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche"
    r"|lunes|martes|miercoles|jueves|viernes|sabado|domingo|(?:lune|marte|mercole|giove|vener)di|sabato"
    r"|domenica|(?:segunda|terca|quarta|quinta|sexta)-feira|(?:maan|dins|woens|donder|vrij|zater|zon)dag"
)
