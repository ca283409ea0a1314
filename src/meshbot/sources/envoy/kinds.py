"""The Envoy resources that meshbot reads, and the only admin paths that it may ask for."""

from collections.abc import Iterable
from ipaddress import ip_address, ip_network
from urllib.parse import quote

from meshbot.sources.envoy.stats import FILTER
from meshbot.sources.resources import Kind

# The access methods that the configuration opens. As a resource, a snapshot keeps it.
ACCESS = Kind("envoy.routes", "the settings for Envoy access", dict)
# By service and page.
ADMIN = Kind("envoy.admin", "the {1} of {0}'s Envoy", dict)
# By IP address, port, path and page.
METRICS = Kind("envoy.metrics", "the {3} at {0}:{1}", dict)
# By allocation, task, admin port and page.
EXEC = Kind("envoy.exec", "the {3} of task {1} in {0}", dict)

# The same as "stats", but read after a pause.
LATER_STATS = "later-stats"
SOCKETS = "sockets"

STATS_QUERY = f"?filter={quote(FILTER, safe='')}"
ADMIN_PATHS = {
    "proxy": "/server_info",
    "stats": f"/stats{STATS_QUERY}",
    LATER_STATS: f"/stats{STATS_QUERY}",
    "clusters": "/clusters?format=json",
    "config": "/config_dump",
    "certs": "/certs",
}
# The proxy settings that open a listener, and the path that each serves.
LISTENER_PATHS = {"envoy_stats_bind_addr": "/stats", "envoy_prometheus_bind_addr": "/metrics"}


def in_ranges(host: str, ranges: Iterable[str]) -> bool:
    """False for a name: only an IP address can be held to a range."""
    try:
        return any(ip_address(host) in ip_network(each) for each in ranges)
    except ValueError:
        return False
