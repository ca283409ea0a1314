"""The shop's jobs as they are when all is well, and ways to change them."""

from tests.lab.harness import jobs
from tests.lab.harness.configs import INSIDE
from tests.lab.harness.jobs import APP_PORT, SECOND, group_of, service_of

UPSTREAMS = {
    "web": {"checkout": 9001, "catalog": 9002},
    "checkout": {"payments": 9001},
    "payments": {"ledger": 9001},
    "ledger": {},
    "catalog": {},
}
DATABASE_PASSWORD = "quince-lantern-7341"
BACK_OFF = {"Unlimited": True, "Delay": 5 * SECOND, "DelayFunction": "exponential", "MaxDelay": 3600 * SECOND}


def app_of(job):
    return group_of(job)["Tasks"][0]


def env_of(job):
    return app_of(job)["Env"]


def check_of(job):
    return service_of(job)["Checks"][0]


def proxy_of(job):
    return service_of(job)["Connect"]["SidecarService"]["Proxy"]


def update_of(job):
    return group_of(job)["Update"]


def rolling(job, **update):
    """Replace one instance at a time, and go on when its checks pass."""
    update_of(job).update({"MaxParallel": 1, "HealthCheck": "checks", "MinHealthyTime": SECOND} | update)
    return job


def on_disk(job, kind):
    job["Constraints"] = [{"LTarget": "${meta.disk}", "Operand": "=", "RTarget": kind}]
    return job


def build(names, settings, world):
    """Each job by its plain name. `names` gives the real ones, and `world` is the folder that tasks/shop.py reads."""
    built = {"edge": jobs.ingress(names["edge"], [names["web"]])}
    for stem, upstreams in UPSTREAMS.items():
        built[stem] = jobs.app(
            names[stem],
            upstreams={names[upstream]: port for upstream, port in upstreams.items()},
            metrics="prometheus" if settings == "users-metrics" else None,
            count=2 if stem == "payments" else 1,
        )
    built |= {stem: jobs.plain_app(names[stem]) for stem in ("mailer", "reports")}
    service_of(built["reports"])["Provider"] = "nomad"
    for stem, job in built.items():
        job.update(Namespace=names["shop"], NodePool=names["shop"])
        on_disk(job, "ssd" if stem == "ledger" else "standard")
        if stem != "edge":
            _run_the_shop(job, stem, world)
        if settings != "quick":
            _with_users_settings(job)
    # Only payments is set up to roll out without dropping requests.
    group_of(built["payments"]).update(
        ShutdownDelay=3 * SECOND, Spreads=[{"Attribute": "${node.unique.id}", "Weight": 100}]
    )
    return built


def _run_the_shop(job, stem, world):
    paths = {f"/{upstream}" if stem == "web" else "/api": port for upstream, port in UPSTREAMS.get(stem, {}).items()}
    _use_script(app_of(job), "shop.py")
    app_of(job)["Env"] = {
        "RELEASE": "2.3",
        "PORT": str(APP_PORT) if stem in UPSTREAMS else "${NOMAD_PORT_http}",
        "DATABASE_URL": f"postgres://{stem}:{DATABASE_PASSWORD}@db.example:5432/{stem}",
        "CALLS": ",".join(f"{path}={port}" for path, port in paths.items()),
        "WORLD": str(world),
    }
    check_of(job).update(Name="health", Path="/health", Interval=SECOND)


def _with_users_settings(job):
    group_of(job)["ReschedulePolicy"] = dict(BACK_OFF)
    update_of(job)["HealthCheck"] = "checks"
    if connect := service_of(job).get("Connect"):
        _use_script(connect["SidecarTask"], "quiet_proxy.py")


def _use_script(task, script):
    task["Config"]["args"] = ["-BS", f"{INSIDE}/tasks/{script}"]
