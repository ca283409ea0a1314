"""Short ways to read one resource, or to diagnose, over real sockets."""

import contextlib
import json
import ssl
from dataclasses import replace
from functools import cache

from meshbot.api import Meshbot
from meshbot.config.settings import load_settings
from meshbot.playbooks.library import load_playbooks
from meshbot.sources.live import LiveReader

playbooks = cache(load_playbooks)


def settings_for(environ, **config):
    settings = load_settings(environ)
    return replace(settings, config=settings.config.model_copy(update=config))


def with_config(environ, folder, **config):
    """`environ`, with a config file that holds `config`."""
    file = folder / "meshbot.yaml"
    file.write_text(json.dumps(config))
    return {**environ, "MESHBOT_CONFIG": str(file)}


def reader_for(environ, deadline=60):
    return contextlib.aclosing(LiveReader(load_settings(environ).cluster(None), environ, deadline))


async def read(environ, key, deadline=60):
    async with reader_for(environ, deadline) as reader:
        return await reader.read(key, searching=False)


class Bot(Meshbot):
    """Loads the playbooks once for all tests."""

    def _load_playbooks(self):
        return playbooks()


def server_tls(certificate, clients_of=None):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    certificate.configure_cert(context)
    if clients_of:
        clients_of.configure_trust(context)
        context.verify_mode = ssl.CERT_REQUIRED
    return context
