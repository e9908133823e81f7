import csv
import io
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gearwright import BadInput, Campaign
from gearwright.spreadsheets import cells
from gearwright.systems import SYSTEMS

PARTY = "Name,Mind,Engineering\nGreta Müller,3,5\nZoë d’Arc,2,12\n"
READ = {"Greta Müller": {"mind": 3, "engineering": 5}, "Zoë d’Arc": {"mind": 2, "engineering": 12}}
SAVED = {
    "plain": PARTY.encode(),
    "byte-order mark": PARTY.encode("utf-8-sig"),
    "windows": PARTY.replace("\n", "\r\n").encode("cp1252"),
    "old mac lines": PARTY.replace("\n", "\r").encode(),
    "unicode text": PARTY.replace(",", "\t").encode("utf-16"),
    "semicolons": PARTY.replace(",", ";").replace(";3", ";3,0").encode(),
    "sep line": ("sep=;\n" + PARTY.replace(",", ";")).encode(),
    "title": ("Character,,\nOur party; spring, year 3\n,,\n" + PARTY).encode(),
    "gaps": PARTY.replace("\n", ",,\n,,,\n\n").encode(),
    "offset": ("," + PARTY.replace("\n", "\n,")).encode(),
    "spaces": PARTY.replace(",", " , ").upper().encode()[:26] + PARTY.encode()[22:],
    "numbers": PARTY.replace("3", "3.0").replace("12", "1.2E+01").replace("5", "５").encode(),
    "repeated heading": PARTY.replace("Zoë", "Name,Mind,Engineering\nZoë").encode(),
    "other heading": PARTY.replace("Name", "Character name").encode(),
}


def unstamped(table):
    return re.sub(rb"event \d+ \(\w+\)", b"", table)


def stats(campaign):
    return {card.name: card.stats for card in campaign.status().characters}


def refusal(campaign, text, kind="character", **options):
    before = campaign.export()
    with pytest.raises(BadInput) as caught:
        campaign.import_table(kind, text.encode(), **options)
    assert campaign.export() == before
    return str(caught.value)


