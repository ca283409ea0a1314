"""Lists the interface of the meshbot that is imported. Each line stays true when something is added."""

import dataclasses
import enum
import inspect
import json
import sys
import typing
from contextlib import suppress

import click
from prometheus_client.parser import text_string_to_metric_families

import meshbot as public
from tests.released import internals
from tests.released.internals import REFUSED, FakeMesh
from tests.released.running import SNAPSHOT, STORED, TEAM, TEAM_ERROR, meshbot, report_of, slack_bot

_HOLD_THE_USERS_DATA = ("entry", "previous", "to")
_AGENT_VARIABLES = {
    **dict.fromkeys(("NOMAD_ADDR", "CONSUL_HTTP_ADDR"), "http://agent.invalid:1"),
    **dict.fromkeys(("NOMAD_SKIP_VERIFY", "CONSUL_HTTP_SSL"), "true"),
    "CONSUL_HTTP_SSL_VERIFY": "false",
    **dict.fromkeys(("NOMAD_REGION", "CONSUL_PARTITION", "CONSUL_HTTP_TOKEN_FILE"), "given"),
    **{
        f"{agent}_{name}": "given"
        for agent in ("NOMAD", "CONSUL")
        for name in ("CACERT", "CAPATH", "CLIENT_CERT", "CLIENT_KEY", "TLS_SERVER_NAME", "NAMESPACE")
    },
}
_SLACK_COMMANDS = (
    *("why no healthy upstream", "check web", "scan", "playbooks port", "history web", "help"),
    *(f"why {key}:web no healthy upstream" for key in ("service", "job", "alloc", "namespace", "cluster")),
)


def commands(command=internals.cli, path="meshbot", parent=None):
    context = click.Context(command, parent, **command.context_settings)
    yield path
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    for each in command.get_params(context):
        names = [f"argument {arguments.index(each) + 1}"] if each in arguments else each.opts + each.secondary_opts
        # Click keeps the help option of the first context that it sees, which may be another test's.
        names = command.get_help_option_names(context) if each.name == "help" else names
        traits = {
            "takes no value" if getattr(each, "is_flag", False) else "takes a value": True,
            "may be left out": not each.required,
            "may be repeated": each.multiple or each.nargs == -1,
            **{f"may be {choice}": True for choice in getattr(each.type, "choices", ())},
        }
        yield from (f"{path} {name} {trait}" for name in names for trait, holds in traits.items() if holds)
    for name in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from commands(command.get_command(context, name), f"{path} {name}", context)


def exit_codes_and_json(folder):
    """NOMAD_ADDR and CONSUL_HTTP_ADDR must name sockets on which nothing listens."""

    def run(case, *arguments, **options):
        result = meshbot(*arguments, **options)
        command = " ".join(arguments[: 1 + (arguments[0] == "playbooks")])
        yield f"{command} exits {result.exit_code} {case}"
        if result.stdout.startswith("{"):
            for text in result.stdout.splitlines() if command == "match" else [result.stdout]:
                yield from (f"{command} prints {key}" for key in _json_keys(json.loads(text)))

    (broken := folder / "broken.yaml").write_text("schema: 1\nfor_each: service\n")
    (empty := folder / "empty.nomad.hcl").write_text('job "empty" {}\n')
    job, recorded = STORED / "shop.nomad.hcl", ("--snapshot", SNAPSHOT, "--json")
    yield from run("on a match", "why", TEAM_ERROR, *recorded, env=TEAM)
    yield from run("on no match", "why", "--offline", "--json", "the quota of widgets is exceeded")
    yield from run("on a mere suggestion", "why", "--offline", "--json", "paused while ledger", env=TEAM)
    yield from run("on a fault", "check", "api", *recorded, env=TEAM)
    yield from run("on a fault", "scan", *recorded, env=TEAM)
    yield from run("on a fault", "lint", job, "--json", env=TEAM)
    yield from run("when clean", "lint", job, "-var", "mode=bridge")
    yield from run("with nothing to judge", "lint", empty)
    for arguments in (("check", "web"), ("scan",), ("doctor", "--json"), ("snapshot", folder / "none.json")):
        yield from run("with no cluster", *arguments)
    with FakeMesh() as mesh:
        for arguments in (("check", "web"), ("scan",), ("doctor",), ("snapshot", folder / "mesh.json")):
            yield from run("when healthy", *arguments, env=mesh.env)
    yield from (f"snapshot writes {key}" for key in json.loads((folder / "mesh.json").read_text()))
    texts = "".join(json.dumps({"text": text}) + "\n" for text in (TEAM_ERROR, "paused while ledger", None))
    yield from run("with a bad line", "match", "--jsonl", input=texts, env=TEAM)
    yield from run("with entries", "history", "--json")
    yield from run("with gaps", "history", "--gaps", "--json")
    yield from run("with no words", "playbooks", "list", "--json")
    yield from run("when valid", "playbooks", "validate", STORED / "team")
    yield from run("on a mistake", "playbooks", "validate", broken)
    yield from run("on a mistake", "playbooks", "test", broken)
    yield from run("on bad usage", "scan", "--no-such-flag")
    yield from run("on bad input", "why", "--file", folder / "missing.log")
    yield from run("with no token", "serve")


