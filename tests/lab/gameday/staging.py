"""One function for each incident, under its name. Each breaks the shop and returns once a person could see that."""

import json
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

from tests.lab.gameday.shop_jobs import app_of, check_of, env_of, on_disk, proxy_of, rolling, update_of
from tests.lab.harness import network
from tests.lab.harness.errors import LabError
from tests.lab.harness.jobs import SECOND, group_of, service_of

# For its first seconds, a task that waits or does not listen looks like any other that is starting.
SLOW_START_SECONDS = 30


@dataclass
class Staged:
    """`job` is the one that must get well. `mend` is what a person does for a manual step of the fix."""

    job: str
    mend: Callable | None = None
    further_proof: Callable | None = None  # raises LabError, where a job that looks well does not show a cure
    printed: str = ""  # by `nomad job run`
    values: dict = field(default_factory=dict)


def stage(shop, incident):
    return globals()[incident.name.replace("-", "_")](shop)


# Steps that several incidents share


def _mended_by_release(shop, stem, **more):
    return Staged(stem, lambda: shop.submit(shop.release(stem, "2.5")), **more)


def _mended_by_nomad(shop, stem, *words):
    return Staged(stem, lambda: shop.nomad(*words))


def _wait_for_deployment(shop, stem, status, version=1):
    def found():
        return [each for each in shop.get(stem, "/deployments") if each["JobVersion"] == version]

    what = f"the deployment of {stem} to be {status}"
    return shop.wait(found, what, until=lambda found: found and found[0]["Status"] == status)[0]


def _wait_for_failures(shop, stem, count):
    shop.wait(lambda: len(shop.allocs(stem, "failed")) >= count, f"{count} allocations of {stem} to fail")


def _wait_until_gone(shop, stem):
    shop.wait_until_stopped(stem)
    shop.wait_until_failing(stem)


def _wait_for_event(shop, stem, status, text):
    def events():
        tasks = [task for alloc in shop.allocs(stem, status) for task in (alloc["TaskStates"] or {}).values()]
        return [event["DisplayMessage"] for task in tasks for event in task["Events"] or []]

    shop.wait(events, f"{stem} to report {text!r}", until=lambda events: any(text in event for event in events))


def _wait_for_new_instances(shop, job, stem):
    def started():
        return [each for each in shop.allocs(stem) if each["Job"]["Version"] and shop.checks(each)]

    shop.wait(lambda: len(started()) == group_of(job)["Count"], f"the new version of {stem} to run")


def _deploy_and_fail(shop, stem, job):
    """For a version that starts, and then does not serve."""
    shop.submit(job)
    _wait_for_new_instances(shop, job, stem)
    if update_of(job)["HealthCheck"] == "task_states":
        _wait_for_deployment(shop, stem, "successful")
    shop.wait_until_failing(stem)
    return _mended_by_release(shop, stem)


def _job_run(shop, job, seconds):
    """What `nomad job run` prints until it ends, or until the person gives up on it."""
    command = ("timeout", seconds, "nomad", "job", "run", "-json", "-")
    done = shop.lab.run(*command, env={"NOMAD_NAMESPACE": shop.namespace}, admin=True, stdin=json.dumps({"Job": job}))
    return done.stdout + done.stderr


def _delete_intention(shop, caller, called):
    call = (shop.names[caller], shop.names[called])
    done = shop.lab.run("consul", "intention", "delete", *call, admin=True)
    assert done.returncode == 0, done.stderr
    shop.wait_until_failing(called)
    return Staged(called, lambda: shop.scenario.intention(*call))


def _hold_a_canary(shop, stem):
    shop.submit(rolling(shop.release(stem), Canary=1))
    shop.wait(lambda: _healthy_in_deployment(shop, stem), f"the canary of {stem} to be healthy")


def _healthy_in_deployment(shop, stem):
    deployment = shop.deployment(stem)
    return deployment["JobVersion"] and deployment["TaskGroups"][shop.names[stem]]["HealthyAllocs"]


