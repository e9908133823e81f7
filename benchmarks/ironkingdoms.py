"""Duel forecasts."""

from benchmarks.measuring import Figure, milliseconds


def _forecast(rule, side, **terms):
    return f"ironkingdoms.{rule}(first={side}, second={side}, **{terms}).odds().duration"


def measure():
    pistol = {"damage": "2d6", "threat": 19, "multiplier": 3}
    bare = {"hp": 120, "attack": 8, "ac": 14, **pistol}
    fighter = {"hp": 120, "levels": ["fighter=12"], "dex": 16, "armor": "greatcoat", **pistol}
    rogue = {**fighter, "levels": ["rogue=14"], "skills": ["intimidate=10"], "damage": "2d8"}
    small = {"hp": 5, "damage": "1d4"}
    warm_up = _forecast("Duel", small) + "\n" + _forecast("Shootout", bare | small)
    duel = f"ironkingdoms.Duel(first={fighter}, second={rogue}).odds().duration"
    yield Figure("A whole duel at 120 hit points", milliseconds(duel, warm_up), "ms", 50)
    shootout = _forecast("Shootout", bare, judged=True)
    yield Figure("A judged shootout at 120 hit points", milliseconds(shootout, warm_up), "ms", 50)
