"""What players read when a sheet is hidden."""


def test_hiding_a_sheet_does_not_say_that_its_values_are_gone(new_campaign):
    game = new_campaign("ironkingdoms", example=True)
    name = game.players.names("character")[0]
    told = game.set(name, {"hidden": "yes"}).for_players
    assert [step.text for step in told.steps] == ["Hidden: yes"]


def test_a_value_that_was_cleared_is_still_told(new_campaign):
    game = new_campaign()
    game.add_character("Greta", {"mind": 2, "trait.Luck": "+1", "trait.Debt": "-1"})
    told = game.set("Greta", {"trait.Luck": ""}).for_players
    assert [step.text for step in told.steps] == ["Trait, Luck: none"]