def _restarts(shop, stem):
    return sum(alloc["TaskStates"]["app"]["Restarts"] for alloc in shop.allocs(stem))


def _outlast_a_slow_start(shop, stem):
    created = shop.allocs(stem)[0]["CreateTime"] / SECOND
    time.sleep(max(0, created + SLOW_START_SECONDS - time.time()))


def _too_big(shop, stem):
    job = shop.release(stem)
    app_of(job)["Resources"]["MemoryMB"] = 1_024_000
    return job


def _troubled(shop, stem, trouble):
    end = shop.trouble(shop.names[stem], trouble)
    shop.wait_until_failing(stem)
    return Staged(stem, end)


def _check_statuses(shop, stem):
    return {status for alloc in shop.allocs(stem) for status in shop.checks(alloc)}


def _wait_for_failing_check(shop, stem):
    shop.wait(lambda: _check_statuses(shop, stem) - {"passing"}, f"the check of {stem} to fail")


# Healthy meshes


def healthy_complaint(shop):
    shop.wait_until_well("checkout")
    return Staged("checkout")


def healthy_after_deploy(shop):
    shop.submit(rolling(shop.release("payments")))
    shop.wait_until_well("payments")
    return Staged("payments")


def healthy_idle_job(shop):
    shop.nomad("job", "stop", "-detach", shop.names["reports"])
    shop.wait(lambda: shop.get("reports")["Status"] == "dead", "reports to stop")
    return Staged("checkout")


def healthy_after_restart(shop):
    shop.nomad("alloc", "restart", shop.allocs("catalog")[0]["ID"])
    shop.wait(lambda: _restarts(shop, "catalog"), "catalog to restart")
    shop.wait_until_well("catalog")
    return Staged("catalog")


# Deployments


def deploy_drops_variable(shop):
    shop.submit(shop.release("payments", DATABASE_URL=None))
    _wait_for_failures(shop, "payments", 2)
    shop.wait_until_failing("payments")
    return _mended_by_release(shop, "payments")


def deploy_crashes_deep(shop):
    shop.submit(shop.release("ledger", DATABASE_DRIVER="psycopg"))
    _wait_for_failures(shop, "ledger", 2)
    shop.wait_until_failing("ledger")
    return _mended_by_release(shop, "ledger")


def deploy_stuck_half_way(shop):
    shop.submit(rolling(shop.release("payments", DATABASE_DRIVER="psycopg"), ProgressDeadline=0))
    _wait_for_deployment(shop, "payments", "failed")
    return _mended_by_release(shop, "payments")


def deploy_rolled_back(shop):
    shop.submit(rolling(shop.release("checkout", DATABASE_URL=None), AutoRevert=True, ProgressDeadline=0))
    _wait_for_deployment(shop, "checkout", "failed")
    _wait_for_deployment(shop, "checkout", "successful", version=2)
    shop.wait_until_well("checkout")

    def new_release_runs():
        if env_of(shop.get("checkout"))["RELEASE"] == "2.3":
            raise LabError("checkout still runs the old release")

    return _mended_by_release(shop, "checkout", further_proof=new_release_runs)


def canary_not_promoted(shop):
    _hold_a_canary(shop, "catalog")
    return _mended_by_nomad(shop, "catalog", "job", "promote", "-detach", shop.names["catalog"])


def deploy_left_paused(shop):
    shop.submit(rolling(shop.release("payments")))
    deployment = _wait_for_deployment(shop, "payments", "running")["ID"]
    shop.nomad("deployment", "pause", deployment)
    shop.wait(lambda: _healthy_in_deployment(shop, "payments"), "the first new instance to be healthy")
    return _mended_by_nomad(shop, "payments", "deployment", "resume", "-detach", deployment)


def slow_start_misses_deadline(shop):
    slow = partial(shop.release, "catalog", WARM_UP_SECONDS="7")
    printed = _job_run(shop, rolling(slow(), HealthyDeadline=5 * SECOND, ProgressDeadline=6 * SECOND), shop.patience)
    _wait_for_deployment(shop, "catalog", "failed")
    shop.wait(lambda: _check_statuses(shop, "catalog") == {"passing"}, "catalog to finish starting")
    return Staged("catalog", lambda: shop.submit(rolling(slow())), printed=printed)


