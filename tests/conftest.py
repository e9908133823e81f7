import io
import json
import os
import shlex
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from gearwright import Campaign
from gearwright.cli import main

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("GEARWRIGHT_CAMPAIGN", "NO_COLOR", "FORCE_COLOR", "COLUMNS"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def run(capsys, monkeypatch):
    """Run the command line in this process: `run("quest check --pool 3", "--note", "a b")`."""

    def ran(line, *more):
        monkeypatch.setattr("sys.stdin", io.StringIO())
        capsys.readouterr()
        status = main([*shlex.split(line), *map(str, more)])
        return Ran(status, *capsys.readouterr())

    return ran


@pytest.fixture
def new_campaign(tmp_path, monkeypatch):
    """Make a campaign, which `run` then uses: `new_campaign("quest", example=True)`."""
    made = []

    def make(system="quest", *, example=False, **options):
        path = tmp_path / f"campaign-{len(made)}.gearwright"
        monkeypatch.setenv("GEARWRIGHT_CAMPAIGN", str(path))
        if example:
            made.append(Campaign.example(path, system=system))
        else:
            made.append(Campaign.create(path, system=system, **{"name": "Test", **options}))
        return made[-1]

    yield make
    for campaign in made:
        campaign.close()


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
