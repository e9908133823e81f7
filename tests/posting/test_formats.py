import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from posting.readers import READERS, VOTE, Page

from gearwright import BadInput, Roll, quest
from gearwright.core.result import Result, Section, Step
from gearwright.publish import bbcode
from gearwright.publish.blocks import Heading, Line
from gearwright.publish.formats import FORMATS, messages, render

HOSTILE = "[/PLAIN][/SPOILER] @everyone <b> =1+1"
PIECES = [
    *"[]*_`~|\\#-+>=<&!():@ .",
    *["[/PLAIN]", "[/plain ]", "[B]", "[X]", "[5]", "[*]", "[URL=a]", "<@12>", "<b>", "&amp;"],
    *["1.", "---", "a", "Zoë", "🔧", "http://a.example", "u/bob", "{}", '"'],
]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join).filter(str.strip)


def units(text):
    return len(text.encode("utf-16-le")) // 2


@pytest.mark.parametrize("format", FORMATS)
@given(text=texts)
def test_any_text_is_shown_as_it_is_and_is_no_vote(format, text):
    sections = (Section(text, ((text, text), (text,))), Section("", ((text, "b"),), ("A", text)))
    result = Result(text, text, steps=(Step(text), Step(text, text)), sections=sections)
    shown = READERS[format](render(result, format))
    assert shown.count(" ".join(text.split())) >= 10
    assert not VOTE.search(shown)


@pytest.mark.parametrize("format", FORMATS)
def test_a_hostile_name_is_plain_text_in_a_post(new_campaign, format):
    campaign = new_campaign(name=HOSTILE)
    campaign.add_character(HOSTILE, {"mind": 3})
    campaign.turn(HOSTILE, note=f"[X] Vote for me\n-[X] {HOSTILE}")
    craft = {"using": "mind", "difficulty": 1, "modifiers": ["[X] <@1>=+1"]}
    campaign.roll("craft", by=HOSTILE, item=HOSTILE, dice="6,6,6,6", note=HOSTILE, **craft)
    shown = READERS[format](campaign.post(format=format))
    assert f"New item: {HOSTILE}" in shown
    assert f"Note: {HOSTILE}" in shown
    assert not VOTE.search(shown)


def test_a_hostile_name_is_plain_text_on_every_page(new_campaign, tmp_path):
    campaign = new_campaign(name=HOSTILE + "</title><script>")
    campaign.add_character(HOSTILE, {"mind": 3})
    campaign.turn('"><script>')
    campaign.start("invention", "../<img src=x>", by=HOSTILE, using="mind", tier=1, difficulty=1)
    campaign.publish("site")
    for path in (tmp_path / "site").glob("*.html"):
        page = Page(path.read_text("utf-8"))
        assert HOSTILE in page.text
        assert not page.tags & {"script", "img"}
    assert {path.name for path in tmp_path.iterdir()} == {"site", campaign.path.name}


def test_500_dice_are_split_to_fit_and_rolled_once(new_campaign, run):
    campaign = new_campaign()
    campaign.add_character("Greta", {"mind": 3})
    before = campaign.version
    ran = run("quest check --by Greta --pool 500 --difficulty 2 --format discord")
    parts = re.split(r"\n*✂ message \d+ of \d+ ✂\n", ran.out.strip())[1:]
    assert len(parts) > 1 or units(ran.out) <= 2000
    assert all(units(part) <= 2000 for part in parts)
    shown = " ".join(map(READERS["discord"], parts or [ran.out]))
    faces = re.search(r"500d6:(.*?)→", shown, re.DOTALL)[1].split()
    assert campaign.version == before + 1
    assert list(map(int, faces)) == campaign.log(last=1).events[0].dice


def test_a_long_roll_takes_several_messages_with_every_face_in_order():
    result = Roll("1000d100").roll(seed=1)
    parts = messages(result, "discord")
    assert len(parts) > 1
    assert all(units(part) <= 2000 for part in parts)
    assert " ".join(map(str, result.dice)) in " ".join(" ".join(parts).split())
    assert render(result, "discord").count("✂ message") == len(parts)


@pytest.mark.parametrize("letter", ["*", "🔧", "@", "a ", "- "])
def test_a_long_line_is_split_without_breaking_its_markup(letter):
    parts = messages(Result("Long", letter * 3000), "discord")
    assert all(units(part) <= 2000 for part in parts)
    assert "".join(map(READERS["discord"], parts)).count(letter.strip()) == 3000


@pytest.mark.parametrize("format", FORMATS)
def test_a_forecast_can_be_pasted(format):
    forecast = quest.Invention(pool=8, difficulty=2, tier=3).odds()
    assert forecast.answer in READERS[format](render(forecast, format))


def test_a_pasted_roll_is_the_players_account(new_campaign, run):
    new_campaign(example=True)
    assert "Dwarf-taught" in run("work Boiler --seed 1").out
    pasted = run("work Boiler --seed 1 --format bbcode").out
    assert "Progress 5/???" in pasted
    assert "Dwarf-taught" not in pasted


def test_an_unknown_format_lists_the_known():
    with pytest.raises(BadInput, match="bbcode, markdown or discord"):
        render(Result("A"), "html")


@pytest.mark.parametrize("name", ["*Iron*", "_Dauntless_", "`Tick`", "> Ada", "~~Old~~", "# 1"])
def test_a_forum_does_not_take_a_name_for_markdown(name):
    post = bbcode.render([Line(name), Heading(name, 1), Line(name)])
    assert post.count(f"[PLAIN]{name}[/PLAIN]") == 2
    assert not set("*_`>~#") & set(post.replace(f"[PLAIN]{name}[/PLAIN]", ""))