def deploy_drops_requests(shop):
    def failures_while_rolling_out(job):
        before = shop.traffic.failures
        shop.submit(job)
        shop.wait_until_well("payments")
        return shop.traffic.failures - before

    def rolls_out_cleanly():
        job = shop.get("payments")
        env_of(job)["RELEASE"] = "2.6"
        if failed := failures_while_rolling_out(job):
            raise LabError(f"{failed} requests failed in the next rollout")

    # Nomad stops an allocation with the delay of the version that it runs, so the delay goes first, in place.
    job = shop.job("payments")
    del group_of(job)["ShutdownDelay"]
    failures_while_rolling_out(job)

    def drops_requests(patch):
        job = shop.release("payments")
        del group_of(job)["ShutdownDelay"]
        env_of(job)["RELEASE"] += f".{patch}"
        return failures_while_rolling_out(rolling(job))

    # The gap is short, and four requests a second can all miss it.
    if not any(map(drops_requests, range(6))):
        raise LabError("No request failed while payments rolled out.")
    return Staged("payments", lambda: shop.submit(rolling(shop.release("payments"))), rolls_out_cleanly)


def service_renamed(shop):
    job = shop.release("ledger")
    service_of(job)["Name"] += "-api"
    return _deploy_and_fail(shop, "ledger", job)


# No instance runs


def job_stopped(shop):
    shop.nomad("job", "stop", "-detach", shop.names["ledger"])
    _wait_until_gone(shop, "ledger")
    return Staged("ledger", lambda: shop.submit(shop.job("ledger")))


def scaled_to_zero(shop):
    name = shop.names["payments"]
    order = {"Count": 0, "Target": {"Group": name}, "Message": "scaling down because factor is 0.000000"}
    shop.lab.nomad.post(f"/v1/job/{name}/scale", order, namespace=shop.namespace)
    _wait_until_gone(shop, "payments")
    return _mended_by_nomad(shop, "payments", "job", "scale", "-detach", name, "2")


def no_room(shop):
    printed = _job_run(shop, _too_big(shop, "checkout"), shop.patience / 15)
    assert "exhausted" in printed, printed
    return _mended_by_release(shop, "checkout", printed=printed)


def constraint_unmet(shop):
    job_stopped(shop)
    shop.submit(on_disk(shop.release("ledger"), "nvme"))
    shop.wait(lambda: "blocked" in [each["Status"] for each in shop.get("ledger", "/evaluations")], "ledger to wait")
    return _mended_by_release(shop, "ledger")


def node_drained(shop):
    node = shop.nodes["storage"].node_id
    undrain = partial(shop.nomad, "node", "drain", "-disable", "-yes", node)
    shop.undo.callback(undrain)
    shop.nomad("node", "drain", "-enable", "-yes", "-detach", "-m", "kernel upgrade", node)
    _wait_until_gone(shop, "ledger")
    shop.wait(lambda: not shop.lab.nomad.get(f"/v1/node/{node}")["DrainStrategy"], "the drain to end")
    return Staged("ledger", undrain)


def node_lost(shop):
    node = shop.nodes["storage"]

    def wait_until(status):
        # A lab without users' settings gives a node 5 minutes.
        shop.wait(lambda: shop.lab.nomad.get(f"/v1/node/{node.node_id}")["Status"] == status, status, timeout=400)

    def bring_back():
        if not node.is_running:
            node.power_on()
            wait_until("ready")

    shop.undo.callback(bring_back)
    node.lose_power()
    wait_until("down")
    _wait_until_gone(shop, "ledger")
    return Staged("ledger", bring_back)


