"""The shapes in which analysts' sources and write-ups are stored, and written into an export's history."""

from datetime import UTC, date, datetime, timedelta
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, AwareDatetime, BaseModel, Field

from aggregation.labels import NLILabel
from aggregation.parsing.fields import Fraction, Name, Text

MAX_QUOTATION = 5_000
MAX_WRITE_UP = 100_000
MAX_ADDRESS = 2_000


def is_web_address(address: str) -> bool:
    """Only these become links: any other scheme could run code or open a local file."""
    try:
        return address.lower().startswith(("http://", "https://")) and bool(urlsplit(address).hostname)
    except ValueError:
        return False


def is_citable_address(address: str) -> bool:
    return is_web_address(address) and len(address.split()) == 1 and len(address) <= MAX_ADDRESS


def _address(address: str) -> str:
    if address and not is_citable_address(address):
        raise ValueError("should be a web address that starts with https:// or http://")
    return address


def _past(day: date) -> date:
    # It is already tomorrow in the east.
    if day > datetime.now(UTC).date() + timedelta(days=1):
        raise ValueError("is in the future")
    return day


def _at_most(length: int) -> AfterValidator:
    def check(text: str) -> str:
        if len(text) > length:
            raise ValueError(f"is too long: the limit is {length:,} characters")
        return text

    return AfterValidator(check)


Address = Annotated[Text, _at_most(MAX_ADDRESS), AfterValidator(_address)]


class Suggestion(BaseModel):
    """What the project's judge made of an analyst's source."""

    label: NLILabel
    confidence: Fraction | None = None
    scores: dict[NLILabel, Fraction] | None = None
    model: Text


class AddedSource(BaseModel):
    by: Name
    revision: Annotated[int, Field(ge=1, le=2**30)]
    text: Annotated[Text, _at_most(MAX_QUOTATION)]
    url: Address = ""
    source: Name = ""
    suggestion: Suggestion | None = None


class Stance(BaseModel):
    by: Name
    label: NLILabel


class Citation(BaseModel):
    """The opening of a passage, as it read when it was cited."""

    key: Name
    source: Name = ""
    url: Address = ""
    text: Text = ""


class Draft(BaseModel):
    body: Annotated[Text, _at_most(MAX_WRITE_UP)] = ""
    claimant: Name = ""
    claimant_type: Literal["person", "organization"] = "person"
    claimed_on: Annotated[date, AfterValidator(_past)] | None = None
    claim_url: Address = ""
    citations: list[Citation] = []


class Edition(BaseModel):
    """What a lead published. A withdrawal repeats the edition that it withdraws."""

    at: AwareDatetime
    by: Name
    is_withdrawal: bool = False
    # Why it was corrected or withdrawn, for readers.
    note: Text = ""
    claim: Text
    verdict: Name
    rating: Name = ""
    # The newsroom's own article. Empty for the desk's public page.
    url: Address = ""
    write_up: Draft

    @property
    def rating_words(self) -> str:
        return self.rating or self.verdict.capitalize()


class PastFactCheck(BaseModel):
    token: Annotated[str, Field(pattern=r"^[0-9a-f]{16,32}$")]
    version: Annotated[int, Field(ge=0, le=2**30)]
    draft: Draft
    editions: list[Edition] = []
