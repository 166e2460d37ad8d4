"""The text in chat messages, as evaluation tools log them."""

from verdicts.formats.tools.converting import dig

_UNSAID = ("reasoning", "tool_use", "data")


def text_of(content: object) -> str:
    """A model's reasoning is no part of its answer. A picture or a sound is only named."""
    if not isinstance(content, list):
        return content if isinstance(content, str) else ""
    parts = (part for part in content if dig(part, "type") not in _UNSAID)
    texts = ((dig(part, "text"), dig(part, "type")) for part in parts)
    return "\n".join(text if isinstance(text, str) else f"[{what}]" for text, what in texts)


def asked_in(prompt: object) -> tuple[str, str | None]:
    """The last thing that the user said, and the whole conversation if there is more to it."""
    if not isinstance(prompt, list):
        return text_of(prompt), None
    said = [(dig(message, "role"), text_of(dig(message, "content"))) for message in prompt]
    last = next((text for role, text in reversed(said) if role == "user"), "")
    whole = "\n\n".join(f"{role}: {text}" for role, text in said)
    return last, None if last and len(said) == 1 else whole
