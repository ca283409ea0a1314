"""A secret that is known by its key may stand elsewhere in the paste without one."""

import time

import pytest

from meshbot.paste.paste import read_paste
from meshbot.redact import REDACTED


@pytest.mark.parametrize("secret", ["Zx88kkqQ9abcDD31", "p@ss!w0rd", "7d1c9e52-3b8a-4f60-a2d4-91c5e0b7f3a8"])
def test_every_copy_goes(secret):
    form = "tried @@ first\nAPI_TOKEN=@@\nGET /hooks/@@?next=%2F@@"
    assert read_paste(form.replace("@@", secret)).text == form.replace("@@", REDACTED)


@pytest.mark.parametrize("word", ["postgres", "overflow", "redis-cache2", "a1!"])
def test_a_name_or_wording_that_equals_a_password_stays(word):
    assert read_paste(f"DB_PASSWORD={word}\nreason: {word}").text == f"DB_PASSWORD={REDACTED}\nreason: {word}"


def test_time_grows_in_step_with_the_number_of_secrets():
    def seconds(count):
        text, start = "".join(f"token=Zx{n}kkqQ9 /Zx{n}kkqQ9\n" for n in range(count)), time.process_time()
        read_paste(text)
        return time.process_time() - start

    assert seconds(16_000) < 24 * seconds(2000) + 0.05
