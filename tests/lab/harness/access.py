"""ACL set-up: workload identity as `nomad setup consul` makes it, and read-only tokens for meshbot."""

from tests.lab.harness.configs import NOMAD_PORT

AUTH_METHOD = "nomad-workloads"

NOMAD_AGENT_RULES = """
agent_prefix "" { policy = "read" }
node_prefix "" { policy = "write" }
service_prefix "" { policy = "write" }
operator = "write"
acl = "write"
"""
CONSUL_READER_RULES = """
agent_prefix "" { policy = "read" }
node_prefix "" { policy = "read" }
service_prefix "" { policy = "read" intentions = "read" }
operator = "read"
acl = "read"
"""
NOMAD_READER_RULES = """
namespace "*" {
  policy       = "read"
  capabilities = ["read-logs", "read-fs"]
}
node { policy = "read" }
agent { policy = "read" }
operator { policy = "read" }
"""


def consul_token(consul, name, rules):
    consul.put("/v1/acl/policy", {"Name": name, "Rules": rules})
    return consul.put("/v1/acl/token", {"Description": name, "Policies": [{"Name": name}]})


def nomad_token(nomad, name, rules):
    nomad.put(f"/v1/acl/policy/{name}", {"Name": name, "Rules": rules})
    return nomad.put("/v1/acl/token", {"Name": name, "Type": "client", "Policies": [name]})


def trust_workload_identities(consul):
    claims = ("nomad_namespace", "nomad_job_id", "nomad_task", "nomad_service")
    config = {
        "JWKSURL": f"http://127.0.0.1:{NOMAD_PORT}/.well-known/jwks.json",
        "JWTSupportedAlgs": ["RS256"],
        "BoundAudiences": ["consul.io"],
        "ClaimMappings": {claim: claim for claim in claims},
    }
    consul.put("/v1/acl/auth-method", {"Name": AUTH_METHOD, "Type": "jwt", "Config": config})
    rule = {"BindType": "service", "BindName": "${value.nomad_service}", "Selector": '"nomad_service" in value'}
    consul.put("/v1/acl/binding-rule", {"AuthMethod": AUTH_METHOD, **rule})
