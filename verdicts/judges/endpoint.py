"""Asking an OpenAI-compatible server, through the official client."""

import logging
import re
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import openai
from pydantic import BaseModel, Field, ValidationError

from aggregation.limits import MAX_NAME_LENGTH, MAX_TEXT_LENGTH
from aggregation.text import clean_text, quote, shorten
from aggregation.wording import listing
from verdicts.judges.base import JudgeError, RequestRefused, TryLater
from verdicts.judges.endpoint_reply import Completion

_LONGEST_WAIT_SECONDS = 3_600
_LONGEST_REFUSAL = 2_000
_CAN_BE_OMITTED = ("temperature", "n", "response_format", "system")
# Servers refuse these in many words, so each is worth one try without it.
_SUSPECTS = {"n", "response_format"}
_NO_SYSTEM_ROLE = re.compile(r"system.{0,5}(?:role|message)|\brole\b.{0,60}system|roles must alternate")

logger = logging.getLogger(__name__)


class _Part(BaseModel):
    type: str = "text"
    text: str | None = None
    refusal: str | None = None


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None

    @property
    def text(self) -> str:
        """Of a list, the other parts hold thinking or references."""
        if isinstance(self.content, list):
            return "".join(part.text or "" for part in self.content if part.type == "text")
        return self.content or ""

    @property
    def whole_refusal(self) -> str:
        parts = self.content if isinstance(self.content, list) else []
        return self.refusal or "".join(part.refusal or "" for part in parts)


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None

    @property
    def ending(self) -> str:
        """A text that is too long to keep loses its end, as if the server had cut it off."""
        return "length" if len(self.message.text) > MAX_TEXT_LENGTH else self.finish_reason or ""


class _Usage(BaseModel):
    prompt_tokens: int | None = Field(None, ge=0, le=2**31)
    completion_tokens: int | None = Field(None, ge=0, le=2**53)