def _json_keys(value, path=""):
    if isinstance(value, list):
        for item in value:
            yield from _json_keys(item, f"{path}[{item['kind'] if path.endswith('.actions') else ''}]")
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}" + (f" = {inner}" if key == "schema" else "")
            if key not in _HOLD_THE_USERS_DATA:
                yield from _json_keys(inner, f"{path}.{key}")


def python_names():
    for name in public.__all__:
        value = getattr(public, name)
        yield name
        if name == "MeshbotError":
            yield f"{name} is an Exception: {issubclass(value, Exception)}"
            continue
        yield from _calls(name, value)
        if isinstance(value, type):
            yield from _members(name, value)
    yield from _members("load_settings()", type(public.load_settings({})), deep=False)
    matching = public.Meshbot().match("no healthy upstream")
    yield from _members("Meshbot.match()", type(matching), deep=False)
    first = matching.matches[0]
    yield f"Meshbot.match().matches[0] has symptom.id {first.symptom.id} and a {type(first.score).__name__} score"


def _members(path, owner, deep=True):
    """Types below the exported ones are named by the path to them."""
    if issubclass(owner, enum.Enum):
        yield from (f"{path} may be {each.name} = {each.value}" for each in owner)
    fields = typing.get_type_hints(owner) if dataclasses.is_dataclass(owner) else {}
    for name, hint in fields.items():
        yield f"{path}.{name}"
        for inner in (hint, *typing.get_args(hint)) if deep else ():
            is_ours = isinstance(inner, type) and inner.__module__.startswith("meshbot.")
            if is_ours and inner.__name__ not in public.__all__:
                yield from _members(f"{path}.{name}", inner)
    for name, member in inspect.getmembers(owner):
        if name in ("__aenter__", "__aexit__") or not name.startswith("_"):
            if inspect.isfunction(member):
                yield from _calls(f"{path}.{name}", member, skip=1)
            elif isinstance(member, property):
                yield f"{path}.{name}"


def _calls(path, function, skip=0):
    yield f"{path} is {'awaited' if inspect.iscoroutinefunction(function) else 'called'}"
    signature = inspect.signature(function)
    parameters = [each for each in signature.parameters.values() if each.kind is not each.VAR_POSITIONAL][skip:]
    for position, each in enumerate(parameters, 1):
        if each.kind is not each.POSITIONAL_ONLY:
            yield f"{path} takes {each.name}="
        if each.kind is not each.KEYWORD_ONLY:
            yield f"{path} takes {each.name} as argument {position}"
    for count in range(len(parameters) + 1):
        with suppress(TypeError):
            signature.bind(*range(skip + count))
            yield f"{path} needs no more than {count} arguments"


