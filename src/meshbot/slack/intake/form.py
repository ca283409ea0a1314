"""The form that a bare `/mesh why` opens."""

from collections.abc import Sequence

from meshbot.slack.intake.grammar import bare_name, cleaned
from meshbot.slack.intake.messages import Payload
from meshbot.slack.intake.requests import Command
from meshbot.slack.replies.blocks import MAX_LABEL, Block, Body, plain

FORM = "why"
MAX_INPUT = 3000
MAX_OPTIONS = 100
_VALUE = "value"


class FormError(Exception):
    """What is wrong, to be shown beside a field."""

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(problem)
        self.errors = {field: problem}


def draw_form(command: Command, clusters: Sequence[str]) -> Body:
    """The command travels in the form's metadata, so that the answer can go to its response_url."""
    ask = command.ask
    error = {"type": "plain_text_input", "multiline": True, "max_length": MAX_INPUT}
    service = {"type": "plain_text_input", **({"initial_value": ask.service} if ask.service else {})}
    fields = [
        _field("error", "Error", error, "Or an alert, or a question. For a long log, send meshbot a snippet instead."),
        _field("service", "Service", service, "Leave it empty to search the mesh.") | {"optional": True},
    ]
    if len(clusters) > 1:
        names = list(dict.fromkeys([ask.cluster if ask.cluster in clusters else clusters[0], *clusters]))
        options = [{"text": plain(str(name), MAX_LABEL), "value": name} for name in names[:MAX_OPTIONS]]
        menu = {"type": "static_select", "options": options, "initial_option": options[0]}
        fields.append(_field("cluster", "Cluster", menu, "The clusters that you can ask about in this channel."))
    return {
        "type": "modal",
        "callback_id": FORM,
        "title": plain("Diagnose an error"),
        "submit": plain("Diagnose"),
        "private_metadata": command.model_dump_json(),
        "blocks": fields,
    }


def read_form(view: Payload) -> Command:
    command = Command.model_validate_json(view["private_metadata"])
    values = {field: entry[_VALUE] for field, entry in view["state"]["values"].items()}
    text, had_secret = cleaned(values["error"].get("value") or "")
    if not text:
        raise FormError("error", "Paste the error here.")
    typed, _ = cleaned(values["service"].get("value") or "")
    if typed and not bare_name(typed):
        raise FormError("service", "Enter one service name, or leave it empty.")
    cluster = (values.get("cluster", {}).get("selected_option") or {}).get("value", command.ask.cluster)
    ask = command.ask.but(text=text, service=bare_name(typed), cluster=cluster)
    return Command(origin=command.origin, ask=ask, had_secret=had_secret)


def _field(name: str, label: str, element: Block, hint: str) -> Block:
    element = {**element, "action_id": _VALUE}
    return {"type": "input", "block_id": name, "label": plain(label), "hint": plain(hint), "element": element}
