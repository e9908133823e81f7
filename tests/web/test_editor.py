import html
import re
import tomllib
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gearwright import Campaign
from gearwright.dice.notation.formula import parse_formula
from gearwright.systems.files import STARTERS, reading
from gearwright.web.editor import parts
from gearwright.web.editor.draft import Row
from gearwright.web.editor.reading import draft_of
from gearwright.web.editor.work import Work
from gearwright.web.editor.writing import Written

EVERY_KEY = """
format = 1
name = "Every key"
about = "Two\\nlines"
sheet.skill = { min = 0, max = 9, default = 2, about = "A bonus." }
tables.work = { small = 4, "very large" = 9 }

[[rule]]
name = "build"
about = "Long."
target = "work[size]"
unit = "die"
units = "dice"
limit = 9
reveal = "progress > 2"
needs = ["skill > 0", "tools > -5"]
cost = { "Cold iron" = 2 }
roll_cost = { Coal = "skill" }
inputs.size = { table = "work", default = "small" }
inputs.tools = { choices = { poor = -2, fine = 2 }, default = "fine" }
values.check = "d6 + tools"
counters.heat = { max = 3, end = "Melted", about = "Hot." }
counters.tries = {}
outcome = [
  { name = "Boom", when = "check = 3", end = "Wrecked" },
  { name = "Work", gain = "check", set = { heat = 0 }, add = { tries = 1 } },
]
quality = [{ name = "Fine", when = "overflow > 1" }, { name = "Plain" }]

[[rule]]
name = "repair"
values.roll = "d6"
outcome = [{ name = "Yes", when = "roll > 3", success = true }, { name = "No" }]
"""


