def test_resolve_given_at_the_start_limits_the_rolls_or_is_said_not_to(new_campaign):
    campaign = new_campaign("nwod", example=True)
    work = {"by": "Tom", "tier": "reproduction", "size": 9, "complexity": "simple", "resolve": 3}
    assert any("Resolve" in effect for effect in campaign.start("craft", "Cart", **work).effects)
    rolled = campaign.work("Cart", rulings={"roll_limit": "resolve"}, dice=[2] * 6)
    assert "2 rolls left" in rolled.verdict


def test_a_saved_actions_lists_are_read_as_any_others(new_campaign):
    campaign = new_campaign("quest", example=True)
    campaign.save_action("check", "Peek", by="Otto", using="mind", difficulty=1)
    campaign.set("Peek", {"modifiers": "Rain, heavy=-1, Lamp=+2", "using": "mind, engineering"})
    parts = {p.label: p.amount for step in campaign.roll_action("Peek").steps for p in step.parts}
    assert parts.items() >= {"Rain, heavy": -1, "Lamp": 2, "Engineering": 4}.items()
