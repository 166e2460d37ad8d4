"""Telling the units and prose after a number from what changes its value or meaning."""

import re

# Where the answer is over and its explanation begins. Numbers past this point are working.
_EXPLANATION = re.compile(
    r"""
      [.!;] \ (?=[^\W\d]{2}|I\ )  |  。
    | \b (?: because | since | which | where | as | so | given | assuming | i\.e ) \b
    | \ [-—]\ (?=[A-Za-z]{3})  |  —
    | \ \( (?! mod | or\  | (?:in\ )? (?: thousand | [mb]illion ) )
      (?= [^()]{0,80}? (?: [A-Za-z]{3} | = ) )    # "(9 eggs at $2)", but not "(x + 1)"
    """,
    re.VERBOSE,
)
_SHORT_UNITS = """
    mm cm dm km nm μm mi ft in yd mg kg lb lbs oz ml mL dL ms ns hr hrs min sec yr mph kph kmh sq cu
    Hz kHz MHz GHz Pa kPa kJ kW kWh mA eV KB kB MB GB TB deg st nd rd th
"""
_UNITS = frozenset(_SHORT_UNITS.split())
# These are units only after a space: 4t is a product, and 5m may be five million.
_LETTER_UNITS = frozenset("mgshlLJNWVAKCFΩ")
# These are units without a space too, after more digits than a coefficient usually has.
_TOUCHING_UNITS = frozenset("LJNWVΩ")
# Any other word with a capital makes a name: 12 Monkeys, 10 Downing Street.
_CAPITALISED_UNIT = re.compile(
    r"""
    (?: [A-Z]{2,4} | Celsius | Fahrenheit | US | Yen
      | (?: Dollar | Euro | Pound | Rupee | Cent | Degree | Kelvin | Joule | Newton | Watt | Volt | Amp(?:ere)? | Ohm
          | Hertz | Pascal | Calorie | Second | Minute | Hour | Day | Week | Month | Year | Mile | Met(?:er|re)
          | Lit(?:er|re) | Gram | Unit | Point ) s? )
    """,
    re.VERBOSE,
)
_HYPHENATED = re.compile(
    r"""
    - (?: year | month | week | day | hour | minute | second | inch | foot | yard | mile | (?:kilo|centi)? met(?:er|re)
        | ounce | pound | (?:kilo)? gram | gallon | lit(?:er|re) | degree | dollar )
    """,
    re.VERBOSE,
)
MONTH = r"""
    (?: Jan(?:uary)? | Feb(?:ruary)? | Mar(?:ch)? | Apr(?:il)? | May | June? | July? | Aug(?:ust)?
      | Sep(?:t|tember)? | Oct(?:ober)? | Nov(?:ember)? | Dec(?:ember)? )
"""
DENIAL = r"\ (?: (?: is | was | are | does | can ) (?: \ ?not | n['’]?t ) | is\ never ) \b"
_ORDINALS = ("st", "nd", "rd", "th")
_SHORT_WORDS = frozenset(("an", "at", "by", "he", "if", "is", "it", "of", "on", "to", "up", "we"))
_MEANINGFUL = re.compile(
    rf"""
    \b (?:
        (?: hundred | thousand | [mb]illion | trillion | quadrillion | dozen | lakh | crore ) (?:th)? s?
      | half | halves | (?: third | fourth | fifth | sixth | seventh | eighth | ninth | tenth ) s
      | a\ (?: third | quarter ) | bn | mn | mil | grand
      | plus | minus | divided | multiplied | factorial | sqrt | root | power\ of | mod | modulo
      | pi | tau | infinity | sin | cos | tan | log | exp | abc | xyz
      | or | and\ (?: above | over | up | below | under ) | below\ zero | at\ (?: least | most )
      | [ap]\.?m | b\.?c\.?e? | a\.?d | percent
      | (?: north | south ) (?: east | west )? | east | west | (?: anti | counter )? clockwise | (?-i:{MONTH})
    ) \b
    | ^{DENIAL} | ^\ (?: fewer | less ) \b
    | ^\ ? [十百千万萬亿億]
    | ^\ (?: squared | cubed ) \b     # but "5 metres squared" is a unit
    | ^\ times \ [b-z] \b
    | ^\ (?: times\  )? (?: two | three | four | five | six | seven | eight | nine | ten ) $
    """,
    re.VERBOSE | re.IGNORECASE,
)
_UNIT_POWER = re.compile(r"(?<=[A-Za-z]) ?\^(?:-?[1-3]|\{-?[1-3]\})(?!\d)")
_WORDS_ONLY = re.compile(
    r"""
    (?: [^\W\d_]++ | [ ,.°'"$€£¥¢()]
      | [-/] (?=[^\W\d_])             # 5-year-old, $5/hour
    )*+
    """,
    re.VERBOSE,
)
_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")
_FIRST_IDEOGRAPH = "\u2e80"


def only_describes(tail: str, digits: str) -> bool:
    """Whether what follows a number can be dropped: units, degree signs and prose."""
    if not tail:
        return True
    if explanation := _EXPLANATION.search(tail):
        tail = tail[: explanation.start()]
    tail = _UNIT_POWER.sub("", tail)
    if not _WORDS_ONLY.fullmatch(tail) or _MEANINGFUL.search(tail):
        return False
    first = _WORD.search(tail)
    if first is None:
        return True
    word, before, after = first[0], tail[: first.start()], tail[first.end() :]
    if not before and (word == "g" or (word in _TOUCHING_UNITS and len(digits) > 1)):
        return not after or after[0] in " ,./"
    if word in _ORDINALS and (name := _WORD.match(after, 1)) and name[0].istitle():
        return False  # 5th Avenue
    if before == "-":  # 5-year-old, but not 2-butanol
        return _HYPHENATED.match(tail) is not None
    return _is_unit_or_prose(word, before, after)


def _is_unit_or_prose(word: str, before: str, after: str) -> bool:
    if word in _UNITS or word[0] >= _FIRST_IDEOGRAPH:
        return True
    if not before:
        return len(word) > 3 and word.islower()
    if word in _LETTER_UNITS:
        return before.strip() in ("", "°")
    if word in ("a", "I"):
        return after.startswith(" ")
    if before == " " and word[0].isupper():
        return len(word) > 2 and _CAPITALISED_UNIT.fullmatch(word) is not None
    return len(word) > 2 or word in _SHORT_WORDS