@pytest.mark.parametrize("form", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(new_campaign, form):
    campaign = new_campaign()
    campaign.import_table("character", SAVED[form])
    assert stats(campaign) == READ


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("Otto,three", "Row 3, column B (Mind): It must be a whole number, not 'three'."),
        ("Otto,2.5", "Row 3, column B (Mind): It must be a whole number, not '2.5'."),
        ("Otto,1.000", "column B (Mind): 1.000 could be 1 or 1000."),
        ('Otto,"1,000"', "not '1,000'"),
        ("Otto,#N/A", "column B (Mind): It holds the error #N/A."),
        ("\n\n,4", "Row 5, column A (Name): The name is missing."),
        ("GRETA,4", "'GRETA' is in row 2 too"),
        ("Otto,4,5", "Row 3: Column C has no heading, but holds '5'."),
        ("Total,3", "looks like a row of totals"),
        ("\nAsk me about ranks", "looks like a remark"),
        ("```", "looks like a remark"),
        ('"Otto,4\nIda,2', "Row 3 has a quotation mark"),
        ("Ot\0to,4", "NUL bytes"),
        ("A,x\nB,x\nC,x", "Row 3 (and 2 more rows), column B"),
        ("\n".join(f"N{n},x{n}" for n in range(99)), "There is more to fix"),
        ("A,1\n" * cells.MOST_ROWS, "limit of 1,000 rows"),
        ("A" + ",1" * cells.MOST_COLUMNS, "limit of 1,000 columns"),
        (("A" + ",1" * 100 + "\n") * 500, "limit of 50,000 filled cells"),
        (" " * cells.MOST_BYTES, "limit of 5 MB"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_is_placed_and_nothing_comes_in(new_campaign, rows, message):
    assert message in refusal(new_campaign(), f"Name,Mind\nGreta,3\n{rows}\n")


def test_faults_of_the_whole_table(new_campaign):
    campaign = new_campaign()
    assert "is empty" in refusal(campaign, "")
    assert "headed 'name'" in refusal(campaign, "who,mind\nGreta,3")
    assert "column C (MIND) repeats column B" in refusal(campaign, "name,mind,MIND\nGreta,3,4")
    assert "Did you mean design" in refusal(campaign, "name\nA", "desing")
    assert "Did you mean tier" in refusal(campaign, "name,difficulty,teir\nA,1,1", "design")
    missing = refusal(campaign, "name,Difficulty,Owner\nA,,\nB,1,Nobody", "design")
    assert "Row 2, column B (Difficulty): It is missing." in missing
    assert "Row 3, column C (Owner): There is no character 'Nobody'." in missing


def test_a_preview_says_what_the_import_then_does(run, new_campaign):
    campaign = new_campaign()
    Path("party.csv").write_bytes(SAVED["windows"])
    preview = run("character import party.csv --preview --json").json
    assert (stats(campaign), campaign.version) == ({}, 1)
    assert run("character import party.csv --json").json["rows"] == preview["rows"]
    assert stats(campaign) == READ
    assert run("character import missing.csv").status == 2


def test_columns_can_be_skipped_and_a_dash_is_nothing(new_campaign):
    campaign = new_campaign()
    table = b"name,Player,mind,body,\nGreta,Sam,3,-,late again\n"
    campaign.import_table("character", table, skip=["player", "E"])
    assert stats(campaign) == {"Greta": {"mind": 3}}


def test_only_an_update_changes_what_exists(new_campaign):
    campaign = new_campaign()
    campaign.add_character("Greta", {"mind": 3, "body": 2, "soul": 1})
    table = "name,mind,body\ngreta,4,\nOtto,1,1\n"
    assert "Greta exists already, with other values" in refusal(campaign, table)
    done = campaign.import_table("character", table.encode(), update=True)
    assert [row.fate for row in done.rows] == ["updated", "added"]
    assert stats(campaign)["Greta"] == {"mind": 4, "soul": 1}


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_table_imports_again_unchanged(new_campaign, system):
    first, second = new_campaign(system, example=True), new_campaign(system)
    tables = {kind: first.export_table(kind) for kind in first.addable}
    version = first.version
    for kind, table in tables.items():
        assert {row.fate for row in first.import_table(kind, table).rows} <= {"unchanged"}
    assert first.version == version
    # Characters own things and know designs, so their names go first and their values last.
    for name in first.names("character"):
        second.add_character(name, secret=first.show(name).secret)
    for kind in sorted(tables, key=lambda kind: (kind == "character", kind != "stock")):
        second.import_table(kind, tables[kind], update=True)
    for kind, table in tables.items():
        assert unstamped(second.export_table(kind)) == unstamped(table)


@settings(max_examples=25)
@given(
    st.lists(
        st.sampled_from([*"=+-@'\",;\t|\n 03.aé’ß藉", "=1+1", "3.0", "1.000", "name"]), max_size=8
    ).map("".join)
)
def test_any_text_comes_back_and_is_no_formula(tmp_path_factory, text):
    folder = tmp_path_factory.mktemp("text")
    with (
        Campaign.create(folder / "a", system="quest") as first,
        Campaign.create(folder / "b", system="quest") as second,
    ):
        first.add("item", f"{text}x", {"description": text})
        table = first.export_table("item")
        second.import_table("item", table)
        (one,), (other,) = (campaign.status().things["item"] for campaign in (first, second))
        assert (other.name, other.entries) == (one.name, one.entries)
    for row in csv.reader(io.StringIO(table.decode("utf-8-sig"))):
        assert not any(cell.startswith(("=", "@")) for cell in row)


def test_secrets_survive_the_trip_and_stay_out_of_the_players_tables(new_campaign):
    plain, hiding, copy = new_campaign(), new_campaign(), new_campaign()
    for campaign in (plain, hiding):
        campaign.add_character("Greta", {"mind": 3})
    hiding.add("design", "Bomb", {"difficulty": 3}, secret=True)
    hiding.add_character("Spy", {"stealth": 5}, secret=True)
    hiding.set("Greta", {"crafted.Bomb": 4})
    for kind in ("design", "character"):
        copy.import_table(kind, hiding.export_table(kind))
        assert unstamped(copy.export_table(kind)) == unstamped(hiding.export_table(kind))
        seen = {one.export_table(kind, as_player=True) for one in (plain, hiding, copy)}
        assert len(seen) == 1
    copy.import_table("character", b"name,mind,crafted.Bomb\nGreta,4,5", update=True)
    assert copy.players.show("Greta").entries == {"mind": "4"}
    assert copy.show("Greta").crafted == {"Bomb": 5}
    assert "Spy is secret" in refusal(copy, "name,secret\nSpy,no", update=True)
