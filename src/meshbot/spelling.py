"""Suggests the name that someone probably meant."""

from collections.abc import Iterable

from rapidfuzz import fuzz, process, utils
from rapidfuzz.distance import OSA


def nearest(name: str, valid: Iterable[str]) -> str | None:
    best = process.extractOne(name, list(valid), scorer=fuzz.ratio, processor=utils.default_process, score_cutoff=60)
    return best[0] if best else None


def did_you_mean(name: str, valid: Iterable[str]) -> str:
    """A sentence to append to an error, or nothing when no name is close."""
    best = nearest(name, valid)
    return f' Did you mean "{best}"?' if best else ""


def is_a_slip_of(written: str, name: str) -> bool:
    """Whether the two differ by a single typo, and not in a number."""
    names = [each.lower().replace("_", "-") for each in (written, name)]
    digits = {"".join(filter(str.isdigit, each)) for each in names}
    return len(digits) == 1 and OSA.distance(*names) <= (1 if len(written) > 2 else 0)