class _Reply(BaseModel):
    """The client takes a reply on trust, and compatible servers are not all alike."""

    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class Endpoint:
    def __init__(self, url: str, model: str, key: str, *, timeout: str, retries: int, omit: str = "") -> None:
        try:
            address, seconds = urlsplit(url), float(timeout)
            # Only reading the port checks it.
            _ = address.port
        except ValueError:
            raise JudgeError(
                "The endpoint's URL cannot be read, or VERDICTS_JUDGE_TIMEOUT is no number."
            ) from None
        if address.scheme not in ("http", "https") or not address.hostname:
            raise JudgeError("The endpoint's URL should look like http://localhost:11434/v1")
        if not (key.isascii() and key.isprintable()):
            raise JudgeError("The endpoint's key has characters that cannot be sent.")
        self._refused = set(omit.replace(",", " ").split())
        if not self._refused <= set(_CAN_BE_OMITTED):
            raise JudgeError(f"Only {listing(_CAN_BE_OMITTED)} can be omitted, not {quote(omit)}.")
        self.model, query = model, dict(parse_qsl(address.query, keep_blank_values=True))
        in_query = (value for name, value in query.items() if re.search("key|token|sig|code", name.lower()))
        self._secrets = [secret for secret in (key, address.password, *in_query) if secret]
        # The client adds this to the path itself, and Azure's portal gives the address with it.
        path = address.path.rstrip("/").removesuffix("/chat/completions")
        # With no key given, the client would send OPENAI_API_KEY to whatever server this is.
        self._client = openai.OpenAI(
            base_url=f"{address.scheme}://{address.netloc}{path}",
            default_query=query,
            api_key=key or "none",
            timeout=seconds,
            max_retries=retries,
            http_client=openai.DefaultHttpxClient(event_hooks={"response": [_stop_hopeless_retries]}),
        )

    def complete(
        self,
        content: Any,
        *,
        n: int = 1,
        temperature: float,
        max_tokens: int,
        system: str = "",
        schema: dict[str, Any] | None = None,
    ) -> list[Completion]:
        """From one to `n` completions, since many servers ignore `n`. They may ignore `schema` too."""
        wanted: dict[str, Any] = {"temperature": temperature, "max_tokens": max_tokens}
        wanted |= ({"n": n} if n > 1 else {}) | ({"system": system} if system else {})
        if schema:
            shape = {"name": "judgment", "strict": True, "schema": schema}
            wanted["response_format"] = {"type": "json_schema", "json_schema": shape}
        try:
            raw = self._ask(content, wanted)
        except openai.APIStatusError as error:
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

    def _ask(self, content: Any, wanted: dict[str, Any]) -> Any:
        """An option is given up for good only if the server named it, and then answered without it."""
        left_out, named = set(self._refused), set[str]()
        while True:
            options = {name: value for name, value in wanted.items() if name not in left_out}
            newer = {} if "max_tokens" in options else {"max_completion_tokens": wanted["max_tokens"]}
            sent = {name: value for name, value in (options | newer).items() if name != "system"}
            messages = _messages(content, wanted.get("system", ""), has_role="system" in options)
            try:
                raw = self._client.chat.completions.with_raw_response.create(
                    model=self.model, messages=messages, **sent
                )
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                refused = _refused_options(error) & options.keys()
                if not refused and not _SUSPECTS & options.keys():
                    raise
                left_out |= refused or _SUSPECTS
                named |= refused
            else:
                for name in named:
                    logger.warning(
                        "The endpoint of %s refuses %s, which is no longer sent.", self.model, name
                    )
                # A new set, since other threads may be reading this one.
                self._refused = self._refused | named
                return raw

    def _completions(self, reply: _Reply) -> list[Completion]:
        total = reply.usage.completion_tokens if reply.usage else None
        lengths = [len(choice.message.text) + 1 for choice in reply.choices]
        tokens = [None] * len(lengths) if total is None else _shared_out(total, lengths)
        return [
            Completion(
                self._safe(choice.message.text, MAX_TEXT_LENGTH),
                self._safe(choice.ending, MAX_NAME_LENGTH),
                count,
                len(lengths) > 1,
                self._safe(choice.message.whole_refusal, _LONGEST_REFUSAL),
                reply.usage.prompt_tokens if reply.usage else None,
            )
            for choice, count in zip(reply.choices, tokens, strict=True)
        ]

    def _failure(self, error: openai.APIStatusError) -> JudgeError:
        status = error.status_code
        said = str(
            error.body.get("message", error.body) if isinstance(error.body, dict) else error.response.text
        )
        if status in (401, 403):
            # Such a reply often repeats the ends of the key, with stars in between.
            ends = [end for secret in self._secrets for end in (secret[:5], secret[-4:])]
            said = " ".join("[hidden]" if any(end in word for end in ends) else word for word in said.split())
            return JudgeError(f"The endpoint refused the key ({status}): {self._safe(said, 300)}")
        message = f"The endpoint answered {status}: {self._safe(said, 300)}"
        if (status in (408, 409, 429) or status >= 500) and not _is_out_of_credit(error.response):
            wait = error.response.headers.get("Retry-After", "")
            return TryLater(message, min(float(wait), _LONGEST_WAIT_SECONDS) if wait.isdecimal() else 0)
        return RequestRefused(message) if status in (400, 413, 422) else JudgeError(message)

    def _safe(self, text: str, length: int) -> str:
        for secret in self._secrets:
            # A stand-in such as "ollama" is no secret, and may well be a word of an answer.
            text = text.replace(secret, "[hidden]") if len(secret) >= 8 else text
        return shorten(clean_text(text), length)


def _messages(content: Any, system: str, *, has_role: bool) -> list[Any]:
    if system and has_role:
        return [{"role": "system", "content": system}, {"role": "user", "content": content}]
    return [{"role": "user", "content": f"{system}\n\n{content}" if system else content}]


def _refused_options(error: openai.APIStatusError) -> set[str]:
    """Only OpenAI fills in `param`, so the words count too. A value that is merely out of range is no refusal."""
    said = error.response.text.lower()
    is_unsupported = re.search(r"unsupported|not support|deprecated|\bonly\b", said)
    names = {name for name in ("temperature", "max_tokens") if is_unsupported and name in said}
    if re.search(r"response.format|json.schema|structured.output", said):
        names.add("response_format")
    if _NO_SYSTEM_ROLE.search(said):
        names.add("system")
    return names or ({"n"} if re.search(r"(?<![\w\\])n\b|\bchoices?\b|\bcandidate", said) else set())


def _is_out_of_credit(response: Any) -> bool:
    """It has the status of a rate limit, but waiting does not end it."""
    return bool(response.status_code == 429 and b'"insufficient_quota"' in response.read())


def _stop_hopeless_retries(response: Any) -> None:
    if _is_out_of_credit(response):
        response.headers["x-should-retry"] = "false"


def _shared_out(total: int, weights: list[int]) -> list[int]:
    parts = [total * weight // sum(weights) for weight in weights]
    parts[0] += total - sum(parts)
    return parts
