"""Comparing answers as maths: presentation is dropped, and nothing is evaluated."""

import re

from aggregation.answers.text import plain_unicode

_THOUSANDS = re.compile(r"\{,\}|,\\!\s?|(?<=\d)\\[, ](?=\d{3}(?!\d))")
_TOKEN = re.compile(
    r"""
      (?P<wrapper> \\ (?: boxed | fbox | mbox | emph | operatorname | boldsymbol
                        | text(?:bf|it|rm|normal)? | math(?:bf|it|rm|sf) ) \ ? \{ )
    | \\ (?:left|right) \.      # an invisible bracket
    | \\ [A-Za-z]++ | \\ . | [{}$~]
    """,
    re.VERBOSE,
)
_INVISIBLE = "left right left. right. big Big bigg Bigg bigl bigr Bigl Bigr displaystyle textstyle ! ( ) [ ]"
_SPACES = ("quad", "qquad", ",", ";", ":", " ")
_SYMBOLS = {
    "dfrac": "\\frac", "tfrac": "\\frac", "cfrac": "\\frac", "dbinom": "\\binom", "tbinom": "\\binom",
    "%": "%", "$": "$", "lbrace": "\\{", "rbrace": "\\}", "lvert": "|", "rvert": "|", "lt": "<", "gt": ">",
    "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "neq": "≠", "approx": "≈", "pm": "±",
    "times": "×", "cdot": "·", "div": "÷", "cup": "∪", "cap": "∩", "in": "∈", "sqrt": "√", "infty": "∞",
    "circ": "∘", "degree": "°", "pi": "π", "alpha": "α", "beta": "β", "theta": "θ", "lambda": "λ", "mu": "μ",
    "leqslant": "≤", "geqslant": "≥", "to": "→", "rightarrow": "→", "emptyset": "∅", "varnothing": "∅",
    "gamma": "γ", "delta": "δ", "sigma": "σ", "phi": "φ", "omega": "ω", "Delta": "Δ", "Omega": "Ω",
    "sin": "sin", "cos": "cos", "tan": "tan", "log": "log", "ln": "ln", "exp": "exp",
}  # fmt: skip
_REPLACEMENTS = {
    "$": "",
    "~": " ",
    **{f"\\{name}": "" for name in _INVISIBLE.split()},
    **{f"\\{name}": " " for name in _SPACES},
    **{f"\\{name}": symbol for name, symbol in _SYMBOLS.items()},
}
# Two stars are a power between operands, and emphasis anywhere else.
_POWER = re.compile(r"(?<=[\w)])(?:\*\*| \*\* )(?=[-\w(])")
_DEGREES = re.compile(r"\^ ?(?:∘|\{ ?∘ ?\})")
# LaTeX takes a single character as an argument without braces: \frac12 is \frac{1}{2}.
_SHORT_FRACTION = re.compile(r"\\frac ?(?:(\w)|\{([^{}]*+)\}) ?(?:(\w)|(?=\{))")
# A keyboard's spelling of a symbol. Without a space before it, the "!" of n!=6 is a factorial.
_TYPED = {
    ">=": "≥", "<=": "≤", " !=": "≠", "+/-": "±", "->": "→", "sqrt": "√", "pi": "π", "theta": "θ",
    "inf": "∞", "infinity": "∞", "U": "∪",
}  # fmt: skip
_TYPED_SYMBOL = re.compile(
    r"""
      >= | <=(?!>) | \ != | \+/- | ->
    | (?<![A-Za-z\\]) (?: sqrt | pi | theta | inf(?:inity)? ) (?![A-Za-z])
    | (?: (?<=[)\]]) | (?<=[)\]]\ ) ) U (?= \ ?[(\[] )
    """,
    re.VERBOSE,
)
_NUMBERS_TIMES = re.compile(r"(?<=\d)[*×](?=\d)")
# Not after a divisor or an exponent, since 1/2*x is not 1/2x.
_COEFFICIENT_TIMES = re.compile(r"(?:^|(?<=[-+=<>≤≥(,]))(?<!\^-)(\d++)[*·](?=[A-Za-zπ√(])")
_GROUPING_BRACES = re.compile(r"(?<=[\^√])\{([^{}]++)\}")
# A fraction that is a whole term, and means the same with a slash.
_SIMPLE_FRACTION = re.compile(
    r"""
    (?: ^ | (?<=[-+=<>≤≥(\[,]) ) \\frac \{ ( -? \d*+ (?: [A-Za-zπ] | √\d++ )? ) \} \{ ( \d++ | [A-Za-zπ] | √\d++ ) \}
    (?= $ | [-+=<>≤≥)\],] )
    """,
    re.VERBOSE,
)
_NEEDLESS_BRACES = re.compile(r"(?<=[\^_√])\{(-?\d++|\w)\}(?!\d)|(?<=√)\((\d++|\w)\)(?!\d)")
# The space between two digits is all that tells "1 2" from "12".
_SPACING = re.compile(r"(?<!\d) | (?!\d)")
_LIST_AND = re.compile(r",? and (?=[-\d\\(√π]|[a-z](?:_?\d)? ?=)")
_HALF_OF_DAY = re.compile(r"(?<=\d)([ap])\.?m\b\.?", re.IGNORECASE)
_WORD = re.compile(r"(?<![\\A-Za-z])[A-Za-z]{3,}")
_NOTATION = re.compile(
    r"""
      [\\=≈<>^√π∞≤≥≠±×÷·∪∩]
    | [\d)] \ ? [-+*/] \ ? [\w(]                      # 2 + x, but neither C++ nor well-known
    | \b [A-Za-z] \ ? [-+*/] \ ? (?: [\d(] | [A-Za-z]\b )
    | \b \d++ [A-Za-z] \b  |  \b [a-z] \(             # 4t  f(x)
    | ^ [(\[{] \ ? -? (?: \d | [a-z], )               # a point, an interval or a set
    """,
    re.VERBOSE,
)


