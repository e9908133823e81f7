import json
import os
import resource
import sqlite3
import tempfile
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest

from gearwright import Campaign, CampaignError
from gearwright.campaign import database
from gearwright.campaign.events import FORMAT

NOBODY = 65534
LONG_NOTE = "A long note. " * 150


@pytest.fixture
def path(new_campaign):
    campaign = new_campaign(example=True)
    campaign.close()
    return campaign.path


def refused(run, path, message, commands=("status", "turn", "verify", "backup", "export")):
    before, beside = path.read_bytes(), set(path.parent.iterdir())
    for command in commands:
        ran = run(command, "--campaign", path)
        assert (ran.status, ran.out) == (1, ""), command
        assert message in ran.err
    assert (path.read_bytes(), set(path.parent.iterdir())) == (before, beside)


@pytest.mark.parametrize("kept", [100, 4096, 20_000, -4096, -100, -1])
def test_a_cut_off_file(run, path, kept):
    path.write_bytes(path.read_bytes()[:kept])
    refused(run, path, "is damaged or cut off")


@pytest.mark.parametrize("content", [b"", b"name,mind\nGreta,3\n" * 99, b'{"gearwright": 1}'])
def test_a_file_that_is_no_campaign(run, path, content):
    path.write_bytes(content)
    refused(run, path, "is not a Gearwright campaign")


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("PRAGMA application_id = 0", "is not a Gearwright campaign"),
        (f"PRAGMA user_version = {FORMAT + 1}", "is from a newer Gearwright"),
        ("DELETE FROM things", "is damaged"),
        ("UPDATE things SET body = CAST(x'ff' AS TEXT)", "is damaged"),
    ],
)
def test_a_database_that_is_foreign_newer_or_damaged(run, path, sql, message):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(sql)
    refused(run, path, message)


def test_a_cut_off_or_newer_export_makes_no_file(run, path):
    text = run("export").out
    export = json.loads(text)
    for faulty, message in [
        (text[: len(text) // 2], "cut off"),
        (json.dumps(export | {"events": export["events"][:-1]}), "cut off"),
        (json.dumps(export | {"format": FORMAT + 1}), "newer"),
        (json.dumps(export | {"format": "1"}), "not a plain whole number"),
    ]:
        Path("export.json").write_text(faulty)
        ran = run("import export.json --campaign copy")
        assert (ran.status, message in ran.err) == (2, True)
    assert {file.name for file in Path().iterdir()} == {path.name, "export.json"}


@contextmanager
def bound_by_permissions():
    """Root may write anything, so it takes another user's place for a while."""
    user = os.geteuid()
    os.seteuid(user or NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)


@pytest.mark.parametrize(("file_mode", "folder_mode"), [(0o444, 0o777), (0o666, 0o555)])
def test_a_read_only_file_or_folder_can_still_be_read(run, path, file_mode, folder_mode):
    # These runs also load the code, which the other user may have no right to read.
    printed = {command: run(command).out for command in ("status", "verify", "export")}
    # Only its owner can enter pytest's own folder.
    with tempfile.TemporaryDirectory() as folder:
        locked = Path(folder, "locked.gearwright")
        locked.write_bytes(path.read_bytes())
        assert run("turn").status == 0
        locked.chmod(file_mode)
        locked.parent.chmod(folder_mode)
        with bound_by_permissions():
            assert {line: run(line, "--campaign", locked).out for line in printed} == printed
            refused(run, locked, "is read-only, or its folder is", ["turn"])


@contextmanager
def no_file_larger_than(size):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


@pytest.mark.parametrize("share", [0, 0.1, 0.5, 1])
def test_writes_that_the_system_refuses_destroy_nothing(run, path, share):
    before, size = run("export").out, path.stat().st_size
    Path("export.json").write_text(before)
    with no_file_larger_than(int(size * share)):
        failures = [run("roll 900d6 --note", LONG_NOTE)]
    with no_file_larger_than(int(size * share * 0.9)):
        failures += [run("backup"), run("import export.json --campaign copy")]
    for ran in failures:
        assert (ran.status, ran.out, "disk" in ran.err) == (1, "", True)
    assert run("export").out == before
    assert {file.name for file in Path().iterdir()} == {path.name, "export.json"}
    assert run("turn").status == run("verify").status == 0


def test_a_full_disk_keeps_no_part_of_a_transaction(path):
    def careless_batch():
        with campaign.transaction():
            campaign.rename("Greta", "Ida")
            with suppress(CampaignError):
                campaign.roll("roll", expression="900d6")
            campaign.rename("Otto", "Ivo")

    with Campaign.open(path) as campaign:
        before = campaign.export()
        # SQLite reports this cap exactly as it does a full disk.
        pages = path.stat().st_size // 4096 + 3
        campaign._store.rows(f"PRAGMA max_page_count = {pages}")
        with pytest.raises(CampaignError, match="the disk is full"):
            campaign.roll("roll", expression="900d6")
        with pytest.raises(CampaignError, match="nothing was changed"):
            careless_batch()
        assert campaign.export() == before


def test_a_file_that_another_program_holds(run, path, monkeypatch):
    monkeypatch.setattr(database, "SECONDS_TO_WAIT", 0)
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        ran = run("turn")
    assert (ran.status, "is held by another program" in ran.err) == (1, True)
