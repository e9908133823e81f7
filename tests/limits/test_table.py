"""docs/limits.md gives the true figures, and each limit holds from both sides."""

import re
from pathlib import Path

import pytest
from limits.probes import CHECK, MACHINE, OTHERS, PROBES, WEB, each, house

from gearwright import BadInput, Roll, advise, compare, ironkingdoms, nwod, quest, solve, sweep
from gearwright.core import limits
from gearwright.core.fields import fields_of
from gearwright.odds import branches, moves
from gearwright.systems import SYSTEMS, load

PAGE = Path(__file__).parents[2] / "docs" / "limits.md"


def test_the_table_gives_the_constants():
    rows = re.findall(r"^\|[^|]*\| (.+) \| ([\d,]+) \|$", PAGE.read_text("utf-8"), re.MULTILINE)
    constants = {what: probe.figure for what, probe in PROBES.items()} | OTHERS | WEB
    assert sorted(rows) == sorted((what, f"{figure:,}") for what, figure in constants.items())


@pytest.fixture
def ask(run, new_campaign):
    def asked(probe, n):
        if probe.system:
            campaign = new_campaign(probe.system)
            for name in ("Sums", "More sums"):
                campaign.save_action("roll", name, expression="d6")
        line = probe.line(n) if callable(probe.line) else probe.line.replace("{n}", str(n))
        return run(line) if isinstance(line, str) else run(*line)

    return asked


@pytest.mark.parametrize("what", [what for what, probe in PROBES.items() if probe.under != 0])
def test_up_to_the_limit_works(ask, what):
    ran = ask(PROBES[what], PROBES[what].under or PROBES[what].figure)
    assert ran.status == 0, ran.err


@pytest.mark.parametrize("what", PROBES)
def test_far_past_the_limit_is_refused_by_name(ask, what):
    probe = PROBES[what]
    ran = ask(probe, probe.past or 10 * probe.figure)
    assert (ran.status, ran.out) == (2, "")
    assert probe.named.lower() in ran.err.lower()
    assert re.search(rf"(?<![\d,]){probe.figure:,}(?!,?\d)", ran.err), ran.err
    assert len(ran.err) < 2_000


@pytest.mark.parametrize(
    "rule", [rule for name in SYSTEMS for rule in load(name).rules], ids=lambda rule: rule.command
)
def test_every_number_of_every_rule_has_a_range(rule):
    for field in fields_of(rule):
        for huge in (10**30, -(10**30)) if field.kind == "number" else ():
            with pytest.raises(BadInput, match=field.name):
                rule(**rule.examples[0]).changed(**{field.name: huge})


def test_a_roll_of_very_long_work_stops_unfinished(run):
    rolled = run(
        "quest invention --pool 1 --difficulty 100 --target 2000 --ruling leftover=carried --json"
    ).json
    assert (rolled["outcome"], rolled["actions"]) == ("unfinished", limits.TURNS_A_ROLL)


def test_too_many_branches_or_states_are_refused(monkeypatch):
    monkeypatch.setattr(branches, "MOST_BRANCHES", 5)
    with pytest.raises(BadInput, match="limit of 5 branches"):
        quest.Check(pool=5, difficulty=1).odds()
    monkeypatch.setattr(moves, "MOST_STATES", 3)
    with pytest.raises(BadInput, match="limit of 3 carried states"):
        quest.Invention(pool=2, difficulty=4, tier=1, rulings={"leftover": "carried"}).odds()


def test_a_machine_of_too_much_work_is_refused(run, monkeypatch):
    monkeypatch.setattr("gearwright.systems.nwod.schedule.MOST_WORK", 10_000)
    ran = run(each(f"{MACHINE} --odds", "--component 'Part {n}: simple, size 1'")(30))
    assert "limit of 10,000 steps for one machine" in ran.err


@pytest.mark.parametrize(
    ("question", "asked"),
    [
        ("forecast", lambda rule: rule.changed(pool=500).odds()),
        ("sweep", lambda rule: sweep(rule, pool=range(1, 60))),
        ("sweep", lambda _: sweep(Roll("d6"), expression=["d20", "d30", "d40"])),
        ("search", lambda rule: solve(rule, "pool", chance=1)),
        ("comparison", lambda rule: compare(rule, *["time=added"] * 8)),
        ("advice", lambda rule: advise(rule)),
    ],
)
def test_cells_that_each_fit_share_one_allowance_of_work(monkeypatch, question, asked):
    rule = nwod.Check(pool=5)
    monkeypatch.setattr(limits, "WORK_BUDGET", 1_000_000)
    with pytest.raises(BadInput, match=f"This {question} is past the limit of 1,000,000 steps"):
        asked(rule)
    assert rule.odds().chance == pytest.approx(1 - 0.7**5)


@pytest.mark.parametrize("flag", ["--format", "--seed", "--campaign", "--house-rules", "--by", ""])
def test_a_refusal_repeats_only_a_little_of_a_huge_value(run, flag):
    ran = run(f"{CHECK} {flag}", "x" * 100_000)
    assert ran.status in (1, 2)
    assert len(ran.err) < 1_000


@pytest.mark.parametrize("part", [".a", ' . "a\\""', ".'.'"])
def test_an_endless_dotted_key_never_reaches_the_toml_reader(run, monkeypatch, part):
    monkeypatch.delattr("tomllib.loads")
    ran = run(house(f"a{part * 30_000} = 1"))
    assert "past the limit of 8 levels" in ran.err


def test_house_rules_given_as_data_have_the_same_limits():
    catalogue = {f"Thing {n}": 1 for n in range(1_000)}
    with pytest.raises(BadInput, match="limit of 300 entries"):
        quest.Check(pool=1, difficulty=1, house_rules={"tables": {"catalogue": catalogue}})


def test_thousands_of_faults_are_cut_short():
    feats = {f"Feat {n}": {"feats": [f"Lost {k}" for k in range(50)]} for n in range(100)}
    with pytest.raises(BadInput) as refusal:
        ironkingdoms.Proficiency(levels=["rogue=1"], house_rules={"tables": {"feats": feats}})
    assert len(refusal.value.problems) == 50
