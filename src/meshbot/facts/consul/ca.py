"""The certificate authority of the mesh."""

from __future__ import annotations

import ssl
from datetime import UTC, datetime

from meshbot.facts.core.doc import Doc, OfMesh
from meshbot.facts.core.store import origin_of
from meshbot.facts.core.values import Origin, Unknown, fact
from meshbot.sources.kinds.control_plane import CA_ROOTS
from meshbot.sources.reasons import Code


class CertificateAuthority(OfMesh):
    """The CA that signs the proxies' certificates."""

    @property
    def origin(self) -> Origin:
        return origin_of(CA_ROOTS())

    @fact
    def turned_off(self) -> bool:
        """Whether the servers answer that Connect is not enabled."""
        if self.mesh.store.reading(CA_ROOTS()).code is Code.CONNECT_DISABLED:
            return True
        self.mesh.store.doc(CA_ROOTS()).required()
        return False

    @fact
    def root_name(self) -> str | None:
        """The active root's name, which tells its provider."""
        return self._root.text("Name")

    @fact
    def root_expires(self) -> datetime:
        """When the active root expires."""
        if expires := self._root.time("NotAfter"):
            return expires
        return _expiry_of(self._root.required_text("RootCert"))

    @fact
    def intermediate_expires(self) -> datetime | None:
        """When the newest intermediate expires. A cross-signed copy of the root itself is none."""
        certificates = list(self._root.strings("IntermediateCerts"))
        root = self._root.required_text("RootCert") if certificates else None
        if root is None or _decoded(certificates[-1])["subject"] == _decoded(root)["subject"]:
            return None
        return _expiry_of(certificates[-1])

    @property
    def _root(self) -> Doc:
        roots = self.mesh.store.doc(CA_ROOTS()).required().each("Roots")
        if root := roots.where(lambda each: each.flag("Active")).first:
            return root
        raise Unknown("Consul's CA has no active root: it is not initialised")


def _decoded(pem: str) -> dict[str, object]:
    """The standard library decodes a certificate only as part of a trust store, which suits a CA's."""
    store = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        store.load_verify_locations(cadata=pem)
        return dict(store.get_ca_certs()[0])
    except (ssl.SSLError, ValueError, TypeError, IndexError) as error:
        raise Unknown("Consul's CA has a certificate that meshbot cannot read") from error


def _expiry_of(pem: str) -> datetime:
    return datetime.fromtimestamp(ssl.cert_time_to_seconds(str(_decoded(pem)["notAfter"])), UTC)
