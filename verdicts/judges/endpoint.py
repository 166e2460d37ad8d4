"""Asking an OpenAI-compatible server, through the official client."""

from typing import Any, NamedTuple
from urllib.parse import urlsplit

import openai
from pydantic import BaseModel, Field, ValidationError

from aggregation.limits import MAX_NAME_LENGTH, MAX_TEXT_LENGTH
from aggregation.text import clean_text, shorten
from verdicts.judges.base import JudgeError, TryLater

_LONGEST_WAIT_SECONDS = 3_600


class Completion(NamedTuple):
    text: str
    finish_reason: str
    tokens: int | None
    # A server counts a request's tokens, so those of several choices are shared out by length.
    is_estimated: bool


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    completion_tokens: int | None = Field(None, ge=0, le=2**53)


class _Reply(BaseModel):
    """The client takes a reply on trust, and compatible servers are not all alike."""

    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class Endpoint:
    def __init__(self, url: str, model: str, key: str, *, timeout: str, retries: int) -> None:
        try:
            address, seconds = urlsplit(url), float(timeout)
        except ValueError:
            raise JudgeError(
                "The endpoint's URL cannot be read, or VERDICTS_JUDGE_TIMEOUT is no number."
            ) from None
        if address.scheme not in ("http", "https") or not address.hostname:
            raise JudgeError("The endpoint's URL should look like http://localhost:11434/v1")
        if not (key.isascii() and key.isprintable()):
            raise JudgeError("The endpoint's key has characters that cannot be sent.")
        self.model = model
        self._secrets = [secret for secret in (key, address.password) if secret]
        # With no key given, the client would send OPENAI_API_KEY to whatever server this is.
        self._client = openai.OpenAI(
            base_url=url, api_key=key or "none", timeout=seconds, max_retries=retries
        )
        self._refused: set[str] = set()

    def complete(self, content: Any, *, n: int = 1, temperature: float, max_tokens: int) -> list[Completion]:
        """From one to `n` completions, since many servers ignore `n`."""
        limit = "max_completion_tokens" if "max_tokens" in self._refused else "max_tokens"
        options: dict[str, Any] = {"temperature": temperature, limit: max_tokens} | (
            {"n": n} if n > 1 else {}
        )
        options = {name: value for name, value in options.items() if name not in self._refused}
        try:
            raw = self._client.chat.completions.with_raw_response.create(
                model=self.model, messages=[{"role": "user", "content": content}], **options
            )
        except openai.APIStatusError as error:
            if refused := _refused_option(error, options):
                self._refused.add(refused)
                return self.complete(content, n=n, temperature=temperature, max_tokens=max_tokens)
            raise self._failure(error) from None
        except openai.APITimeoutError:
            raise TryLater("The endpoint did not answer in time.") from None
        except openai.APIConnectionError:
            raise TryLater("The endpoint could not be reached.") from None
        try:
            return self._completions(_Reply.model_validate_json(raw.content))[:n]
        except ValidationError:
            raise TryLater(
                f"The endpoint's reply is no chat completion: {self._safe(raw.text, 200)}"
            ) from None

    def _completions(self, reply: _Reply) -> list[Completion]:
        texts = [self._safe(choice.message.content or "", MAX_TEXT_LENGTH) for choice in reply.choices]
        total = reply.usage.completion_tokens if reply.usage else None
        tokens = (
            [None] * len(texts) if total is None else _shared_out(total, [len(text) + 1 for text in texts])
        )
        return [
            Completion(text, self._safe(choice.finish_reason or "", MAX_NAME_LENGTH), count, len(texts) > 1)
            for text, choice, count in zip(texts, reply.choices, tokens, strict=True)
        ]

    def _failure(self, error: openai.APIStatusError) -> JudgeError:
        status = error.status_code
        if status in (401, 403):
            # Such a reply often repeats a part of the key.
            return JudgeError(f"The endpoint refused the key ({status}).")
        said = error.body.get("message", error.body) if isinstance(error.body, dict) else error.response.text
        message = f"The endpoint answered {status}: {self._safe(str(said), 300)}"
        if status in (408, 409, 429) or status >= 500:
            wait = error.response.headers.get("Retry-After", "")
            return TryLater(message, min(float(wait), _LONGEST_WAIT_SECONDS) if wait.isdecimal() else 0)
        return JudgeError(message)

    def _safe(self, text: str, length: int) -> str:
        for secret in self._secrets:
            # A stand-in such as "ollama" is no secret, and may well be a word of an answer.
            text = text.replace(secret, "[hidden]") if len(secret) >= 8 else text
        return shorten(clean_text(text), length)


def _refused_option(error: openai.APIStatusError, options: dict[str, Any]) -> str | None:
    """An option that the request can do without. Servers refuse `n` in many words, so it is the first to go."""
    if error.status_code not in (400, 422):
        return None
    if (
        error.param in options
        and error.param in ("max_tokens", "temperature")
        and "unsupported" in (error.code or "")
    ):
        return error.param
    return "n" if "n" in options else None


def _shared_out(total: int, weights: list[int]) -> list[int]:
    parts = [total * weight // sum(weights) for weight in weights]
    parts[0] += total - sum(parts)
    return parts
