"""Shows that a fix leaves the rest of a Consul token as it was."""


def well_furnished(consul, name, rules, *, local=False):
    """A token with something in every field that Consul 1.8 has. Only `rules` bears on a scenario."""
    consul.put("/v1/acl/policy", {"Name": name, "Rules": rules})
    consul.put("/v1/acl/policy", {"Name": f"{name}-keys", "Rules": 'key "other" { policy = "read" }'})
    consul.put("/v1/acl/role", {"Name": name, "Policies": [{"Name": f"{name}-keys"}]})
    token = {
        "Description": name,
        "Policies": [{"Name": name}, {"Name": f"{name}-keys"}],
        "Roles": [{"Name": name}],
        # In this datacenter an identity lets the token read every service. Only a global token's can name another.
        "ServiceIdentities": [{"ServiceName": "other", "Datacenters": [] if local else ["north"]}],
        "NodeIdentities": [{"NodeName": "other", "Datacenter": "north"}],
        "Local": local,
        "ExpirationTTL": "1h",
    }
    return read(consul, consul.put("/v1/acl/token", token))


def read(consul, token):
    """Without the fields that every write changes."""
    now = consul.get(f"/v1/acl/token/{token['AccessorID']}")
    return {key: value for key, value in now.items() if key not in ("Hash", "ModifyIndex")}


def assert_gained_one_policy(consul, before):
    after = read(consul, before)
    kept = [link for link in after["Policies"] if link in before["Policies"]]
    assert len(after["Policies"]) == len(kept) + 1
    assert after | {"Policies": kept} == before
