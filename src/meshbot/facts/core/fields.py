"""Facts that need no code of their own. `means` is the entry in the reference, as a docstring is for other facts."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar, get_type_hints

from meshbot.facts.core.values import fact

T = TypeVar("T")


def from_doc(read: Callable[..., T], *keys: str, means: str) -> fact[T]:
    """One field of a view's `doc`, read by a method of Doc."""
    return fact(_described(lambda view: read(view.doc, *keys), get_type_hints(read)["return"], means))


def text_or(default: str, *keys: str, means: str) -> fact[str]:
    """A text field of a view's `doc` that has a default."""
    return fact(_described(lambda view: view.doc.text(*keys) or default, str, means))


def given(means: str) -> Any:
    """A fact that the constructor sets. Its annotation in the class is its type."""
    return _Given(means)


class _Given(fact[Any]):
    def __init__(self, means: str) -> None:
        self._means = means

    def __set_name__(self, owner: type, name: str) -> None:
        super().__init__(_described(lambda view: vars(view)[name], inspect.get_annotations(owner)[name], self._means))
        super().__set_name__(owner, name)


def _described(function: Callable[[Any], T], result: object, means: str) -> Callable[[Any], T]:
    function.__doc__, function.__annotations__ = means, {"return": result}
    return function
