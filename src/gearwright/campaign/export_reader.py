"""Reads an export's JSON an event at a time, in any layout, so that it takes little memory."""

import codecs
import json
import re
from collections.abc import Iterator
from typing import IO, Any

_CHUNK = 2**18
_SPACE = re.compile(r"[ \t\r\n]*")
_DECODER = json.JSONDecoder()


class TooLarge(Exception):
    """The file is longer than was allowed."""


def split_export(file: IO[bytes], events: IO[bytes], most: int) -> tuple[dict[str, Any], int]:
    """Write each event to `events` as a line. Gives the other keys, and the number of events.

    Another program may have sorted the keys, so nothing is known of the format until the end.
    Raises `ValueError` for anything but whole JSON.
    """
    reader, head, count = _Reader(file, most), {}, 0
    if not reader.takes("{"):
        reader.value()
        return {}, 0
    for _ in reader.members("}"):
        name = reader.value()
        reader.expect(":")
        if name == "events" and reader.takes("["):
            for _ in reader.members("]"):
                events.write(json.dumps(reader.value()).encode() + b"\n")
                count += 1
        else:
            head[str(name)] = reader.value()
    reader.expect("")
    return head, count


class _Reader:
    def __init__(self, file: IO[bytes], most: int) -> None:
        start = file.read(4)
        self._decode = codecs.getincrementaldecoder(json.detect_encoding(start))("surrogatepass")
        self._file, self._allowed = file, most - len(start)
        self._text, self._at = self._decode.decode(start), 0

    def _more(self) -> bool:
        # Doubling keeps the retries for one long value linear.
        chunk = self._file.read(max(_CHUNK, len(self._text) - self._at))
        self._allowed -= len(chunk)
        if self._allowed < 0:
            raise TooLarge
        self._text = self._text[self._at :] + self._decode.decode(chunk, final=not chunk)
        self._at = 0
        return bool(chunk)

    def _next(self) -> str:
        """The next character that is not white space, or nothing at the end."""
        while True:
            space = _SPACE.match(self._text, self._at)
            self._at = space.end() if space else self._at
            if self._at < len(self._text) or not self._more():
                return self._text[self._at : self._at + 1]

    def takes(self, mark: str) -> bool:
        found = self._next() == mark
        self._at += found
        return found

    def expect(self, mark: str) -> None:
        if not self.takes(mark):
            raise ValueError(f"Expecting {repr(mark) if mark else 'the end'}")

    def members(self, closing: str) -> Iterator[None]:
        """Stop before each member of the object or the list that was just opened."""
        if self.takes(closing):
            return
        yield
        while self.takes(","):
            yield
        self.expect(closing)

    def value(self) -> Any:
        self._next()
        while True:
            # A number would parse even if only its first digits had been read.
            while len(self._text) - self._at < 64 and self._more():
                pass
            try:
                value, self._at = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                if not self._more():
                    raise ValueError(error.msg.removesuffix(" starting at")) from None
            else:
                return value
