"""A target as it grows, which asks the network only for what it has not seen yet."""

from collections import defaultdict
from collections.abc import Generator, Sequence
from typing import TypeVar

from ..network.cache import Feed
from ..pieces.pointers import Token
from ..pieces.tokenizer import Floats

_Result = TypeVar("_Result")
Asking = Generator[Feed, Floats, _Result]
"""Yields what the network must be fed, is sent the logits, and returns its result."""


class _Node:
    """A token after the tokens that lead to it."""

    logits: Floats

    def __init__(self) -> None:
        self.is_known = False
        self.following: dict[Token, _Node] = defaultdict(_Node)

    def learn(self, logits: Floats) -> None:
        self.logits, self.is_known = logits, True


class Target:
    """Remembers the logits of every sequence that was fed for one source.

    A right guess about the next tokens therefore saves a step, and decoding again under
    other settings costs steps only from where the results part.
    """

    def __init__(self) -> None:
        self.tokens: list[Token] = []
        self._root = self._last = _Node()
        self._cached: list[Token] = []

    def restart(self) -> None:
        self.tokens, self._last = [], self._root

    def write(self, token: Token) -> None:
        self.tokens.append(token)
        self._last = self._last.following[token]

    def ask(self, token: Token, guesses: Sequence[Token] = ()) -> Asking[Floats]:
        """Write a token, and return its logits. `guesses` may well be the next ones."""
        self.write(token)
        if not self._last.is_known:
            node, wanted = self._last, [*self.tokens, *guesses]
            logits = yield self._feed(wanted, (), known=len(self.tokens) - 1)
            own, *guessed = logits[-1 - len(guesses) :]
            node.learn(own)
            for guess, row in zip(guesses, guessed, strict=True):
                node = node.following[guess]
                node.learn(row)
        return self._last.logits

    def compare(self, rivals: Sequence[Token]) -> Asking[list[Floats]]:
        """Return the logits that each rival would have as the next token. None is written."""
        nodes = self._last.following
        if new := [token for token in rivals if not nodes[token].is_known]:
            logits = yield self._feed(list(self.tokens), new, known=len(self.tokens))
            for token, row in zip(new, logits[-len(new) :], strict=True):
                nodes[token].learn(row)
        return [nodes[token].logits for token in rivals]

    def _feed(self, chain: list[Token], rivals: Sequence[Token], known: int) -> Feed:
        """Feed the chain from where the cache holds other tokens, or at most from `known`."""
        pairs = enumerate(zip(chain[:known], self._cached, strict=False))
        length = next((i for i, (a, b) in pairs if a != b), min(known, len(self._cached)))
        self._cached = chain
        return Feed(length, chain[length:], rivals)
