from pathlib import Path

import pytest

from tests.lab.harness.fixtures import lab, scenario  # noqa: F401


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent) or "lab" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.lab)
