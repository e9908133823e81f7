"""Tables as a game master kept them, and whether a refusal says what would help."""

import pytest

from gearwright import BadInput, Campaign


@pytest.fixture
def game(tmp_path):
    with Campaign.create(tmp_path / "a", system="quest") as campaign:
        yield campaign


def refusal(game, kind, table):
    with pytest.raises(BadInput) as refused:
        game.import_table(kind, table)
    return refused.value


def test_stock_may_be_called_resources(game):
    game.import_table("stock", b"Resource,Amount\nGold,5")
    assert game.names("stock") == ["Gold"]


def test_an_amount_for_each_turn_is_told_its_two_headings(game):
    error = refusal(game, "stock", b"Name,Amount,Per turn\nGold,5,2")
    assert "'income' if it is added each turn, or 'refill'" in str(error)
    assert "describe" not in str(error)
    assert error.problems[-1].field == "skip"


def test_a_table_of_inventions_is_told_that_it_starts_none(game):
    assert "projects that exist already" in str(refusal(game, "project", b"Invention,Tier\nPump,1"))


def test_a_doubt_about_secrecy_is_not_said_to_be_settled_with_the_rest(game):
    assert "doubtful" not in str(refusal(game, "character", b"Name,Mind,GM notes\nIlse,3,heir"))
    assert "doubtful" in str(refusal(game, "character", b"Name,Mind,Age\nIlse,3,31"))
