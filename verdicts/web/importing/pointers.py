"""The readers' messages in the page's words: each option that one names becomes a link to its control."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from aggregation.reading.advice import LABELS, OPTION, choice_words
from verdicts.web.importing.controls import FIELD_WORDS

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ADVICE = re.compile(
    rf"set the columns option to (?P<pairs>(?:{_QUOTED})(?: or (?:{_QUOTED}))*)"
    r"|name it with the columns option \(HEADER=(?P<field>\w+)\)"
    r"|(?P<columns>give the kind option, and the columns option \(HEADER=FIELD\))"
    r"|(?P<prompts>with the prompts option)"
    r'|(?P<by_hand>add "label_order": \[[^\]]*\] to the case, or )'
    rf"|{OPTION}"
)


@dataclass
class Pointers:
    """`headers` are those of the column controls, in order. Without `is_linked`, the controls are on another page."""

    headers: Sequence[str] = ()
    is_linked: bool = True
    # The ids of the controls that the messages so far have pointed at.
    targets: set[str] = field(default_factory=set)

    def reword(self, message: str) -> SafeString:
        parts, done = [], 0
        for found in _ADVICE.finditer(message):
            parts += [escape(message[done : found.start()]), self._advice(found.groupdict(), found[0])]
            done = found.end()
        return mark_safe("".join([*parts, escape(message[done:])]))

    def _advice(self, found: Mapping[str, str | None], whole: str) -> str:
        if found["pairs"]:
            return self._set_column(found["pairs"]) or escape(whole)
        if found["field"]:
            return format_html(
                "choose {} beside its column under {}", found["field"], self._link("columns", "Columns")
            )
        if found["columns"]:
            return format_html("choose fields under {}", self._link("columns", "Columns"))
        if found["prompts"]:
            return "under “It is the output of an OpenAI batch” on the upload page"
        if found["by_hand"]:
            return ""
        name = str(found["name"]).replace("-", "_")
        control = self._link(f"id_{name}", f"“{LABELS[name]}”")
        if not found["values"]:
            return control
        return format_html("{} to {}", control, choice_words(name, found["values"]))

    def _set_column(self, quoted: str) -> str | None:
        try:
            pairs = [ast.literal_eval(each).rpartition("=") for each in re.findall(_QUOTED, quoted)]
        except (ValueError, SyntaxError):
            # A cell that is repeated in a message can look like advice.
            return None
        header = pairs[0][0]
        target = f"column-{self.headers.index(header) + 1}" if header in self.headers else "columns"
        fields = " or ".join(FIELD_WORDS.get(field, field) for _, _, field in pairs)
        return format_html("set {} to {}", self._link(target, f"the column “{header}”"), fields)

    def _link(self, target: str, words: str) -> SafeString:
        self.targets.add(target)
        if self.is_linked:
            return format_html('<a href="#{}">{}</a>', target, words)
        return format_html("{} in the preview", words)
