"""The demo mesh: the faults that can stand side by side, among healthy services."""

import re
import sys
import tempfile
from functools import partial
from itertools import pairwise
from pathlib import Path

from tests.lab.harness import install, jobs
from tests.lab.harness.configs import INSIDE
from tests.lab.harness.errors import LabError
from tests.lab.harness.lab import MESHBOT
from tests.lab.harness.scenario import Scenario, expect
from tests.lab.harness.waiting import wait_for

CHECKOUT = Path(__file__).parents[3]
RECORDING = CHECKOUT / "src/meshbot/demo.json"
SCENARIO_NAME = re.compile(r"[a-z]-x[0-9a-f]{6}\b")


def shop_app(name, calls=None, **options):
    job = jobs.app(name, upstreams={calls: 9001} if calls else None, **options)
    task = jobs.group_of(job)["Tasks"][0]
    task["Config"]["args"] = ["-BS", f"{INSIDE}/tasks/shop.py"]
    task["Env"] = {
        "RELEASE": "2.3",
        "PORT": str(jobs.APP_PORT),
        "DATABASE_URL": f"postgres://db.example/{name}",
        "CALLS": "/api=9001" if calls else "",
        "WORLD": f"{INSIDE}/world",
    }
    jobs.service_of(job)["Checks"][0].update(Name="health", Path="/health")
    return job


def fail_a_deploy(mesh):
    """shop-ingress -> storefront -> checkout -> payments, whose new version lacks a variable. Gives a request."""
    path = ["shop-ingress", "storefront", "checkout", "payments"]
    mesh.speaks_http(*path[1:])
    for source, destination in pairwise(path):
        mesh.intention(source, destination)
    payments = shop_app("payments", count=3)
    jobs.group_of(payments)["Update"].update(HealthCheck="checks", MinHealthyTime=2 * jobs.SECOND)
    gateway, *_ = mesh.deploy(
        jobs.ingress("shop-ingress", ["storefront"]),
        shop_app("storefront", "checkout"),
        shop_app("checkout", "payments"),
        payments,
    )
    request = partial(mesh.via_ingress, gateway, "storefront", "/api")
    expect(request, 200)
    wait_for(lambda: mesh.lab.nomad.get("/v1/job/payments")["Stable"], "payments to become stable")
    del jobs.group_of(payments)["Tasks"][0]["Env"]["DATABASE_URL"]
    mesh.submit(payments)
    wait_for(lambda: [each["ClientStatus"] for each in mesh.allocs(payments)] == ["failed"] * 3, "payments to fail")
    wait_for(lambda: mesh.lab.nomad.get("/v1/job/payments/deployment")["Status"] == "failed", "its deployment to fail")
    return request


def deploy(lab):
    mesh = Scenario(lab)
    to_the_shop = fail_a_deploy(mesh)
    mesh.speaks_http("flask", "web", "catalog", "orders", "search")
    mesh.config_entry(
        {"Kind": "service-defaults", "Name": "reports", "Protocol": "tcp", "MeshGateway": {"Mode": "none"}}
    )
    for source, destination in [
        ("flask-ingress", "flask"),
        ("web", "catalog"),
        ("web", "orders"),
        ("web", "search"),
        ("edge-router", "catalog"),
    ]:
        mesh.intention(source, destination)
    lab.nomad.put("/v1/namespace/edge", {"Name": "edge"})

    # Never placed here. It runs as the proxy's UID.
    mesh.submit(jobs.transparent_docker_app("edge-router", namespace="edge"))
    # Its sidecar's check dials a host port that this network does not forward.
    inventory = jobs.app("inventory", mode="cni/routed", check=False)
    mesh.submit(inventory)
    gateway, web, *_ = mesh.deploy(
        jobs.ingress("flask-ingress", ["flask"]),
        jobs.app("web", upstreams={"catalog": 9001, "orders": 9002, "search": 9003}, metrics="prometheus"),
        jobs.app("catalog", service_port=jobs.APP_PORT, local_service_port=None),
        jobs.app("orders", static=7000, to=7000, local_service_port=None),
        jobs.app("search", to=None, local_service_port=None),
        # Nobody has registered the service that it links.
        jobs.terminating("egress-gateway", ["billing-db"]),
        jobs.app("flask", local_service_port=None),
    )
    stranded = mesh.settled(inventory, healthy=False)
    wait_for(lambda: "refused" in str(mesh.checks(stranded)), "the check on inventory's sidecar to fail")
    for port in (9001, 9002, 9003):
        expect(lambda port=port: mesh.via_upstream(web, port), 200)
    expect(lambda: mesh.via_ingress(gateway, "flask"), 503, "connection failure")
    for _ in range(10):
        expect(to_the_shop, 503)


def record(lab):
    deploy(lab)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "demo.json")
        done = lab.run(MESHBOT, "snapshot", file)
        if done.returncode:
            raise LabError(f"meshbot snapshot exited {done.returncode}:\n{done.stderr}")
        text = file.read_text()
    _refuse_unfit(lab, text)
    RECORDING.write_text(text)


def _refuse_unfit(lab, text):
    tokens = [
        lab.consul.get(f"/v1/acl/token/{token['AccessorID']}")["SecretID"] for token in lab.consul.get("/v1/acl/tokens")
    ]
    secrets = {*tokens, lab.state["nomad_admin_token"], lab.state["nomad_reader_token"], "PRIVATE KEY"} - {"anonymous"}
    if any(secret in text for secret in secrets):
        raise LabError("The snapshot holds a secret, so it was not kept.")
    for path in (CHECKOUT, install.CACHE, lab.folder, sys.base_prefix):
        if f"{path}/" in text:
            raise LabError(f"The snapshot holds the path {path}, so it was not kept.")
    if SCENARIO_NAME.search(text):
        raise LabError("The snapshot holds a test's services. Run `python -m tests.lab down`, then record again.")
