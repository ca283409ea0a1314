"""Works out which Consul token registered a gateway. No API says, so it is inferred."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from meshbot.facts.acl.tokens import Token
from meshbot.facts.core.values import Fact, Listing, Origin, Unknown, fact, lookup, or_else

if TYPE_CHECKING:
    from meshbot.facts.gateways.gateway import Gateway

MAX_TOKENS_WEIGHED = 30

# Nomad before workload identity gave these to Envoy alone, and registered the gateway with its own token.
_ENVOY_ONLY = "_nomad_si"


class GatewayToken(Fact):
    """The token that registered a gateway, or the several that equally may have."""

    def __init__(self, tokens: Listing[Token], basis: str) -> None:
        self._tokens = tokens
        self._basis = basis

    @property
    def origin(self) -> Origin:
        return self.token.origin

    @fact
    def token(self) -> Token:
        """The newest of them."""
        return self._tokens.known[0]

    @fact
    def basis(self) -> str:
        """How it was found: `login` (Nomad's login names the gateway), `agent` (Nomad registered it with its
        agent's token), `rule` (it has write on exactly the gateway's name), `description` (which names the gateway),
        `prefix` (a wider rule lets it register the gateway) or `management` (only a management token could have)."""
        return self._basis

    @lookup
    def can(self, access: str, resource: str, name: str) -> bool:
        """Whether it has that right. Unknown when several tokens may be the one and they differ."""
        answers = set(self._tokens.map(lambda token: token.can(access, resource, name)))
        if len(answers) > 1:
            accessors = ", ".join(token.accessor[:8] for token in self._tokens.known[:5])
            raise Unknown(f"several Consul tokens may have registered the gateway, with different rights: {accessors}")
        return answers.pop()

    @lookup
    def can_on_any(self, access: str, resource: str, names: Listing[str]) -> bool:
        """Whether it has that right on at least one of these names."""
        return bool(names.where(lambda name: self.can(access, resource, name)))


def registering_token(gateway: Gateway) -> GatewayToken:
    name = gateway.name
    tokens = gateway.mesh.consul.acl.tokens
    logins = tokens.where(lambda token: token.requested_by == f"nomad_service_{name}")
    if logins.known:
        # Older logins belong to allocations that were replaced.
        running = max(1, len(gateway.service.registrations.known))
        return GatewayToken(Listing(logins.known[:running]), "login")
    if or_else(lambda: gateway.declared is not None and gateway.declared.uses_workload_identity, False):
        raise Unknown(f'no Consul token comes from Nomad\'s login for "{name}"')

    by_nomad = any(each.allocation_id for each in gateway.service.registrations.known)

    def is_plausible(token: Token) -> bool:
        # A task that runs `consul connect envoy -register` does so with the token of its own login.
        by_own_task = not by_nomad and (token.requested_by or "").startswith("nomad_task_")
        return by_own_task or not (token.description.startswith(_ENVOY_ONLY) or token.requested_by)

    plausible = tokens.where(is_plausible)
    mention = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])")

    def mentions(token: Token) -> bool:
        return any(mention.search(text) for text in (token.description, *token.grants))

    by_promise = Listing(sorted(plausible.known, key=lambda token: not mentions(token)), plausible.gap)
    weighed = by_promise.capped(MAX_TOKENS_WEIGHED, "Consul has too many tokens to tell which registered the gateway")
    able = weighed.where(lambda token: token.can("write", "service", name))
    bases: dict[str, Callable[[Token], bool]] = {
        "agent": lambda token: by_nomad and not token.is_management and token.can("write", "service", "nomad-client"),
        "rule": lambda token: not token.is_management and token.names_service(name),
        "description": mentions,
        "prefix": lambda token: not token.is_management,
        "management": lambda token: True,
    }
    for basis, fits in bases.items():
        if found := able.where(fits):
            return GatewayToken(Listing(found.known), basis)
    raise Unknown(f'no Consul token has service:write on "{name}", so which one registered it is not known')
