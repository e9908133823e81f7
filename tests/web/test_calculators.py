import csv
import io
import re
from math import comb
from urllib.parse import parse_qs, urlsplit

import pytest
from web_forms import form_in, links_in, text_of

from gearwright import quest
from gearwright.systems import SYSTEMS, load
from gearwright.web import questions

CHECK = "/calculators/quest/check"
LAB = "/lab/quest/check"
PASTES = r"(?s)<pre.*?</pre>"
RULES_API = "/api/v1/systems/quest/rules"


@pytest.fixture
def anyone(workshop):
    return workshop.client(None)


def at_least(successes, pool):
    """Each d6 succeeds on 5 or 6."""
    return sum(comb(pool, n) * 2 ** (pool - n) for n in range(successes, pool + 1)) / 3**pool


def fault_beside(page, field):
    return re.search(rf'id="inputs-{field}-about">\s*<p class="fault">(.*?)</p>', text_of(page))[1]


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_rule_has_a_calculator_and_a_lab_that_answer_at_once(anyone, system):
    listed = links_in(anyone.get("/calculators")) + links_in(anyone.get("/lab"))
    for rule in load(system).rules:
        for tool in ("calculators", "lab"):
            address = f"/{tool}/{system}/{rule.command}"
            page = anyone.get(address)
            assert address in listed
            assert (page.status_code, "[b]" in page.text.lower()) == (200, True), address


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_form_sent_whole_without_script_means_what_its_example_does(anyone, system):
    for rule in load(system).rules:
        first = anyone.get(f"/calculators/{system}/{rule.command}")
        address, values = form_in(first, "inputs")
        again = anyone.get(address, params=values)
        assert re.findall(PASTES, again.text) == re.findall(PASTES, first.text) != []


def test_the_address_holds_inputs_rulings_house_rules_and_a_deadline(anyone):
    assert f"{at_least(2, 5):.1%}" in anyone.get(f"{CHECK}?pool=5&difficulty=2").text
    easier = {"pool": 1, "difficulty": 1, "house_rules": "[tables]\nsuccess_on = 4"}
    assert "Succeeds 50.0%" in anyone.get(CHECK, params=easier).text
    work = {"pool": 8, "difficulty": 2, "tier": 3}
    odds = quest.Invention(**work, rulings={"leftover": "carried"}).odds(within=11)
    asked = work | {"ruling.leftover": "carried", "within": 11}
    assert odds.answer in anyone.get("/calculators/quest/invention", params=asked).text
    assert "Averages 7;" in anyone.get("/calculators/roll?expression=2d6").text
    assert anyone.get("/calculators/reign/check", params={"pool": "8+MD"}).status_code == 200


def test_a_roll_gets_an_address_that_repeats_it_and_real_dice_can_be_typed(anyone):
    rolled = anyone.get(f"{CHECK}?pool=6&difficulty=2&seed=new")
    seed = int(parse_qs(urlsplit(str(rolled.url)).query)["seed"][0])
    faces = [int(face) for face in re.findall(r'aria-label="(\d) on a d6', rolled.text)]
    assert faces == quest.Check(pool=6, difficulty=2).roll(seed=seed).dice
    few = anyone.get(f"{CHECK}?pool=3&difficulty=2&dice=5,6")
    assert 'for="more">Roll 1d6' in few.text
    assert 'id="odds"' in few.text


def test_the_master_die_is_chosen_again_over_the_same_dice(anyone):
    page = anyone.get("/calculators/reign/check?pool=3&master_die=yes&dice=2,2,9")
    other = [link for link in links_in(page) if "choices=" in link][1]
    assert "Success: 3x2" in page.text
    assert "Success: 2x9" in anyone.get(f"/calculators/reign/check{other}").text


@pytest.mark.parametrize(
    ("address", "field", "text"),
    [
        (CHECK, "pool", "<b>many"),
        (CHECK, "pool", "100000"),
        (CHECK, "house_rules", "pyproject.toml"),
        (CHECK, "house_rules", "[tables]\nnonsense = 1"),
        ("/calculators/quest/invention", "within", "soon"),
        ("/calculators/quest/invention", "within", "nan"),
        (LAB, "lab.down_values", "1..x"),
        (LAB, "lab.down", "rules"),
        (f"{LAB}?lab.ask=solve", "lab.chance", "120"),
        (f"{LAB}?lab.ask=compare", "lab.house_rules", "[tables]\nnonsense = 1"),
    ],
)
def test_a_fault_stands_beside_its_field(anyone, address, field, text):
    path, _, query = address.partition("?")
    given = parse_qs(query) | {"pool": 5, "difficulty": 2, field: text}
    page = anyone.get(path, params=given | ({"tier": 1} if "invention" in path else {}))
    assert page.status_code == 400
    assert fault_beside(page, field)
    assert "<b>many" not in page.text


def test_the_heat_map_and_its_downloads_hold_the_exact_chances(anyone):
    grid = f"{LAB}?difficulty=2&lab.down=pool&lab.down_values=2..4&lab.across=difficulty"
    grid += "&lab.across_values=1,2"
    cells = re.findall(r'<td class="shade-\d">(.*?)</td>', anyone.get(grid).text)
    exact = [at_least(difficulty, pool) for pool in (2, 3, 4) for difficulty in (1, 2)]
    assert cells == [f"{chance:.1%}" for chance in exact]
    table = csv.DictReader(io.StringIO(anyone.get(f"{grid}&format=csv").text))
    assert [float(row["chance"]) for row in table] == pytest.approx(exact)
    assert anyone.get(f"{grid}&format=png").content.startswith(b"\x89PNG")
    chart = anyone.get(f"{CHECK}?format=svg")
    assert "<svg" in chart.text
    assert chart.headers["content-disposition"] == 'attachment; filename="check.svg"'


