"""What is kept of an unknown error tells it from others."""

import json

import pytest

from tests.history.test_gist import kept, meshbot


@pytest.mark.parametrize(
    "error",
    [
        "OOMKilled",
        "CrashLoopBackOff",
        "task failed reason=OOMKilled",
        "錯誤 連接失敗",
        "ошибка: диск переполнен",
        "échec de la requête",
        '{"level":"error","detail":"widget quota exceeded"}',
        'level=error note="widget quota exceeded"',
        "java.lang.NullPointerException at com.foo.Bar",
        "error: ENOSPC",
        "error code: ENOSPC",
        "error: QUOTA_USED_UP",
    ],
)
def test_wording_stays(error):
    assert kept(error) == error


@pytest.mark.parametrize(
    ("paste", "shape"),
    [
        (
            "Error: 1 error occurred:\n\t* widget quota exceeded\nbye",
            "Error: … error occurred: * widget quota exceeded",
        ),
        ("error in the door code:\n  marmot", "error in the door code: …"),
        ('level=error seed="purple marmot lamp"', 'level=error seed="…"'),
        ("the door code is PurpleMarmot", "the door code is …"),
        ("ошибка, пароль: сурок", "ошибка, пароль: …"),
        ("widget failed for ZxKqpLmWv", "widget failed for …"),
        ("DB_PASSWORD=porcupine\nerror: login with porcupine failed", "error: login with … failed"),
    ],
)
def test_values_go(paste, shape):
    assert kept(paste) == shape


def test_errors_with_no_word_left_are_not_one_gap():
    for paste in ("Zx81kkq", "0x8badf00d"):
        meshbot("why", "--offline", paste)
    assert [gap["count"] for gap in json.loads(meshbot("history", "--gaps", "--json"))["gaps"]] == [1, 1]
