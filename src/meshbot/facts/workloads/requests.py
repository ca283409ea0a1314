"""Whether the requests that reach a service's instances succeed, where a log or a counter shows it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from meshbot.facts.core.values import Fact, Listing, fact

if TYPE_CHECKING:
    from meshbot.facts.services.service import Service


class Requests(Fact):
    """The recent requests to a service."""

    def __init__(self, service: Service) -> None:
        self._service = service

    @fact
    def seen_to_work(self) -> bool:
        """Whether a recent request was seen to succeed."""
        return False

    @fact
    def failing(self) -> Listing[str]:
        """A short phrase for each instance whose requests are failing now."""
        return Listing()