def test_the_lab_solves_compares_and_advises(anyone):
    least = next(pool for pool in range(1, 50) if at_least(2, pool) >= 0.9)
    solved = anyone.get(f"{LAB}?difficulty=2&lab.ask=solve&lab.chance=90%25")
    assert re.search(rf'class="upshot strong">\D*{least} ', solved.text)
    invention = "/lab/quest/invention?lab.ask="
    assert "actions sooner" in anyone.get(f"{invention}compare&other.leftover=carried").text
    assert "Choose another reading" in anyone.get(f"{invention}compare").text
    assert "depends on the rulings Leftover successes" in anyone.get(f"{invention}rulings").text
    assert "Best: " in anyone.get(f"{invention}advice").text


def test_the_api_asks_the_lab_the_same_questions(anyone):
    def ask(question, **body):
        return anyone.post(f"{RULES_API}/check/{question}", json=body)

    given = {"inputs": {"pool": 4, "difficulty": 2}}
    rows = ask("sweep", **given, over={"pool": "2..3"}).json()["rows"]
    assert [row["chance"] for row in rows] == pytest.approx([1 / 9, 7 / 27])
    assert ask("solve", **given, name="pool", chance=0.25).json()["solution"] == 3
    other = {"tables": {"success_on": 4}}
    assert ask("compare", **given, other_house_rules=other).json()["rows"][1]["chance"] == (
        pytest.approx(11 / 16)
    )
    assert ask("advise", **given).json()["now"]["chance"] == pytest.approx(at_least(2, 4))
    assert ask("sweep?format=csv", **given, over={"pool": [2]}).text.startswith("pool,")


def test_a_sweep_is_bounded_and_reads_no_file(anyone, tmp_path):
    def refusal(over):
        body = {"inputs": {"pool": 4, "difficulty": 2}, "over": over}
        return anyone.post(f"{RULES_API}/check/sweep", json=body).json()["problems"][0]["text"]

    (tmp_path / "ours.toml").write_text("[tables]\nsuccess_on = 4")
    assert "sweep inputs and rulings" in refusal({"rules": [str(tmp_path / "ours.toml")]})
    assert f"limit of {questions.MOST_CELLS}" in refusal({"pool": "1..100", "difficulty": "1..10"})


def sent_again(client, address, changes):
    action, values = form_in(client.get(address), "inputs")
    return client.get(action, params=values | changes)


@pytest.mark.parametrize("tool", ["calculators", "lab"])
def test_an_example_value_gives_way_to_like(anyone, tool):
    page = sent_again(anyone, f"/{tool}/quest/invention", {"like": "steam tank"})
    assert (page.status_code, form_in(page, "inputs")[1]["tier"]) == (200, "")
    tank = quest.Invention(pool=8, difficulty=2, like="Steam tank").odds()
    assert tank.duration.median == 55
    assert f"{tank.duration.mean:.1f}" in page.text


def test_a_typed_value_is_never_cleared(anyone):
    changed = sent_again(anyone, "/calculators/quest/invention", {"like": "steam tank", "tier": 2})
    linked = anyone.get("/calculators/quest/invention?pool=8&difficulty=2&tier=3&like=steam+tank")
    assert [form_in(page, "inputs")[1]["tier"] for page in (changed, linked)] == ["2", "3"]


def test_an_example_like_gives_way_to_typed_values(anyone):
    typed = {"tier": "reproduction", "complexity": "simple"}
    page = sent_again(anyone, "/calculators/nwod/craft", typed)
    assert (page.status_code, form_in(page, "inputs")[1]["like"]) == (200, "")


def test_a_sweep_of_like_is_not_held_to_the_example_tier(anyone):
    swept = {"lab.down": "like", "lab.down_values": "flintlock,steam tank", "lab.across": ""}
    page = sent_again(anyone, "/lab/quest/invention", swept | {"format": "csv"})
    means = [float(row["duration.mean"]) for row in csv.DictReader(io.StringIO(page.text))]
    each = [
        quest.Invention(pool=8, difficulty=2, like=n).odds() for n in ("flintlock", "steam tank")
    ]
    assert means == pytest.approx([odds.duration.mean for odds in each])


def test_no_filled_field_is_ignored(anyone):
    page = sent_again(anyone, LAB, {"lab.across": "", "lab.across_values": "1..3"})
    assert "Choose what takes these values" in fault_beside(page, "lab.across_values")
    assert anyone.get(f"{CHECK}?pool=2&difficulty=1&dice=5,6&seed=3").status_code == 400


def test_a_campaigns_lab_follows_its_house_rules_and_says_whose_rules_they_are(workshop):
    workshop.campaign().use_house_rules({"tables": {"success_on": 4}})
    player = workshop.client("Greta")
    links = links_in(player.get("/campaigns/quest/lab"))
    own = next(link for link in links if link.startswith(f"{LAB}?"))
    asked = "pool=1&difficulty=1&lab.ask=rulings"
    for address, name, chance in [
        (f"{own}&{asked}", "Your house rules", "50.0%"),
        (f"{LAB}?{asked}&lab.ask=compare&other.leftover=carried", "Published rules", "33.3%"),
    ]:
        table = player.get(f"{address}&format=csv").text
        assert (name in table, "in force" in table) == (True, False)
        assert chance in player.get(address).text
