"""A reply that is read while it arrives."""

from __future__ import annotations

from typing import Any, Generic, TypeVar

from . import _native
from ._report import REFUSALS, Extracted, ExtractError, Issue, extract_error, extracted
from ._types import Convert, as_json

T = TypeVar("T")


class ReplyStream(Generic[T]):
    """Made by `stream`. Only `finish` gives the answer: until then the reply may yet be cut off."""

    def __init__(self, native: _native.Stream, options: _native.Options, convert: Convert, element: Convert) -> None:
        self._native, self._options, self._convert, self._element = native, options, convert, element
        self._lost_chunk: ExtractError | None = None

    def push(self, chunk: str) -> None:
        """Adds the next chunk, which may split the reply anywhere."""
        try:
            self._native.push(chunk)
        except UnicodeEncodeError as error:
            self._lost_chunk = extract_error(error)
            raise self._lost_chunk from None

    def preview(self) -> Any:
        """The value so far as dicts and lists, or `None`. Each call builds it anew."""
        return self._native.preview()

    def revision(self) -> int:
        """Goes up each time the preview changes other than by growing."""
        return self._native.revision()

    def issues(self) -> list[Issue]:
        """The rules broken so far, so that you can stop generating."""
        return [Issue(**fields) for fields in self._native.issues()]

    def text(self) -> str:
        """The reply so far."""
        return self._native.text()

    def next_element(self) -> Any:
        """The next element that has closed in a `list[...]`, typed and validated, or `None`."""
        return self._next("", self._element)

    def next_element_at(self, path: str) -> Any:
        """The same, as dicts and lists, for the list at a path such as `"invoice.items"`."""
        return self._next(path, as_json)

    def finish(self, *, hit_token_limit: bool = False) -> T:
        """Exactly what `extract` gives for the whole reply."""
        return self.finish_with_repairs(hit_token_limit=hit_token_limit).value

    def finish_with_repairs(self, *, hit_token_limit: bool = False) -> Extracted[T]:
        """Exactly what `extract_with` gives for the whole reply."""
        if self._lost_chunk:
            raise self._lost_chunk
        try:
            answer = self._native.finish(hit_token_limit)
        except REFUSALS as error:
            raise extract_error(error) from None
        return extracted(self._convert(answer, self._options), answer)

    def _next(self, path: str, convert: Convert) -> Any:
        try:
            answer = self._native.next_element_at(path)
        except REFUSALS as error:
            raise extract_error(error) from None
        return None if answer is None else convert(answer, self._options)

    def __repr__(self) -> str:
        try:
            return f"<ReplyStream {self.preview()!r:.200}>"
        except ValueError:
            return "<ReplyStream, finished>"