def reschedules_used_up(shop):
    job = shop.job("ledger")
    group_of(job)["ReschedulePolicy"].update(Unlimited=False, Attempts=1, Interval=3600 * SECOND)
    shop.submit(job)
    shop.wait_until_well("ledger")
    database_returns = shop.trouble(shop.names["ledger"], "database-lost")
    _wait_for_failures(shop, "ledger", 2)
    database_returns()
    shop.wait_until_failing("ledger")
    return _mended_by_nomad(shop, "ledger", "job", "eval", "-detach", "-force-reschedule", shop.names["ledger"])


# A task does not start, or does not stay up


def template_waits(shop):
    job, path = shop.release("payments"), f"nomad/jobs/{shop.names['payments']}"
    text = f'{{{{ with nomadVar "{path}" }}}}PROCESSOR_KEY={{{{ .processor_key }}}}{{{{ end }}}}'
    app_of(job)["Templates"] = [{"EmbeddedTmpl": text, "DestPath": "secrets/app.env", "Envvars": True}]
    shop.undo.callback(shop.nomad, "var", "purge", path)
    shop.submit(job)
    _wait_for_event(shop, "payments", "running", "Missing: ")
    shop.wait_until_failing("payments")
    _outlast_a_slow_start(shop, "payments")
    return _mended_by_nomad(shop, "payments", "var", "put", "-out=none", path, "processor_key=test")


