from tools.docs import commands, facts
from tools.docs import playbooks as knowledge

PAGES = {
    "facts.md": facts.page,
    "symptoms.md": knowledge.symptoms_page,
    "causes.md": knowledge.causes_page,
    "playbook-keys.md": knowledge.keys_page,
    "cli.md": commands.page,
}


def text_of(name):
    return "\n\n".join(("<!-- Generated from the source by `make docs`. Do not edit. -->", *PAGES[name]())) + "\n"
