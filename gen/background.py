"""Gives work to a second process, and so to a second core."""

from __future__ import annotations

import multiprocessing
from contextlib import contextmanager
from typing import Any, Callable, Iterator, TypeVar

from gen.source import TableError

T = TypeVar("T")


def answer(work: Callable[[], object], receiver: Any, sender: Any) -> None:
    # Else the pipe would stay open, and sending would wait for ever, if the parent was killed.
    receiver.close()
    try:
        sender.send(work())
    except TableError as error:
        sender.send(error)


@contextmanager
def in_background(work: Callable[[], T], start: str | None = None) -> Iterator[Callable[[], T]]:
    """Yields a function, to call once, that waits for the result or raises the work's fault."""
    context: Any = multiprocessing.get_context(start)
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=answer, args=(work, receiver, sender))
    process.start()
    sender.close()

    def wait() -> T:
        result: T | TableError = receiver.recv()
        if isinstance(result, TableError):
            raise result
        return result

    try:
        yield wait
    finally:
        process.terminate()
        process.join()
        receiver.close()
