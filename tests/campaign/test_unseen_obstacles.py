"""A refusal that only a secret causes is not worded to a player."""

import pytest

from gearwright import NotAllowed

CHECK = {"using": "mind", "difficulty": 1}


def test_a_secret_failure_is_not_told_by_refusing_the_next_attempt(new_campaign):
    game = new_campaign("atwc", example=True)
    attempt = {"device": "Orrery", "task": "maintain"}
    assert not game.roll("attempt", by="Adilet", dice=[1], secret=True, **attempt).succeeded
    asked = game.seat("Adilet").roll("attempt", **attempt)
    assert asked.kind == "request"
    assert asked.verdict.endswith("It goes to the game master.")
    with pytest.raises(NotAllowed):
        game.approve(asked.request)


def test_a_failure_that_players_saw_is_still_refused_with_its_reason(new_campaign):
    game = new_campaign("atwc", example=True)
    attempt = {"device": "Orrery", "task": "maintain"}
    game.roll("attempt", by="Adilet", dice=[1], **attempt)
    with pytest.raises(NotAllowed, match="already failed"):
        game.seat("Adilet").roll("attempt", **attempt)


def spent_in_secret(game, uses):
    for _ in range(uses):
        game.roll("check", by="Greta", traits=["Inspiration"], secret=True, **CHECK)
    return game


def test_uses_that_were_spent_in_secret_are_not_told(new_campaign):
    game = spent_in_secret(new_campaign(example=True), 3)
    assert game.seat("Greta").roll("check", traits=["Inspiration"], **CHECK).kind == "request"


def test_several_rolls_stop_without_telling_why(new_campaign):
    game = spent_in_secret(new_campaign(example=True), 2)
    game.start("invention", "Engine", by="Greta", tier=6, **CHECK)
    made = game.seat("Greta").work("Engine", times=3, traits=["Inspiration"])
    assert len(made.rolls) == 1
    assert made.stop.words == "Stopped, as the next roll needs a yes from the game master."


def test_a_player_who_consents_is_not_told_either(new_campaign):
    game = spent_in_secret(new_campaign(example=True), 3)
    asked = game.seat("Greta").work("Boiler", traits=["Inspiration"])
    with pytest.raises(NotAllowed, match=r"^That waits for the game master\.$"):
        game.seat("Otto").approve(asked.request)
