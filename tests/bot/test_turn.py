"""A whole turn in Discord: the ballot, a pasted tally with a tie, its rolls and the post."""

from bot.simulated import buttons, in_a_loop, private, server, told


@in_a_loop
async def test_from_the_ballot_to_the_post(new_campaign):
    campaign = new_campaign(example=True)
    campaign.save_action("none", "Mind the shop", by="Otto", yields={"Gold": 10})
    async with server(campaign, "Otto") as table:

        async def paste(who, *boxes):
            form = await table.slash(who, "resolve")
            return await who.submit_modal(form, {f"box-{n}": t for n, t in enumerate(boxes)})

        await table.ask(table.first, "ballot")
        line = next(one for one in table.last.content.splitlines() if one.startswith("[ ] Boiler"))
        tally = f"[X] Plan Brass\n-[X] {line[4:]} x2\nVotes: 3\n[X] Mind the shop\nVotes: 3"
        assert "game master" in told(await paste(table.first, tally))
        assert "like 5=Boiler" in told(await paste(table.master, tally, "", "Boiler"))
        too_dear = await paste(table.master, "[X] The kettle", "", "1=Boiler x99")
        assert "short" in told(too_dear)
        assert not any(map(buttons, private(too_dear)))

        tie = private(await paste(table.master, tally))[-1]
        assert list(buttons(tie)) == ["Plan Brass wins", "Mind the shop wins"]
        shown = await table.master.click(tie, label="Plan Brass wins")
        assert "The bill" in told(shown)
        before, roll = campaign.version, buttons(private(shown)[-1])["Roll all"]["custom_id"]
        assert "game master" in told(await table.press(table.first, roll))
        assert "2 rolls made" in told(
            await table.master.click(private(shown)[-1], label="Roll all")
        )
        await table.press(table.master, roll)
        assert campaign.version == before + 2
        assert table.text.count("Invention: Boiler") == 2
        table.workshop.plans.clear()
        assert "no longer kept" in told(await table.press(table.master, roll))
        await table.ask(table.master, "post")
        assert "Plan Brass" in table.text
