import base64
import json
import random
import time
import timeit

import pytest

from meshbot.paste.paste import read_paste
from meshbot.redact import REDACTED, redact_data, redact_text
from tests.redact.secret_forms import HARMLESS_FORMS, SECRET_FORMS, fill, make_secret

ERROR = "upstream connect error or disconnect/reset before headers"
SECRET = "Zk81qP0vLm42xT"


@pytest.mark.parametrize(("shape", "form"), SECRET_FORMS)
def test_a_secret_goes_and_the_error_around_it_stays(shape, form):
    dice = random.Random(form)
    for _ in range(5):
        secret = make_secret(shape, dice)
        text = f"{ERROR}\n\n{fill(form, secret)}\n{ERROR}"
        for redacted in (redact_text(text), read_paste(text).text, read_paste(json.dumps({"log": text})).text):
            assert secret[:8] not in redacted
            assert secret[-8:] not in redacted
            assert redacted.count(ERROR) == 2
            assert redact_text(redacted) == redacted


@pytest.mark.parametrize("text", HARMLESS_FORMS)
def test_names_and_wording_stay(text):
    assert redact_text(text) == text
    assert redact_text(json.dumps(text)) == json.dumps(text)


@pytest.mark.parametrize(
    "form",
    [
        '+/- Env[DB_PASSWORD]: "@@" => "@@"',
        "user  password        host\nbob   @@  db1\neve   @@  db2",
        "password    @@\nusername    app",
        "password: |\n  @@\nhost: db",
        "Server=db;Pwd=@@;Database=shop",
        "docker login -p @@ && docker run -p 80:80 web",
        "next=%2Fcb%3Ftoken%3D@@%26a%3D1",
        "é→ token=@@ ü",
        "reset-password: @@",
        "http://auth-token:@@@db:8080/",
    ],
)
def test_only_the_secret_goes(form):
    assert redact_text(form.replace("@@", SECRET)) == form.replace("@@", REDACTED)


def test_base64_goes_only_if_what_it_encodes_holds_a_secret():
    def encoded(text):
        return base64.b64encode(text.encode()).decode()

    assert redact_text(encoded(f"postgres://app:{SECRET}@db/shop")) == REDACTED
    assert redact_text(encoded("postgres://db/shop")) == encoded("postgres://db/shop")


def headers(value, name="x-tenant"):
    matchers = [{"Name": name, kind: value} for kind in ("Exact", "Prefix", "Suffix", "Contains", "Regex")]
    modifiers = {"Add": {name: value}, "Set": {name: value}, "Remove": ["x-internal"]}
    gateway_matchers = [{"Match": "exact", "Name": name, "Value": value}]
    return {
        "Sources": [{"Permissions": [{"HTTP": {"PathExact": "/admin", "Header": matchers}}]}],
        "Routes": [{"Match": {"HTTP": {"QueryParam": matchers}}, "Destination": {"RequestHeaders": modifiers}}],
        "Splits": [{"ResponseHeaders": modifiers}, {"request_headers": [{"set": [{name: value}]}]}],
        "Rules": [
            {"Matches": [{"Headers": gateway_matchers, "Query": gateway_matchers}], "Filters": {"Headers": [modifiers]}}
        ],
        "Checks": [{"Header": {name: [value]}}],
    }


@pytest.mark.parametrize(
    ("value", "name"), [(SECRET, "x-tenant"), ("sesame", "x-debug"), ("48151623", "q"), ("123", "x-api-key")]
)
def test_a_header_value_is_withheld_whatever_the_header_is_called(value, name):
    assert redact_data(headers(value, name)) == headers(REDACTED, name)


@pytest.mark.parametrize(
    ("value", "name"),
    [("1", "x-debug"), ("v2", "x-version"), ("application/grpc", "Content-Type"), ("%START_TIME%", "x-start")],
)
def test_a_plainly_harmless_header_value_stays(value, name):
    assert redact_data(headers(value, name)) == headers(value, name)


def test_data_that_causes_read_stays():
    document = {
        "RequestHeaders": {"Set": {"$unknown": "it is a variable"}},
        "TaskStates": {"set": {"State": "dead"}, "header": {"State": "dead"}, "reset-password": {"State": "dead"}},
        "reset-password": ["http"],
        "query": ["primary"],
        "Ports": [{"Label": "auth-token", "Value": 8080}],
        "AuthMethod": "nomad-workloads2",
        "TokenLocality": "local",
        "Key": "shop/flags",
        "Meta": {"token-service": "auth2", "auth": "oidc"},
        "Tags": ["-", "auth-token", "web2-api"],
    }
    assert redact_data(document) == document


@pytest.mark.parametrize(
    "arguments", [["redis-cli", "-a", "@@", "ping"], ["mysql", "-p@@"], ["--db-pass", "@@", 1], ["curl", "-u", "a:@@"]]
)
def test_a_list_of_arguments_is_read_as_a_command(arguments):
    def filled(secret):
        return [each.replace("@@", secret) if isinstance(each, str) else each for each in arguments]

    assert redact_data(filled("sesame")) == filled(REDACTED)


@pytest.mark.parametrize(
    "piece",
    [
        *("token=a1b2c3d4 ", "token=${", "?token=1&", "token:[a, ", "key=<<A\n", "--token,", "token*", "password: |\n"),
        *(
            "curl -u ",
            "a://b:c",
            "user,password\n",
            "token\n---\n",
            "a,token\nb,key\n---\n",
            "a  token\nb  c  d\n",
            "name: token\n",
            "\\",
            "%25",
            "token aB3+",
            "cat token ",
            "token.set",
            "password is ",
            'token="${',
        ),
    ],
)
@pytest.mark.slow
def test_time_grows_in_step_with_size(piece):
    def seconds(size):
        """This thread's CPU time, with the garbage collector off."""
        text = piece * (size // len(piece))
        return timeit.timeit(lambda: redact_text(text), timer=time.thread_time, number=1)

    seconds(1000)  # Patterns are compiled on first use.
    # Quadratic growth would make it 64 times as long. A busy machine only adds time, so the best of three counts.
    limit = 24 * seconds(20_000) + 0.05
    assert any(seconds(160_000) < limit for _ in range(3))