def without_presentation(text: str) -> str:
    """The text with LaTeX that only changes its look taken out, and one sign for each symbol."""
    text = plain_unicode(text)
    if "**" in text:
        text = _POWER.sub("^", text).replace("**", "")
    if "\\" not in text and "$" not in text and "{" not in text:
        return " ".join(text.split())
    closers: list[str] = []

    def replace(token: re.Match[str]) -> str:
        if token["wrapper"]:
            closers.append(" ")
            return " "
        if token[0] == "{":
            closers.append("}")
        elif token[0] == "}" and closers:
            return closers.pop()
        return _REPLACEMENTS.get(token[0], token[0])

    text = " ".join(_TOKEN.sub(replace, _THOUSANDS.sub(",", text)).split())
    return _SHORT_FRACTION.sub(_braced_fraction, _DEGREES.sub("°", text))


def looks_like_maths(plain: str) -> bool:
    return _NOTATION.search(plain) is not None


def maths_key(plain: str) -> str:
    """R and r are different variables, so letter case is ignored only in words."""
    key = _TYPED_SYMBOL.sub(lambda typed: _TYPED[typed[0]], _LIST_AND.sub(", ", plain))
    key = _NEEDLESS_BRACES.sub(r"\1\2", _SPACING.sub("", key))
    key = _COEFFICIENT_TIMES.sub(r"\1", _NUMBERS_TIMES.sub("·", key))
    key = _SIMPLE_FRACTION.sub(r"\1/\2", _GROUPING_BRACES.sub(r"(\1)", key))
    key = _HALF_OF_DAY.sub(lambda half: half[1].lower() + "m", key)
    if len(key) == 1:
        return key
    if looks_like_maths(key) or looks_like_maths(plain):
        return _WORD.sub(lambda word: word[0].lower(), key)
    return key.casefold()


def _braced_fraction(match: re.Match[str]) -> str:
    denominator = f"{{{match[3]}}}" if match[3] else ""
    return f"\\frac{{{match[1] or match[2]}}}{denominator}"
