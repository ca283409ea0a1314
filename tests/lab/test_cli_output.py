"""What the real CLI prints is matched, and names its subject."""

from meshbot.diagnosis.commands.intake import take_in
from meshbot.diagnosis.commands.question import Question
from tests.history.test_gist import PLAYBOOKS
from tests.lab.harness import jobs
from tests.lab.harness.waiting import wait_for


def read(lab, *command):
    done = lab.run("nomad", *command, admin=True)
    assert done.returncode == 0, done.stderr
    return take_in(Question(done.stdout + done.stderr), PLAYBOOKS)


def symptoms(intake):
    return [match.symptom.id for match in intake.understood.matching.matches]


def test_the_screens_of_a_healthy_and_an_unplaced_job(lab, scenario):
    well, unplaced = (jobs.plain_app(scenario.name(stem)) for stem in ("well", "unplaced"))
    jobs.group_of(unplaced)["Constraints"] = [{"LTarget": "${meta.rack}", "Operand": "=", "RTarget": "nowhere"}]
    scenario.submit(unplaced)
    (alloc,) = scenario.deploy(well)

    for screen in (read(lab, "job", "status", well["ID"]), read(lab, "alloc", "status", alloc["ID"])):
        assert (symptoms(screen), screen.mentions.words, screen.mentions.troubled) == ([], (), False)
        assert (screen.mentions.labelled[0], screen.understood.clues.jobs) == (well["ID"], (well["ID"],))
    assert [job.data["ID"] for job in read(lab, "job", "inspect", well["ID"]).files.jobs] == [well["ID"]]

    node = read(lab, "node", "status", alloc["NodeID"])
    assert (node.mentions.labelled, node.understood.clues.nodes) == ((alloc["NodeName"],), (alloc["NodeName"],))
    assert (symptoms(node), node.mentions.words, node.mentions.ids) == ([], (), ())

    assert symptoms(read(lab, "job", "status", unplaced["ID"])) == ["placement-failed"]


def test_the_screens_of_a_crashing_job(lab, scenario):
    job = jobs.plain_app(scenario.name("crashing"))
    group = jobs.group_of(job)
    group["Tasks"][0]["Config"] = {"command": "/bin/sh", "args": ["-c", "exit 3"]}
    group["Update"]["MinHealthyTime"] = 30 * jobs.SECOND
    scenario.submit(job)
    wait_for(
        lambda: (lab.nomad.get(f"/v1/job/{job['ID']}/deployment") or {}).get("Status") == "failed",
        "the deployment to fail",
    )

    (failed,) = scenario.allocs(job)
    status = read(lab, "job", "status", job["ID"])
    assert (symptoms(status), status.understood.clues.allocation_ids) == (["deployment-failed"], (failed["ID"][:8],))
    events = read(lab, "alloc", "status", failed["ID"])
    assert symptoms(events) == ["task-restarting", "deployment-failed"]
    assert events.understood.matching.matches[0].values["exit_code"] == "3"
