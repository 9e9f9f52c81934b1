"""Images from several threads, sent to a device together."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float32]
Encode = Callable[[Values], Values]
"""From (batch, size, size) grey levels to (batch, regions, width) tokens."""

LARGEST_BATCH = 16


class Batcher:
    """A batch is whatever came while the last one ran, so a lone image never waits for company.

    One batch runs at a time, which DirectML requires.
    """

    def __init__(self, encode: Encode) -> None:
        self._encode = encode
        self.waiting: deque[tuple[Values, Future[Values]]] = deque()
        self._turn = threading.Condition()
        self._running = False

    def __call__(self, grey: Values) -> Values:
        """Takes and gives a batch of one."""
        tokens: Future[Values] = Future()
        self.waiting.append((grey, tokens))
        while batch := self._take_turn(tokens):
            images, answers = zip(*batch, strict=True)
            try:
                encoded = self._encode(np.concatenate(images))
                for answer, own in zip(answers, encoded, strict=True):
                    answer.set_result(own[None].copy())
            except BaseException as error:
                for answer in answers:
                    if not answer.done():
                        answer.set_exception(error)
            finally:
                with self._turn:
                    self._running = False
                    self._turn.notify_all()
        return tokens.result()

    def _take_turn(self, tokens: Future[Values]) -> list[tuple[Values, Future[Values]]]:
        """The next batch to run, or none once `tokens` are ready."""
        with self._turn:
            self._turn.wait_for(lambda: tokens.done() or not self._running)
            if tokens.done():
                return []
            self._running = True
            return [self.waiting.popleft() for _ in range(min(len(self.waiting), LARGEST_BATCH))]