def settings():
    yield from _schema_keys("config", type(public.load_settings({}).config).model_json_schema())
    before = _agent_settings({})
    yield from (f"{value} is the default {key}" for key, value in before.items() if key.endswith("_env"))
    for name, given in _AGENT_VARIABLES.items():
        after = _agent_settings({name: given})
        yield from (f"{name}={given} sets {key} to {value}" for key, value in after.items() if value != before[key])


def _agent_settings(environ):
    cluster = public.load_settings(environ).cluster(None)
    return {f"{agent}.{key}": value for agent in ("nomad", "consul") for key, value in getattr(cluster, agent)}


def playbook_keys():
    for kind in ("symptom", "cause"):
        yield from _schema_keys(kind, json.loads(meshbot("playbooks", "schema", kind).stdout))
    yield from (f"filter {name}" for name in internals.FILTERS)
    yield from (f"test {name}" for name in internals.TESTS)


def _schema_keys(path, schema, models=None, inside=()):
    models = models or schema["$defs"]
    if (reference := schema.get("$ref")) and reference not in inside:
        yield from _schema_keys(path, models[reference.rpartition("/")[2]], models, (*inside, reference))
    for value in schema.get("enum", [schema["const"]] if "const" in schema else []):
        yield f"{path} may be {value}"
    for key, inner in schema.get("properties", {}).items():
        yield f"{path}.{key}"
        if key not in schema.get("required", ()):
            yield f"{path}.{key} may be left out"
        yield from _schema_keys(f"{path}.{key}", inner, models, inside)
    for inner in (*schema.get("anyOf", ()), *schema.get("oneOf", ()), schema.get("items")):
        yield from _schema_keys(path, inner, models, inside) if inner else ()
    if isinstance(inner := schema.get("additionalProperties"), dict):
        yield from _schema_keys(f"{path}.*", inner, models, inside)


def ids():
    yield from (f"{each['kind']} {each['id']}" for each in report_of("playbooks", "list")["playbooks"])
    for symptom, names in internals.paste_values(public.Meshbot()).items():
        yield from (f"symptom {symptom} gives paste.{name}" for name in names)
    modules = [module for name, module in sys.modules.items() if name.startswith("meshbot.")]
    values = [value for module in modules for value in vars(module).values()]
    yield from (f"resource {value.name}" for value in values if isinstance(value, internals.Kind))


async def serve(folder):
    lines = []
    for text in _SLACK_COMMANDS:
        ask = internals.parse_command(text)
        lines += [f"/mesh {text} is {ask.verb}", *(f"/mesh {text} sets {key}" for key in ask.options)]
    async with slack_bot(folder / "slack.db", http=True) as (bot, person):
        slack = person.slack
        answer = await person.ask(f"why {REFUSED}")
        lines += [f"action {button['action_id']}" for button in answer.buttons.values()]
        await person.press(answer, "Not it")
        await person.command("why")
        await person.shortcut(person.write(f"service:web {REFUSED}", "CELSEWHERE"))
        await person.say(REFUSED, internals.TRIAGE)
        await bot.idle()
        channels = {each.channel for each in slack.posted}
        lines += ["shortcut diagnose"] * ("CELSEWHERE" in channels)
        lines += ["MESHBOT_TRIAGE_CHANNELS is heard"] * (internals.TRIAGE in channels)
        lines += [f"form {view['callback_id']}" for view in slack.views]
        for path in ("/healthz", "/readyz", "/metrics"):
            lines.append(f"GET {path} gives {(await bot.get(path))[0]}")
        lines.append(f"POST /slack/events gives {(await slack.post_signed('events_api', {}, 'wrong'))[0]} if forged")
        for family in text_string_to_metric_families((await bot.get("/metrics"))[1]):
            if family.name.startswith("meshbot_") and not family.name.endswith("_created"):
                lines.append(f"metric {family.name} is a {family.type}")
                lines += [f"metric {family.name} has {label}" for each in family.samples for label in each.labels]
    return lines
