"""What an endpoint answers. It is apart from the client, which is an extra, since notebooks hold it too."""

from typing import NamedTuple


class Completion(NamedTuple):
    text: str
    finish_reason: str
    tokens: int | None
    # A server counts a request's tokens, so those of several choices are shared out by length.
    is_estimated: bool
    refusal: str = ""
    prompt_tokens: int | None = None
