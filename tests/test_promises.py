"""Programs written against a release, and files stored with one, keep working."""

import json
import shutil
from pathlib import Path

import pytest
import surface
from make_fixtures import remembered

import gearwright
from gearwright import Campaign
from gearwright.campaign.events import FORMAT
from gearwright.hosting.channels import Channel
from gearwright.systems import SYSTEMS
from gearwright.web.links import Links

FIXTURES = Path(__file__).parent / "fixtures"
VERSIONS = [FIXTURES / f"format-{n}" for n in range(1, FORMAT + 1)]
CAMPAIGNS = [path for version in VERSIONS for path in sorted(version.glob("*.gearwright"))]


def test_nothing_public_is_removed_or_added_unawares():
    now, promised = surface.surface(), surface.recorded()
    assert sorted(promised - now) == [], "Programs rely on these. Keep them working."
    assert sorted(surface.documented(now) - promised) == [], (
        "If these are for ever, run 'python tests/surface.py'."
    )


def test_every_public_name_is_in_the_reference():
    page = (Path(__file__).parent.parent / "docs" / "library.md").read_text("utf-8")
    names = [*gearwright.__all__, *surface.CAMPAIGN]
    names += [name for system in SYSTEMS for name in getattr(gearwright, system).__all__]
    assert [n for n in names if not any(f"{mark}{n}" in page for mark in "`.")] == []


def assert_whole(campaign, expected):
    for side, view in (("master", campaign), ("players", campaign.players)):
        now, then = remembered(view), expected[side]
        assert (now["events"], now["things"].keys()) == (then["events"], then["things"].keys())
        for name, values in then["things"].items():
            assert values.items() <= now["things"][name].items(), name
    assert campaign.verify().sound
    open_projects = [card for card in campaign.status().projects if not card.outcome]
    for project in open_projects:
        assert campaign.work(project.name, seed=1).event == campaign.version


@pytest.mark.parametrize("stored", CAMPAIGNS, ids=lambda path: f"{path.parent.name} {path.stem}")
def test_a_stored_campaign_opens_whole_and_plays_on(stored):
    with Campaign.open(shutil.copy(stored, ".")) as campaign:
        assert_whole(campaign, json.loads(stored.with_suffix(".expected.json").read_bytes()))


def test_every_format_has_a_campaign_of_each_system():
    for version in VERSIONS:
        assert {path.stem for path in CAMPAIGNS if path.parent == version} >= set(SYSTEMS)


@pytest.mark.parametrize("version", VERSIONS[1:], ids=lambda folder: folder.name)
def test_a_stored_system_file_means_the_same(version):
    rule = gearwright.system_file(version / "system-file.toml").rule("forge", {"skill": 20})
    # Every check gains at least 9, and none is a flaw.
    assert rule.odds().chance == pytest.approx(1)
    assert rule.roll(dice=[1]).progress == 9


@pytest.mark.parametrize("version", VERSIONS[1:], ids=lambda folder: folder.name)
def test_a_stored_link_and_a_stored_seat_still_open_their_campaign(version):
    with Campaign.open(shutil.copy(version / "quest.gearwright", Path.cwd())) as campaign:
        here = json.dumps(str(campaign.path))
        links, channel = (
            (version / name).read_text().replace('"quest.gearwright"', here)
            for name in ("links.json", "channel.json")
        )
        Path("links.json").write_text(links)
        link = Links(Path()).find(json.loads(links)["links"][0]["token"])
        assert (link.opens(campaign), link.trusted) == (True, True)
        claimed = Channel.model_validate_json(channel)
        assert (claimed.plays(campaign), claimed.seats[2].name_in(campaign)) == (True, "Greta")


@pytest.mark.parametrize("version", VERSIONS, ids=lambda folder: folder.name)
def test_a_stored_export_imports_whole(version):
    with Campaign.import_("copy.gearwright", (version / "export.json").read_bytes()) as campaign:
        assert_whole(campaign, json.loads((version / "quest.expected.json").read_bytes()))
        assert campaign.rulebook.rulings["leftover"] == "carried"


@pytest.mark.parametrize("version", VERSIONS, ids=lambda folder: folder.name)
def test_stored_house_rules_mean_the_same(run, version):
    check = gearwright.quest.Check(pool=2, difficulty=1, house_rules=version / "house-rules.toml")
    assert check.odds().chance == pytest.approx(0.75)
    for every_key in version.glob("*.every-key.toml"):
        assert run("house-rules check", every_key).status == 0
