"""The Consul resources that say who may call whom, and where a call goes."""

from meshbot.sources.resources import Kind

INTENTIONS = Kind(
    "consul.intentions", "/v1/connect/intentions", list, "intentions:read", filtered_by_acls=True, bulk=True
)
INTENTION_CHECK = Kind(
    "consul.intention-check",
    "/v1/connect/intentions/check",
    dict,
    "service:read",
    query={"source": "{0}", "destination": "{1}"},
)
SUBSET = Kind(
    "consul.subset",
    "/v1/health/connect/{0}",
    list,
    "service:read and node:read",
    query={"filter": "{1}"},
    filtered_by_acls=True,
)
