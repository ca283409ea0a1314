"""The access methods by which meshbot may read one cluster's Envoy proxies. All are closed until configured."""

from ipaddress import ip_network
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from meshbot.config.agents import normal_address
from meshbot.yamlfile import StrictModel


class EnvoyConfig(StrictModel):
    metrics_ranges: tuple[str, ...] = Field(
        default=(), description="Address ranges (CIDR) in which a job's metrics or stats listener may be dialled."
    )
    admin: dict[str, str] = Field(
        default_factory=dict, description="By service: the address of its proxy's admin API, as http://host:port."
    )
    exec: bool = Field(default=False, description="Whether to run fixed read-only commands in proxy tasks.")
    sample_seconds: float = Field(
        default=1, gt=0, le=30, description="Seconds between the two readings that show whether a counter is rising."
    )

    @field_validator("metrics_ranges")
    @classmethod
    def _check_ranges(cls, ranges: tuple[str, ...]) -> tuple[str, ...]:
        try:
            return tuple(str(ip_network(each.strip(), strict=False)) for each in ranges)
        except ValueError:
            raise ValueError("write each range as an address or a CIDR block, such as 10.0.0.0/16") from None

    @field_validator("admin")
    @classmethod
    def _check_addresses(cls, admin: dict[str, str]) -> dict[str, str]:
        addresses = {service: normal_address(address) for service, address in admin.items()}
        for service, address in addresses.items():
            url = urlsplit(address)
            if url.scheme == "unix" or "@" in url.netloc or url.path or url.query or url.fragment:
                raise ValueError(f'write the address for "{service}" as http://host:port, with no user and no path')
        return addresses