class Page(HTMLParser):
    """The editor as a browser without scripts has it."""

    def __init__(self, client, response):
        super().__init__()
        self.client, self.response, self.text = client, response, response.text
        self.fields, self.invalid, self._open = {}, [], None
        self.feed(response.text)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if "aria-invalid" in given:
            self.invalid.append(given["name"])
        if tag in ("textarea", "select"):
            self._open = (tag, given["name"])
        elif tag == "option" and self._open:
            if "selected" in given or self._open[1] not in self.fields:
                self.fields[self._open[1]] = given["value"]
        elif tag == "input" and (given["type"] not in ("file", "checkbox") or "checked" in given):
            self.fields[given["name"]] = given["value"]

    def handle_data(self, data):
        if self._open and self._open[0] == "textarea":
            self.fields[self._open[1]] = data.removeprefix("\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        if self._open and tag == self._open[0]:
            self._open = None

    def press(self, button, typed=None, **options):
        data = self.fields | (typed or {}) | {"do": button}
        return Page(self.client, self.client.post(self.response.url.path, data=data, **options))


def opened(client, path="/editor/skill-challenge"):
    return Page(client, client.get(path))


def uploaded(client, content):
    return Page(client, client.post("/editor/file", files={"upload": ("ours.toml", content)}))


@pytest.mark.parametrize("name", STARTERS)
def test_a_starter_goes_through_the_form_unchanged(workshop, name):
    page, text = opened(workshop.client(None), f"/editor/{name}"), STARTERS[name].text
    assert page.press("download").text == text
    # Without the text that it was opened from, the file comes from the fields alone.
    assert tomllib.loads(page.press("download", {"text": ""}).text) == tomllib.loads(text)


def test_every_key_of_the_format_is_in_the_form(workshop):
    def keys(part):
        own = {box.key for box in part.boxes} | {inner.key for inner in part.lists}
        return own.union(part.kinds, *map(keys, part.lists))

    allowed = {*reading._FILE, *reading._ENTRY, *reading._RULE, *reading._OUTCOME}
    assert allowed - keys(parts.FILE) == {"format"}
    page = uploaded(workshop.client(None), EVERY_KEY)
    assert not page.invalid
    assert tomllib.loads(page.press("download", {"text": ""}).text) == tomllib.loads(EVERY_KEY)


_TYPED = st.sampled_from(["", "", "a", "A", "007", "-3", "1.5", "d20 +", 'x "y" # \\', "[é]", "1"])
_LINES = st.lists(st.sampled_from(["a = 1", "a = 2", "b c = x", "= 4", "d ="]), max_size=3)


@st.composite
def rows(draw, part=parts.FILE):
    row = Row(part, draw(st.sampled_from(list(part.adders))))
    for box in part.boxes:
        kinds = {"lines": _LINES.map("\n".join), "switch": st.sampled_from(["", "yes"])}
        row.texts[box.key] = draw(kinds.get(box.holds, _TYPED))
    for inner in part.lists:
        row.lists[inner.key] = draw(st.lists(rows(inner), max_size=2))
    return row


def typed_in(row):
    texts = {key: text for key, text in row.texts.items() if text}
    lists = {key: [typed_in(r) for r in own if not r.blank] for key, own in row.lists.items()}
    verb = row.kind if row.part.stored == "changes" else ""
    return texts, verb, {key: own for key, own in lists.items() if own}


@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(rows())
def test_form_to_text_to_form_keeps_what_was_typed_however_faulty(draft):
    work = Work("", draft)
    assert typed_in(draft_of(work.text)) == typed_in(draft)
    assert all(remark.field or "more faults" in remark.text for remark in work.faults)


@pytest.mark.parametrize(
    "line", ["very fine = -2", "very fine: -2", "very fine\t-2", "very fine, -2"]
)
def test_a_table_is_typed_with_any_separator(line):
    draft = draft_of(EVERY_KEY)
    draft.lists["tables"][0].texts["rows"] = f"\n{line}\n\nbig 1,000"
    assert Written(draft).data["tables"]["work"] == {"very fine": -2, "big": "1,000"}


@pytest.mark.parametrize(
    ("field", "text", "said"),
    [
        ("rule.0.outcome.0.when", "chek >= dc", "<mark>chek</mark>"),
        ("rule.0.target", "", "This needs a number or a formula."),
        ("rule.0.values.0.formula", "d20 +", "<mark>"),
        ("rule.0.inputs.0.name", "dc", "set twice"),
        ("rule.0.inputs.0.max", "many", "must be a whole number"),
        ("rule.0.outcome.1.changes.0.name", "fails", "Did you mean failures?"),
        ("name", "", "Name the system, like “"),
    ],
)
def test_a_fault_is_shown_at_its_field(workshop, field, text, said):
    page = opened(workshop.client(None)).press("check", {field: text})
    assert field.replace("inputs.0.name", "inputs.1.name") in page.invalid
    assert said in page.text
    assert page.press("text").press("form").fields[field] == text


def test_rows_are_added_moved_and_removed_with_what_was_typed(workshop):
    page = opened(workshop.client(None)).press("add rule.0.outcome", {"name": "Ours"})
    assert not page.invalid
    new = {"rule.0.outcome.1.name": "Triumph", "rule.0.outcome.1.when": "check > 25"}
    page = page.press("up rule.0.outcome.1", new).press("remove rule.0.outcome.1")
    data = tomllib.loads(page.press("download").text)
    assert data["name"] == "Ours"
    assert [one["name"] for one in data["rule"][0]["outcome"]] == ["Triumph", "Failure"]
    assert "no longer in the form" in page.press("remove rule.0.outcome.7").text


def test_the_crib_shows_only_formulas_that_can_be_read(workshop):
    crib = opened(workshop.client(None)).text.partition('id="crib"')[2]
    formulas = re.findall("<dt><code>(.*?)</code>", crib)
    assert len(formulas) > 10
    for formula in map(html.unescape, formulas):
        for one in [formula] if "(" in formula else formula.split(", "):
            assert parse_formula(one)


def test_the_rule_that_is_typed_in_is_the_one_tried(workshop):
    page = uploaded(workshop.client(None), EVERY_KEY)
    assert page.fields["trying"] == "build"
    assert "Succeeds 50.0% of the time" in page.press("check", {"editing": "1"}).text


def test_inputs_to_try_change_the_forecast_and_outlast_a_fault(workshop):
    page = opened(workshop.client(None), "/editor/clocks")
    assert "Usually 1 downtime activity" in page.press("check", {"inputs.segments": "1"}).text
    assert page.press("check", {"inputs.segments": "99"}).invalid == ["inputs.segments"]
    faulty = page.press("check", {"inputs.segments": "3", "rule.0.target": "?"})
    assert faulty.press("check", {"rule.0.target": "segments"}).fields["inputs.segments"] == "3"


def test_comments_are_kept(workshop):
    text = "# By us\n" + EVERY_KEY.replace("limit = 9", "limit = 9 # or so").replace("Hot.", "# no")
    page = uploaded(workshop.client(None), text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert "2 comments" in page.text
    assert page.press("download").text == text
    assert page.press("download", {"name": "New"}).text.startswith("# By us\n# limit: or so\n\n")


@pytest.mark.parametrize(
    "text", ["name = oops", 'nmae = "A"', "rule = 3", 'name = "A"\nNAME = "B"', "format = 2"]
)
def test_a_text_that_the_form_cannot_hold_stays_as_it_is(workshop, text):
    page = uploaded(workshop.client(None), text).press("form")
    assert "The form cannot show this text" in page.text
    assert page.fields["text"].splitlines() == text.splitlines()


def test_what_is_too_large_is_refused_and_the_work_is_kept(workshop):
    page = opened(workshop.client(None))
    long = page.press("text", {"about": "x" * 200_000})
    assert "past the limit" in long.text
    assert len(long.fields["about"]) == 200_000
    repeated = {"tables.0": "", "tables.0.name": "t", "tables.0.rows": "a\n" * 20_000}
    assert "past the limit" in page.press("check", repeated).text
    refused = page.press("check", {"name": "Ours"}, files={"upload": ("big", "#" * 70_000)})
    assert "past the limit" in refused.text
    assert refused.fields["name"] == "Ours"
    assert "Choose a file" in workshop.client(None).post("/editor/file").text


def test_only_the_game_master_starts_a_campaign_and_only_from_sound_rules(workshop):
    assert opened(workshop.client(None)).press("start").response.status_code == 403
    page = opened(workshop.client())
    assert "Fix them first" in page.press("start", {"rule.0.target": "?"}).text
    assert not workshop.site.campaigns.files()
    page.press("start", {"campaign": "The guild", "name": "Ours"}, follow_redirects=False)
    with Campaign.open(workshop.site.campaigns.files()["the-guild"]) as made:
        assert tomllib.loads(made.system.text)["name"] == "Ours"


def in_force(campaign):
    with Campaign.open(campaign.path) as now:
        return tomllib.loads(now.system.text)


def test_a_campaign_saves_only_the_change_that_was_reviewed(workshop):
    campaign = workshop.campaign("clocks", example=False)
    campaign.add_character("Vey", {"action": 4})
    page = opened(workshop.client(), "/campaigns/clocks/editor")
    assert "Nothing has changed" in page.press("review").text
    reviewed = page.press("review", {"sheet.0.max": "3"})
    assert "Vey" in reviewed.text
    again = reviewed.press("save", {"name": "Ours"})
    assert in_force(campaign)["sheet"]["action"]["max"] == 4
    assert "Saved." in again.press("save").text
    assert in_force(campaign)["sheet"]["action"]["max"] == 3
    assert page.press("review", {"name": "Older"}).response.status_code == 409
    assert in_force(campaign)["name"] == "Ours"


def test_players_get_no_editor_in_a_campaign(workshop):
    workshop.campaign("forge", example=False).add_character("Vey")
    fields = opened(workshop.client(), "/campaigns/forge/editor").fields
    for who, status in (("Vey", 403), ("reader", 403), (None, 401)):
        client = workshop.client(who)
        assert client.get("/campaigns/forge/editor").status_code == status
        answer = client.post("/campaigns/forge/editor", data=fields | {"do": "save"})
        assert answer.status_code == status
        assert "needed[" not in answer.text
