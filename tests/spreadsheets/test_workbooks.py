import io
import random
import zipfile

import openpyxl
import pytest

from gearwright import BadInput
from gearwright.spreadsheets import cells, workbook

PARTY = [["Name", "Mind"], ["Greta", 3.0], ["Otto", 2]]


def saved(sheets, change=lambda book: None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    change(book)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def repacked(content, parts):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name, part in ({name: old.read(name) for name in old.namelist()} | parts).items():
            new.writestr(name, part)
    return file.getvalue()


def sheet_of(rows):
    return {"xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>"}


def names(content, **options):
    return [row.cells[0] for row in cells.read(content, "character", **options).rows]


def test_values_come_as_they_are_shown(new_campaign):
    rows = [
        ["The armoury"],
        [],
        [None, "ITEM", "Owner", "Description", "Secret"],
        [None, "Pistol", "Greta", 3.0, False],
        [None, 1911, None, 2.5, True],
    ]
    campaign = new_campaign()
    campaign.import_table("character", saved({"Sheet": PARTY}))
    content = saved({"Sheet": rows}, lambda book: book.active.merge_cells("C4:C5"))
    assert [row.row for row in campaign.import_table("item", content).rows] == [4, 5]
    items = campaign.status().things["item"]
    assert [(item.name, item.owner, item.description, item.secret) for item in items] == [
        ("Pistol", "Greta", "3", False),
        ("1911", "Greta", "2.5", True),
    ]


def test_the_sheet_is_found_but_never_guessed():
    foes = [["Name"], ["Brigand"]]
    assert names(saved({"Notes": [["Read me"]], "Party": PARTY})) == ["Greta", "Otto"]
    assert names(saved({"Foes": foes, "Characters": PARTY})) == ["Greta", "Otto"]
    both = saved({"Foes": foes, "Party": PARTY})
    assert names(both, sheet="foes") == ["Brigand"]
    with pytest.raises(BadInput, match="'Foes' or 'Party'"):
        names(both)


@pytest.mark.parametrize(("cell", "message"), [("#REF!", "the error #REF!"), ("=1+1", "no result")])
def test_a_broken_formula_is_not_an_empty_cell(new_campaign, cell, message):
    with pytest.raises(BadInput, match=rf"Row 4, column B \(Mind\).*{message}"):
        new_campaign().import_table("character", saved({"Sheet": [*PARTY, ["Ida", cell]]}))


@pytest.mark.parametrize(
    "parts",
    [
        {"xl/padding.xml": " " * workbook.MOST_UNPACKED},
        {f"xl/{number}.xml": "" for number in range(workbook.MOST_PARTS)},
        sheet_of('<row><c r="A1"><v>1</v></c><c r="XFD1048576"><v>1</v></c></row>'),
        sheet_of('<c r="A1"><v>1</v></c><c r="XFD1048576"><v>1</v></c>'),
        sheet_of("<c/>" * 5_000),
        sheet_of(f"<row>{'<c t=%r><v>0</v></c>' % 's' * 900}</row>")  # noqa: UP031
        | {"xl/sharedStrings.xml": f"<sst><si><t>{'x' * 2**20}</t></si></sst>"},
    ],
    ids=["packed", "parts", "far corner", "outside a row", "empty cells", "one text many times"],
)
def test_a_small_file_cannot_unfold_into_a_huge_one(parts, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_ELEMENTS", 5_000)
    content = repacked(saved({"Sheet": PARTY}), parts)
    assert len(content) < 200_000
    with pytest.raises(BadInput, match="past the limit"):
        names(content)


def test_a_damaged_workbook_is_refused_or_read_rightly():
    whole, generator = saved({"Sheet": PARTY}), random.Random(1)
    refused = 0
    for _ in range(150):
        place = generator.randrange(4, len(whole))
        ending = generator.choice([b"", generator.randbytes(1) + whole[place + 1 :]])
        try:
            assert names(whole[:place] + ending) == ["Greta", "Otto"]
        except BadInput:
            refused += 1
    assert refused > 75


def test_other_files_are_named_for_what_they_are():
    with pytest.raises(BadInput, match="old Excel file"):
        names(b"\xd0\xcf\x11\xe0" + bytes(600))
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("content.xml", "<document/>")
    with pytest.raises(BadInput, match="not an xlsx file"):
        names(file.getvalue())
