"""The balance lab: house rules, sweeps, solving, comparing and advice."""
