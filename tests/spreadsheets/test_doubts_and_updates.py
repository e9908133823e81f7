"""Tables as people keep them, and tables that are older than the campaign."""

import pytest

from gearwright import BadInput, NotAllowed
from gearwright.campaign.world import StoredWorld
from gearwright.core.house_rules import HouseRules
from gearwright.systems import SYSTEMS

GROUPS = b"#,name,mind,Age,Notes\n,Players,\n1,Greta,3,9,Limps\n,NPCs,\n2,Otto,4,40\n,Average,3\n"


def stats(view):
    return {card.name: card.stats for card in view.status().characters}


def refusal(campaign, table, **options):
    before = campaign.version
    with pytest.raises(BadInput) as caught:
        campaign.import_table("character", table, **options)
    assert campaign.version == before
    return str(caught.value)


@pytest.mark.parametrize("heading", ["Secret?", "Hidden", "HIDDEN (y/n)", "Is secret", "GM only"])
@pytest.mark.parametrize("options", [{}, {"columns": ["mind"]}])
def test_the_spy_stays_secret(new_campaign, heading, options):
    game = new_campaign()
    game.import_table("character", f"name,mind,{heading}\nSpy,3,1\nOtto,2,0\n".encode(), **options)
    assert stats(game.players) == {"Otto": {"mind": 2}}
    assert game.show("Spy").stats == {"mind": 3}


@pytest.mark.parametrize(
    ("system", "table"),
    [
        ("quest", b"name,GM notes\nSpy,A traitor\n"),
        ("quest", b"name,Public\nSpy,0\n"),
        ("ironkingdoms", b"name,Hidden\nSpy,yes\n"),
    ],
)
def test_other_words_about_secrecy_must_be_settled_by_name(new_campaign, system, table):
    assert "head it 'secret'" in refusal(new_campaign(system), table, doubtful="keep")


def test_all_doubts_are_raised_at_once_and_settled_at_once(new_campaign):
    game = new_campaign()
    asked = refusal(game, GROUPS)
    assert all(word in asked for word in ("(Age)", "'Players'", "'NPCs'", "'Average'"))
    report = game.import_table("character", GROUPS, describe=["age"], doubtful="skip")
    assert stats(game) == {"Greta": {"mind": 3}, "Otto": {"mind": 4}}
    assert game.players.show("Greta").description == "Age: 9\nNotes: Limps"
    assert all(word in " ".join(report.notes) for word in ("(#)", "NPCs", "Notes"))


def test_what_was_kept_is_not_asked_about_again(new_campaign):
    game = new_campaign()
    game.import_table("character", GROUPS, keep=["Age", "NPCs"], skip=["2", "Average"])
    assert stats(game)["Greta"] == {"mind": 3, "age": 9}
    game.import_table("character", b"name,age\nIda,7\nNPCs\n")
    assert set(stats(game)) == {"Greta", "NPCs", "Otto", "Ida"}


def test_class_and_level_stand_apart_and_only_named_columns_are_taken(new_campaign, run, tmp_path):
    game = new_campaign("ironkingdoms")
    (tmp_path / "party.csv").write_text(
        "Name,Class,Level,Dex,armor_class,group\nAda,Rogue,5,16,15,Crew\nBo,Fighter/Rogue,3/2,9,9,\n"
    )
    assert "(armor_class) is no value" in run("character import party.csv").err
    assert run("character import party.csv --column class --column level").err == ""
    assert stats(game)["Ada"]["levels"] == {"Rogue": 5}
    assert stats(game)["Bo"]["levels"] == {"Fighter": 3, "Rogue": 2}
    assert (stats(game)["Ada"]["dex"], game.show("Ada").description) == (10, "")


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_sheet_has_a_description_on_its_card(new_campaign, system):
    game = new_campaign(system)
    game.import_table("character", b"name,Player\nAda,Sam\n")
    assert game.players.show("Ada").sections[0].rows == (("Player: Sam",),)
    assert "description" in [field.name for field in game.fields("character")]
    assert game.import_table("character", game.export_table("character")).rows[0].changes == ""
    game.set("Ada", {"description": ""})
    assert game.show("Ada").description == ""


@pytest.mark.parametrize(
    ("name", "saved", "named"),
    [
        ('"Iron" Jack', "utf-8", None),
        ("Жанна", "cp1251", None),
        ("Ida à la Öz", "cp1252", None),
        ("Conceição", "cp1252", None),
        ("Łukasz", "cp1250", "cp1250"),
    ],
)
def test_a_name_arrives_as_it_was_written(new_campaign, name, saved, named):
    game = new_campaign()
    game.import_table("character", f"name\tmind\n{name}\t3\n".encode(saved), encoding=named)
    assert stats(game) == {name: {"mind": 3}}


@pytest.mark.parametrize("encoding", ["klingon", "utf-8", "hex"])
def test_a_wrong_encoding_is_named(new_campaign, encoding):
    assert encoding in refusal(new_campaign(), b"name\nZo\xeb\n", encoding=encoding)


def test_house_rules_may_hold_spaces_copied_from_a_page():
    text = 'format = 1\nsystem = "quest"\n[tables]\nsuccess_on = 4\n'
    assert HouseRules.parse(text.replace(" ", "\u00a0").encode()) == HouseRules.parse(text.encode())


