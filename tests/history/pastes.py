"""Pastes that hold a secret in a form that no redactor could know."""

import json

# Each would pass for an id, a name or a word.
SECRETS = (
    "Zq7vK2mXw9Lp",
    "swordfish",
    "0d4f6b1e-52aa-4c7e-9b3d-7e1f2a9c8b60",
    "tiger-lamp-river",
    "kX9/aQ2+vLm4Tz8w==",
)


def around(error, secret):
    padding = {f"field{number}": "x" * 20 for number in range(200)}
    return {
        "line before": f"the value we use is {secret} for now\n{error}",
        "line after": f"{error}\nand then use {secret} to get in",
        "environment": f"HOME=/root\nWIDGET={secret}\n{error}\nGADGET={secret}",
        "joined environment": f"WIDGET={secret} HOME=/root {error} GADGET={secret}",
        "json": json.dumps({"a": secret, "msg": error, "b": {"c": [secret]}, "d": f"use {secret} here"}),
        "long json": json.dumps({"a": secret, **padding, "message": error, "z": secret}),
        "logfmt": f'level=error widget="{secret}" msg={json.dumps(error)} gadget={secret}',
        "flag": f"{error} (running tool -w {secret} now)",
    }
