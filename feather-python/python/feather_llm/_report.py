"""What is said about a reply: its issues, repairs and citations."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Literal, TypeAlias, TypeVar

from . import _native

T = TypeVar("T")
Kind: TypeAlias = Literal["not_found", "ambiguous", "truncated", "syntax", "invalid", "limit", "no_source"]


@dataclass(frozen=True)
class Issue:
    """One bad field. What a Python validator finds has the code `custom`, and no line."""

    path: str
    code: str
    message: str
    received: str | None
    line: int | None
    column: int | None

    def __str__(self) -> str:
        return f"{self.path}: {self.message}" if self.path else self.message


@dataclass(frozen=True)
class Repair:
    """One thing that was repaired, coerced or skipped. Only the mode `salvage` makes a loss."""

    kind: str
    path: str
    message: str
    is_loss: bool
    line: int
    column: int

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Citation:
    """Where a value stands: `source[start:end]` for each span. It has none if it was not found."""

    path: str
    spans: tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Extracted(Generic[T]):
    """A value, and how it was got. `span` is the answer's place in the reply."""

    value: T
    repairs: list[Repair]
    omitted_repairs: int
    span: tuple[int, int]
    citations: list[Citation]


def extracted(value: T, answer: _native.Answer) -> Extracted[T]:
    repairs, omitted, span, citations = answer.report()
    return Extracted(value, [Repair(**fields) for fields in repairs], omitted, span, [Citation(*c) for c in citations])


class ExtractError(ValueError):
    """Why a reply was refused. Send `retry_prompt` back to the model."""

    __module__ = "feather_llm"

    def __init__(
        self,
        message: str,
        kind: Kind = "invalid",
        retry_prompt: str = "",
        cause: str | None = None,
        issues: Sequence[Issue] = (),
        omitted_issues: int = 0,
    ) -> None:
        super().__init__(message)
        self.kind = kind
        self.retry_prompt = retry_prompt
        self.cause = cause
        self.issues = list(issues)
        self.omitted_issues = omitted_issues

    def __repr__(self) -> str:
        return f"ExtractError({str(self)!r}, kind={self.kind!r})"


# The second is what passing a lone surrogate to Rust raises.
REFUSALS = (_native.Refusal, UnicodeEncodeError)


def extract_error(error: Exception) -> ExtractError:
    if isinstance(error, UnicodeEncodeError):
        message = f"the reply holds half of a surrogate pair, U+{ord(error.object[error.start]):04X}"
        return ExtractError(message, "syntax", f"Send the whole answer again: {message}.", "broken_escape")
    fields = error.args[0]
    return ExtractError(**{**fields, "issues": [Issue(**issue) for issue in fields["issues"]]})
