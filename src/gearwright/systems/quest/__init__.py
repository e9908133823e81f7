"""The engineering forum quest: pools of d6s."""
