"""The game master's page for the bot."""

import re

from gearwright.hosting.channels import Channels

PAGE = "/campaigns/quest/discord"


def test_the_game_master_alone_makes_a_code_and_releases_a_channel(workshop):
    campaign, channels = workshop.campaign(), Channels(workshop.site.campaigns.folder)
    for who in ("Greta", "reader"):
        other = workshop.client(who)
        assert other.get(PAGE).status_code == 403
        assert other.post(PAGE, data={":do": "code"}).status_code == 403
    master = workshop.client()
    code = re.search(r'id="claim-code" value="(.*?)"', master.post(PAGE, data={":do": "code"}).text)
    assert channels.claim(code[1], 7, "<b>forge", 1).plays(campaign)
    assert "#&lt;b&gt;forge" in master.get(PAGE).text
    master.post(PAGE, data={":do": "release", "channel": "7"})
    assert channels.every() == []
