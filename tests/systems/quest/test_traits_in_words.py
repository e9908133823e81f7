import pytest

from gearwright import BadInput
from gearwright.systems.quest.traits import Trait


@pytest.mark.parametrize(
    ("typed", "bonus", "words", "hidden"),
    [
        ("Lost an eye at Varn, in 1604", 0, "Lost an eye at Varn, in 1604", False),
        ("Owes the guild, hidden", 0, "Owes the guild", True),
        ("no dice", 0, "", False),
        ('+1, for crafting, "Never shakes, even cold"', 1, "Never shakes, even cold", False),
        ('Known as "Red"', 0, "Known as 'Red'", False),
    ],
)
def test_a_trait_may_be_words_and_reads_back(typed, bonus, words, hidden):
    trait = Trait.typed(typed, 1)
    assert (trait.bonus, trait.words, trait.hidden) == (bonus, words, hidden)
    assert Trait.typed(str(trait), 1) == trait


@pytest.mark.parametrize("typed", ["+1, fro crafting", "Crafting +1", "Spy, hiden", "Spy, secret"])
def test_a_mistyped_clause_is_not_taken_for_words(typed):
    with pytest.raises(BadInput, match="not part of a trait"):
        Trait.typed(typed, 1)


def test_words_add_nothing_to_a_pool_and_hidden_ones_leave_no_trace(new_campaign):
    campaign = new_campaign("quest")
    traits = {"trait.Scarred": "Lost an eye", "trait.Spy": "Reports to the Duke, hidden"}
    campaign.add_character("Ines", {"mind": 2, **traits, "trait.Debt": "Owes the guild, hidden"})
    rolled = campaign.roll("check", by="Ines", using="mind", difficulty=1)
    assert [part.label for step in rolled.steps for part in step.parts] == ["Mind"]
    assert campaign.players.show("Ines").traits == {"Scarred": "“Lost an eye”"}
    assert campaign.verify().sound
