"""Ways in which people paste secrets, and texts that only look like them. Both lists are model-written.

A line of `secret_forms.txt` is the shape of a secret, then a text in which `@@` stands for it.
"""

import base64
import re
import string
import uuid
from pathlib import Path


def _lines(name):
    escapes = {"n": "\n", "t": "\t", "\\": "\\"}
    lines = Path(__file__).with_name(name).read_text().splitlines()
    return [re.sub(r"\\([nt\\])", lambda escape: escapes[escape[1]], line) for line in lines]


SECRET_FORMS = [tuple(line.split(" ", 1)) for line in _lines("secret_forms.txt")]
HARMLESS_FORMS = _lines("harmless_forms.txt")


def make_secret(shape, dice):
    word = "".join(dice.choices(string.ascii_letters + string.digits, k=24))
    return {
        "word": word,
        "chosen": f"{dice.choice(['Summer', 'Marmot', 'Quince'])}{dice.randrange(10**7, 10**8)}!",
        "uuid": str(uuid.UUID(int=dice.getrandbits(128), version=4)),
        "hex": dice.randbytes(16).hex(),
        "base64": base64.b64encode(dice.randbytes(32)).decode(),
        "login": base64.b64encode(f"{word[:9]}:{word[9:]}".encode()).decode(),
    }[shape]


def fill(form, secret):
    return form.replace("@@", secret, 1)
