"""Setting aside the parts of a completion that do not hold its answer. Positions never move."""

import re
from collections.abc import Iterator

from aggregation.answers.values import Span

_TAGS = r"""
    < (?: (?P<closing>/)? (?:[a-z]{2,8}:)? (?: think | thinking | thought | reasoning | scratchpad | analysis ) >
        | \| (?: begin | start | (?P<ending>end) ) _ (?: of_thought | thinking ) \|>
        | \|channel\|> (?: analysis | (?P<final>final) ) <\|message\|>
        | \|channel>thought | (?P<channel_end> channel\|> ) )
    | \[ (?: (?P<bracketed_closing>/)? (?: think | thought ) | (?P<response> begin\ final\ response ) ) \]
    | ◁ (?P<triangle_closing>/)? think ▷
"""
# Channel names run into the text when a server drops the tokens around them.
_WORDS = r"""
      (?-i: \A \s*+ analysis (?=[A-Z]) | assistantanalysis | (?P<final_channel> assistantfinal )
          | \A Thinking\.\.\. (?= (?s:.*?) \.\.\.done\ thinking ) | (?P<done> \.\.\.done\ thinking\. ) )
"""
_REASONING_TAG = re.compile(_TAGS, re.VERBOSE | re.IGNORECASE)
# Many times slower, so it is kept for a text that has one of the words.
_REASONING_TAG_OR_WORD = re.compile(f"{_TAGS}|{_WORDS}", re.VERBOSE | re.IGNORECASE)
_WORD_SIGNS = ("assistantanalysis", "assistantfinal", "...done thinking")
_END_OF_TEXT = r"""
    (?: /s | eos | end_of_turn | \|(?: endoftext | end_of_text | im_end | eot_id | eom_id | end | return )\|
      | ｜end▁of▁sentence｜ ) >
"""
# Each pattern starts with one fixed character, which lets the search skip ahead quickly.
_END_TOKENS = re.compile(rf"<{_END_OF_TEXT} (?: </s> | \s*+ <{_END_OF_TEXT} )*+", re.VERBOSE)
_OTHER_TOKEN = re.compile(
    rf"<(?!{_END_OF_TEXT}) (?: \| (?!\w++(?<=_of_box)) \w{{1,40}}\| | s | pad | bos ) >", re.VERBOSE
)
_NEW_QUESTION = re.compile(
    r"""
    \n (?= [ \t\#*]{0,8}+
        (?: (?i: (?: new\ | next\ )? (?: question | problem ) | exercise | (?<=\#\ ) instruction ) | Q | Human | User )
        \ ? \d{0,4} \*{0,2} (?: : | [ \r]{0,4} \n )
      | \[ (?: Question | INST ) \] )
    """,
    re.VERBOSE,
)


def turns(text: str) -> Iterator[tuple[int, str]]:
    """The text and its offset, split wherever the model ended its turn or began another question."""
    start = 0
    has_word = text.lstrip().startswith("analysis") or any(map(text.__contains__, _WORD_SIGNS))
    if has_word or "<" in text or "[" in text or "◁" in text:
        text = _without_reasoning(text, _REASONING_TAG_OR_WORD if has_word else _REASONING_TAG)
        for token in _END_TOKENS.finditer(text):
            yield from _questions(text[start : token.start()], start)
            start = token.end()
    yield from _questions(text[start:], start)


def _questions(text: str, offset: int) -> Iterator[tuple[int, str]]:
    if "<" in text:
        text = _OTHER_TOKEN.sub(lambda token: " " * len(token[0]), text)
    start = 0
    for question in _NEW_QUESTION.finditer(text):
        yield offset + start, text[start : question.start()]
        start = question.end()
    yield offset + start, text[start:]


def _without_reasoning(text: str, tags: re.Pattern[str]) -> str:
    pieces, position = [], 0
    for start, end in _reasoning_spans(text, tags):
        pieces += [text[position:start], " " * (end - start - 1), "\n"]
        position = end
    return "".join([*pieces, text[position:]])


def _reasoning_spans(text: str, tags: re.Pattern[str]) -> list[Span]:
    spans: list[Span] = []
    opened: int | None = None
    for tag in tags.finditer(text):
        if not tag.lastgroup:
            opened = tag.start() if opened is None else opened
        elif opened is not None:
            spans.append((opened, tag.end()))
            opened = None
        elif spans:
            spans.append(tag.span())
        else:  # Chat templates often put the opening tag in the prompt.
            spans.append((0, tag.end()))
    if opened is not None:  # The model never finished thinking.
        spans.append((opened, len(text)))
    return spans