def artifact_missing(shop):
    class Files(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    make = partial(HTTPServer, ("127.0.0.1", 0), partial(Files, directory=shop.world))
    server = shop.undo.enter_context(network.socket_inside(shop.lab.namespace, make))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    shop.undo.callback(server.shutdown)

    def deploy(number):
        job = shop.release("checkout", number)
        app_of(job)["Artifacts"] = [{"GetterSource": f"http://127.0.0.1:{server.server_port}/rules-2.4.json"}]
        shop.submit(job)

    def upload():
        (shop.world / "rules-2.4.json").write_text("{}")
        deploy("2.5")

    deploy("2.4")
    _wait_for_failures(shop, "checkout", 1)
    _wait_for_event(shop, "checkout", "failed", "404")
    shop.wait_until_failing("checkout")
    return Staged("checkout", upload)


def restarted_by_check(shop):
    def deploy(number, grace):
        job = rolling(shop.release("catalog", number, WARM_UP_SECONDS="6"))
        check_of(job)["CheckRestart"] = {"Limit": 2, "Grace": grace * SECOND}
        group_of(job)["RestartPolicy"]["Attempts"] = 30
        shop.submit(job)

    deploy("2.4", grace=1)
    shop.wait(lambda: _restarts(shop, "catalog") >= 2, "catalog to be restarted twice")
    shop.wait_until_failing("catalog")
    return Staged("catalog", lambda: deploy("2.5", grace=60))


def sidecar_crashes(shop):
    job = shop.release("payments")
    service_of(job)["Connect"]["SidecarTask"]["Config"]["args"] += ["--log-levl", "debug"]
    shop.submit(job)
    _wait_for_failures(shop, "payments", 2)
    shop.wait_until_failing("payments")
    return _mended_by_release(shop, "payments")


# A check fails


def check_path_moved(shop):
    job = shop.release("ledger")
    check_of(job)["Path"] = "/healthz"
    staged = _deploy_and_fail(shop, "ledger", job)
    _wait_for_a_round_of_checks(shop, "ledger")
    return staged


def app_on_another_port(shop):
    staged = _deploy_and_fail(shop, "payments", shop.release("payments", PORT="8000"))
    _wait_for_a_round_of_checks(shop, "payments")
    return staged


def _wait_for_a_round_of_checks(shop, stem):
    """A new instance fails every check at first. Once it and its sidecar listen, what still fails is the fault."""
    shop.wait(lambda: all("listening" in shop.lab.logs(each, "app") for each in shop.allocs(stem)), f"{stem} to listen")
    shop.wait(lambda: all("passing" in shop.checks(each) for each in shop.allocs(stem)), f"{stem}'s sidecars to listen")
    _outlast_a_slow_start(shop, stem)


def database_away(shop):
    staged = _troubled(shop, "ledger", "database-away")
    _wait_for_failing_check(shop, "ledger")
    return staged


def check_too_slow(shop):
    return _troubled(shop, "catalog", "health-slow")


# Running, but failing


def app_answers_500(shop):
    return _troubled(shop, "ledger", "column-dropped")


def app_hangs(shop):
    return _troubled(shop, "ledger", "lock-held")


def one_bad_instance(shop):
    alloc = shop.allocs("payments")[0]["ID"]
    shop.trouble(alloc, "pool-used-up")
    return _failing_at_times(shop, alloc, lambda: shop.nomad("alloc", "stop", "-detach", alloc))


def _failing_at_times(shop, alloc, mend):
    def no_request_fails():
        if failed := sum(shop.request("/checkout").status != 200 for _ in range(30)):
            raise LabError(f"{failed} of 30 requests failed")

    shop.wait_until_failing("payments", always=False)
    return Staged("payments", mend, no_request_fails, values={"allocation": alloc[:8]})


def ghost_instance(shop):
    """The entries go on a node whose Consul agent has gone too, or that agent would remove them."""
    consul, name, alloc = shop.lab.consul, shop.names["payments"], shop.allocs("payments")[0]["ID"]
    node = {"Node": shop.scenario.name("retired")}
    rows = [*consul.get(f"/v1/health/service/{name}"), *consul.get(f"/v1/health/connect/{name}")]
    shop.nomad("alloc", "stop", "-detach", "-no-shutdown-delay", alloc)
    shop.wait_until_well("payments")
    remove = partial(consul.put, "/v1/catalog/deregister", node)
    shop.undo.callback(remove)
    for row in rows:
        if alloc in row["Service"]["ID"]:
            checks = [check | node | {"Definition": {}} for check in row["Checks"] if check["ServiceID"]]
            entry = {"Address": row["Node"]["Address"], "Service": row["Service"], "Checks": checks}
            consul.put("/v1/catalog/register", node | entry)
    return _failing_at_times(shop, alloc, remove)


# The mesh's own faults


def intention_deleted(shop):
    return _delete_intention(shop, "payments", "ledger")


def wrong_local_port(shop):
    job = shop.release("ledger")
    proxy_of(job)["LocalServicePort"] = 0
    staged = _deploy_and_fail(shop, "ledger", job)
    shop.wait_until_well("ledger", requests=False)
    shop.wait(lambda: " UF " in _access_log(shop, "ledger"), "a request to reach ledger's sidecar")
    return staged


def _access_log(shop, stem):
    return shop.scenario.proxy_log(shop.allocs(stem)[0], "stdout")


def upstream_misspelt(shop):
    job = shop.release("payments")
    proxy_of(job)["Upstreams"][0]["DestinationName"] = shop.names["legder"]
    staged = _deploy_and_fail(shop, "payments", job)
    shop.wait_until_well("payments", requests=False)
    shop.wait(lambda: "ERROR" in shop.lab.logs(shop.allocs("payments")[0], "app"), "a request to reach payments")
    return staged


# Outside the mesh


def worker_crashes(shop):
    shop.submit(shop.release("mailer", DATABASE_URL=None))
    _wait_for_failures(shop, "mailer", 1)
    return _mended_by_release(shop, "mailer")


def nomad_service_unwell(shop):
    end = shop.trouble(shop.names["reports"], "database-away")
    _wait_for_failing_check(shop, "reports")
    return Staged("reports", end)


# More than one fault


def two_branches_at_once(shop):
    _delete_intention(shop, "web", "catalog")
    return scaled_to_zero(shop)


def two_on_one_path(shop):
    _hold_a_canary(shop, "checkout")
    return job_stopped(shop)


def old_fault_elsewhere(shop):
    worker_crashes(shop)
    return _delete_intention(shop, "checkout", "payments")


def old_fault_on_another_branch(shop):
    shop.submit(_too_big(shop, "catalog"))
    shop.nomad("deployment", "fail", "-detach", _wait_for_deployment(shop, "catalog", "running")["ID"])
    return job_stopped(shop)
