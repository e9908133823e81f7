import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest

from gearwright import BadInput, Campaign, NotAllowed, quest
from gearwright.systems import SYSTEMS


def tamper(campaign, sql):
    with closing(sqlite3.connect(campaign.path)) as connection, connection:
        assert connection.execute(sql).rowcount


@pytest.fixture
def played(new_campaign):
    campaign = new_campaign()
    campaign.add_character("Greta", {"mind": 3})
    campaign.roll("check", by="Greta", using="mind", difficulty=2, dice=[6, 6, 1])
    campaign.set("Greta", {"body": 2})
    return campaign


@pytest.mark.parametrize("system", SYSTEMS)
def test_whatever_a_system_rolls_replays(new_campaign, system):
    campaign = new_campaign(system, example=True)
    for project in campaign.status().projects:
        for seed in range(6):
            try:
                campaign.work(project.name, seed=seed)
            except (BadInput, NotAllowed):
                break
    for rule in campaign.system.rules:
        for seed, inputs in enumerate(rule.examples):
            # Some rules are only forecast in a campaign, or need a character.
            with suppress(BadInput):
                rolled = campaign.roll(rule.command, seed=seed, **inputs)
                campaign.roll(rule.command, dice=rolled.dice, **inputs)
    campaign.roll("roll", expression="4d6!", seed=1)
    before = campaign.path.read_bytes()
    report = campaign.verify()
    assert (report.faults, report.events, report.revised) == ((), campaign.version, 0)
    assert report.replayed >= sum(bool(entry.dice) for entry in campaign.log().events) > 5
    assert campaign.path.read_bytes() == before


def test_corrections_and_other_rules_are_not_damage(played):
    played.roll("check", pool=2, difficulty=1, seed=3, secret=True)
    played.amend(modifiers=["Forgot=+2"], dice=[5, 5])
    played.amend(modifiers=["Forgot=-1"])
    played.undo()
    played.reveal(event=5)
    played.roll("invention", pool=2, difficulty=1, tier=3, dice=[5, 1])
    for ruling in played.system.game.rulings:
        for reading in ruling.readings:
            played.roll("invention", pool=6, difficulty=2, tier=2, rulings={ruling.name: reading})
    assert played.verify().faults == ()


def body(path, value, number=3):
    return f"UPDATE events SET body = json_set(body, '$.{path}', {value}) WHERE number = {number}"


@pytest.mark.parametrize(
    ("sql", "fault"),
    [
        (body("account.outcome", "'failure'"), "the log has outcome 'failure'"),
        (body("rolled.drawn[0][4][0]", 5), "Event 3 (Check, by Greta): its dice are not"),
        (body("rolled.inputs.difficulty", 3), "but its dice give 'failure'"),
        (body("rolled.inputs.pool", 9), "cannot be replayed"),
        (body("changes[0].before", 7, 4), "Event 4 is damaged: it does not fit"),
        ("UPDATE events SET body = x'7bff' WHERE number = 3", "Event 3 is damaged"),
        ("DELETE FROM events WHERE number = 3", "Event 3 is damaged"),
        ("DELETE FROM events WHERE number = 4", "The stored record of Greta differs"),
        ("UPDATE events SET turn = 9 WHERE number = 3", "The index of the log differs"),
        ("DELETE FROM told WHERE number = 3", "The players' log differs"),
        ("DELETE FROM mentions WHERE event = 3", "The index of things by event differs"),
        ("DELETE FROM things WHERE id = 1 AND side = 'players'", "The players' copy of Greta"),
        ("UPDATE things SET id = 7 WHERE id = 1", "thing number 7 comes from no event"),
        (
            "UPDATE things SET body = json_set(body, '$.values.stats.mind', 9) WHERE id = 1",
            "The stored record of Greta differs",
        ),
    ],
)
def test_each_kind_of_difference_is_reported(run, played, sql, fault):
    assert run("verify").status == 0
    tamper(played, sql)
    ran = run("verify")
    assert ran.status == 1
    assert fault in " ".join(ran.out.split())


def test_export_and_import_mend_a_damaged_fold(played):
    tamper(played, "UPDATE things SET body = '{' WHERE id = 1")
    assert not played.verify().sound
    with Campaign.import_("fixed", played.export()) as fixed:
        assert fixed.verify().sound
        assert fixed.show("Greta").stats == {"mind": 3, "body": 2}


def test_a_damaged_page_is_found_and_is_not_backed_up(run, played):
    with closing(sqlite3.connect(played.path)) as connection:
        sql = "SELECT rootpage FROM sqlite_master WHERE name = 'events_by_turn'"
        (page,) = connection.execute(sql).fetchone()
    with played.path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(4096))
    assert "integrity check" in run("verify").out
    ran = run("backup")
    assert (ran.status, "is damaged" in ran.err) == (1, True)
    assert list(Path().iterdir()) == [Path(played.path.name)]


def test_a_corrected_rule_is_not_damage(run, played, monkeypatch):
    tamper(played, body("account.outcome", "'failure'"))
    monkeypatch.setattr(quest.Check, "revision", quest.Check.revision + 1)
    report = run("verify --json").json
    assert (report["sound"], report["replayed"], report["revised"]) == (True, 0, 1)


def test_a_backup_is_whole_and_overwrites_nothing(run, played):
    played.path.chmod(0o600)
    Path("campaigns").mkdir()
    paths = [run(f"backup {to} --json").json["path"] for to in ("", "", "campaigns", "named")]
    assert len(set(paths)) == 4
    for path in paths:
        assert Path(path).stat().st_mode == played.path.stat().st_mode
        with Campaign.open(path) as copy:
            assert copy.export() == played.export()
    assert run("backup named").status == run("backup", played.path).status == 2
    assert run("backup nowhere/copy").status == 1
    Path("crashed-journal").write_bytes(b"left behind")
    assert "belongs to an earlier file" in run("backup crashed").err