@pytest.fixture
def game(new_campaign):
    campaign = new_campaign()
    campaign.add_character("Greta", {"mind": 3, "body": 2})
    return campaign


def test_an_older_export_brings_its_edits_and_takes_nothing_back(game):
    table = game.export_table("character")
    game.set("Greta", {"mind": 4, "xp.mind": 1})
    (row,) = game.import_table("character", table.replace(b"a,2,", b"a,5,"), update=True).rows
    assert stats(game) == {"Greta": {"body": 5, "mind": 4}}
    assert "body: 2 → 5" in row.changes
    assert "mind stays 4" in row.changes
    both = table.replace(b",3,", b",6,")
    assert "mind has gone from 3 to 4 since the export" in refusal(game, both, update=True)
    game.import_table("character", both, update=True, force=True)
    assert stats(game) == {"Greta": {"body": 2, "mind": 6}}


def test_the_players_table_adds_and_clears_nothing_hidden(game):
    game.set("Greta", {"trait.Cursed": "-1, hidden"})
    game.add("design", "Pump", {"difficulty": 2})
    table = game.export_table("character", as_player=True)
    assert b"???" in table
    report = game.import_table("character", table, update=True)
    assert (report.rows[0].fate, list(game.show("Greta").traits)) == ("unchanged", ["Cursed"])


def test_the_players_table_leaves_a_hidden_sheet_whole(new_campaign):
    game = new_campaign("ironkingdoms")
    game.add_character("Foe", {"fighter": 3, "hp": 20, "dex": 14, "hidden": True})
    before, table = stats(game), game.export_table("character", as_player=True)
    game.import_table("character", table, update=True, keep=["hidden"])
    assert stats(game) == before


def test_an_export_comes_back_though_what_it_names_is_retired(game):
    game.add("design", "Pump", {"difficulty": 2}, owner="Greta")
    game.add_character("Otto", {"crafted.Pump": 2})
    designs, characters = game.export_table("design"), game.export_table("character")
    game.retire("Greta")
    game.retire("Pump")
    for kind, table in (("design", designs), ("character", characters)):
        assert {row.fate for row in game.import_table(kind, table).rows} == {"unchanged"}
    assert game.import_table("design", designs.replace(b"Pump", b"Lamp")).rows[0].owner == "Greta"


def test_a_system_files_sheet_is_imported_with_its_description(new_campaign):
    game = new_campaign("clocks")
    game.import_table("character", b"name,Action,Player\nAda,3,Sam\n")
    game.set("Ada", {"action": "+=1"})
    assert (stats(game), game.show("Ada").description) == ({"Ada": {"action": 4}}, "Player: Sam")


def test_a_table_without_a_stamp_may_not_put_an_old_value_back(game):
    game.set("Greta", {"mind": 4})
    assert "had 3 before event 3" in refusal(game, b"name,mind\nGreta,3\n", update=True)
    for rank in (5, 6, 5):
        game.import_table("character", b"name,mind\nGreta,+%d\n" % rank, update=True)
        assert stats(game)["Greta"]["mind"] == rank


def test_an_import_is_undone_in_one_step_or_not_at_all(game):
    table = b"name,mind,secret\nGreta,5,\nSpy,3,yes\nOtto,2,\n"
    game.import_table("character", table, update=True)
    game.roll("check", by="Spy", using="mind", difficulty=1)
    with pytest.raises(NotAllowed, match="Check"):
        game.undo(3)
    assert len(stats(game)) == 3
    game.undo()
    assert "whole import" in game.undo().verdict
    assert stats(game) == stats(game.players) == {"Greta": {"mind": 3, "body": 2}}
    game.import_table("character", table, update=True)
    game.undo(only=True)
    assert set(stats(game)) == {"Greta", "Spy"}
    assert game.verify().sound


@pytest.mark.parametrize("model", ["Kettle", "Kettle {}"])
def test_a_device_reads_no_more_things_however_many_there_are(new_campaign, monkeypatch, model):
    game, select, read = new_campaign("atwc"), StoredWorld.select, []
    monkeypatch.setattr(StoredWorld, "select", lambda *a: read.extend(r := select(*a)) or r)
    counts = []
    for start in (0, 20, 40):
        rows = [f"Pot {n},{model.format(n)},OM 2,yes" for n in range(start, start + 20)]
        read.clear()
        game.import_table("device", "\n".join(["name,model,ratings,unfamiliar", *rows]).encode())
        counts.append(len(read))
    assert counts[1] == counts[2]


def test_named_columns_and_rows_may_be_listed_with_commas(new_campaign):
    campaign = new_campaign("quest")
    table = b'Name,Mind,Body,Soul\nAda,1,2,3\n"Bo, Jr",1,2,3\nCy,1,2,3\nDi,1,2,3\n'
    campaign.import_table("character", table, columns=["Mind, C"], skip=["Bo, Jr", "Cy,Di"])
    assert campaign.names("character") == ["Ada"]
    assert campaign.show("Ada").stats == {"mind": 1, "body": 2}
