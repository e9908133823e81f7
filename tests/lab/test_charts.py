import io
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

from gearwright import BadInput, Roll, advise, compare, nwod, quest, reign, solve, sweep
from gearwright.publish.charts import chart
from gearwright.publish.drawing import drawn

INVENTION = quest.Invention(pool=8, difficulty=2, tier=2)
CRAFT = nwod.Craft(like="musket", size=3, attribute=2, crafts=2)
REPORTS = {
    "totals": lambda: Roll("100d20").odds(),
    "work that may fail": lambda: CRAFT.odds(within=12),
    "work that never ends": lambda: INVENTION.changed(pool=1).odds(),
    "lines": lambda: sweep(INVENTION, pool=range(12), rules=["leftover=carried"]),
    "only endless cells": lambda: sweep(INVENTION, pool=[0, 1]),
    "words": lambda: sweep(CRAFT, blueprint=None),
    "dense": lambda: sweep(INVENTION, pool=range(45), difficulty=[1, 2]),
    "no dice": lambda: sweep(reign.Design(), armor=range(3), hp=[10, 20]),
    "comparison": lambda: compare(INVENTION.changed(pool=1), "leftover=carried"),
    "solution": lambda: solve(INVENTION, "pool", chance=0.8, within=10),
    "advice": lambda: advise(CRAFT),
}


@pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
@pytest.mark.parametrize("name", REPORTS)
def test_each_kind_of_report_is_drawn(name):
    assert ElementTree.fromstring(chart(REPORTS[name](), "svg")).tag.endswith("svg")


def test_a_heat_map_writes_each_figure_in_its_cell():
    (plot,) = drawn(sweep(INVENTION, pool=[8, 9], difficulty=[0, 2], within=10)).axes
    assert {text.get_position(): text.get_text() for text in plot.texts} == {
        (0.5, 0.5): "–",
        (1.5, 0.5): "72.2%",
        (0.5, 1.5): "–",
        (1.5, 1.5): "90.0%",
    }


def test_a_curve_passes_through_the_forecast():
    (line,) = drawn(INVENTION.odds()).axes[0].lines
    assert dict(line.get_xydata())[10] == pytest.approx(INVENTION.odds(within=10).within)


def test_plot_forecasts_and_keeps_json_clean(run):
    ran = run("quest check --pool 3 --difficulty 2 --plot Odds.PNG --json")
    assert ran.json["odds"]["success"] == pytest.approx(7 / 27)
    assert Path("Odds.PNG").read_bytes().startswith(b"\x89PNG")


def test_a_users_text_is_not_read_as_mathematics_or_markup():
    check = quest.Check(pool=3, difficulty=2, modifiers=[r"$\bad$ <b> --> 歯車=1"])
    picture = ElementTree.fromstring(chart(sweep(check, pool=[3, 4]), "svg"))
    assert not [element for element in picture.iter() if element.tag.endswith("}b")]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--plot odds.jpg", ".png or .svg"),
        ("--plot nowhere/odds.svg", "Cannot write"),
        ("--plot odds.svg --seed 1", "leave out --seed"),
        ("--plot odds.svg --sweep pool=1 --sweep difficulty=1 --sweep lowered=0..30", "31 panels"),
    ],
)
def test_a_chart_that_cannot_be_made_leaves_nothing(run, flags, said):
    ran = run(f"quest check --pool 3 --difficulty 2 {flags}")
    assert (ran.status, ran.out, list(Path().iterdir())) == (2, "", [])
    assert said in ran.err


def test_a_roll_has_no_chart():
    with pytest.raises(BadInput, match="has a chart"):
        chart(INVENTION.roll(seed=1))


def test_a_sweep_without_a_chart_does_not_import_matplotlib():
    program = (
        "import sys; from gearwright.cli import main\n"
        "status = main('quest check --difficulty 1 --sweep pool=1..2'.split())\n"
        "sys.exit(status or 'matplotlib' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)


@pytest.mark.parametrize("name", ["odds.png", "odds.svg"])
def test_plot_replaces_only_a_chart_of_its_own_that_nobody_edited(run, name):
    def plot(pool):
        return run(f"quest check --pool {pool} --difficulty 2 --plot {name}")

    assert plot(3).status == 0
    first = Path(name).read_bytes()
    assert plot(4).status == 0
    assert Path(name).read_bytes() != first
    for content in (b"my map", first[:100] + b"!" + first[100:]):
        Path(name).write_bytes(content)
        ran = plot(5)
        assert (ran.status, "would be overwritten" in ran.err) == (2, True)
        assert [file.read_bytes() for file in Path().iterdir()] == [content]


def test_a_png_is_sound_with_its_digest_in_it():
    with Image.open(io.BytesIO(chart(INVENTION.odds()))) as picture:
        picture.verify()
    with Image.open(io.BytesIO(chart(INVENTION.odds()))) as picture:
        assert picture.text["Comment"].startswith("Gearwright chart ")
