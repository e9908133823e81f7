"""The questions of `peers.py`, answered with a dice library's `Die` class.

Adding one turn at a time and dropping what has finished beats the libraries' own methods, and so
does keeping the integer weights small.
"""

import math
from collections import Counter

TIER_TARGETS = (5, 10, 15, 25, 40, 60)


class Answers:
    def __init__(self, die):
        self.die = die

    def tidy(self, weights, most):
        """A die with its outcomes held to `most`, and its weights in lowest terms."""
        held = Counter()
        for outcome, ways in weights.items():
            held[min(outcome, most)] += ways
        common = math.gcd(*held.values())
        return self.die({outcome: ways // common for outcome, ways in held.items()})

    def turns(self, gain, target):
        """Before each turn: the weights of the totals short of the target, and of all ways."""
        running, all_ways, ways_a_turn = {0: 1}, 1, sum(ways for _, ways in gain.items())
        while sum(running.values()) * 10**12 > all_ways:
            yield running, all_ways
            running = {n: ways for n, ways in (self.die(running) + gain).items() if n < target}
            all_ways *= ways_a_turn
        yield running, all_ways

    def going_on(self, gain, target):
        """The chance of needing more than 0, 1, 2... turns. Their sum is the mean."""
        turns = self.turns(self.tidy(gain, target), target)
        return [sum(running.values()) / all_ways for running, all_ways in turns]

    def action(self, pool, difficulty):
        return (pool @ self.die({0: 2, 1: 1})) // difficulty

    def invention(self, pool, target):
        return sum(self.going_on(self.action(pool, 3), target))

    def craft(self, assistants, quantity):
        """Eight dice of 10-again, and one more for each success on an assistant's five."""
        target, depth = 5 + 5 * quantity, 13
        ways = {n: 27 * 10 ** (depth - 1 - n) for n in range(1, depth)}
        ways |= {0: 7 * 10 ** (depth - 1), depth: 3}
        d10, extra, lent = self.die(ways), self.die({0: 1}), Counter()
        for dice in range(depth + 1 if assistants else 0):
            for successes, weight in extra.items():
                lent[successes] += weight * ways[dice] * 10 ** (depth * (depth - dice))
            extra += d10
        roll = self.tidy(8 @ d10, target)
        if assistants:
            for_one_die = self.tidy(lent, target)
            for _ in range(5 * assistants):
                roll = self.tidy(roll + for_one_die, target)
        return sum(self.going_on(roll, target))

    def clockwork(self, pool, complexity):
        no_set = math.perm(10, pool)
        return sum(self.going_on({0: no_set, 1: 10**pool - no_set}, complexity))

    def duel(self, attack, hp):
        """Against AC 14, with 2d6 that threatens on 19 and triples. Ways are out of 20³ × 36."""
        hits = 21 - (14 - attack)
        confirmed, felling = 2 * hits * 20, 2 * 2 * hits
        shot = Counter({0: (20 - hits) * 400 * 36, 36: (confirmed - felling) * 36})
        shot[hp] += felling * 36
        for damage, ways in (2 @ self.die(dict.fromkeys(range(1, 7), 1))).items():
            shot[damage] += (hits * 400 - confirmed) * ways
        standing = self.going_on(shot, hp)
        return sum((standing[n] - standing[n + 1]) ** 2 for n in range(len(standing) - 1))

    def sweep(self, most_dice):
        """One run to the highest tier serves all six."""
        total = 0
        for pool in range(4, most_dice + 1):
            for difficulty in (1, 2, 3):
                gain, targets = self.tidy(self.action(pool, difficulty), 60), list(TIER_TARGETS)
                for turn, (running, all_ways) in enumerate(self.turns(gain, 60)):
                    while targets and 10 * _short_of(targets[0], running) <= all_ways:
                        total += turn
                        del targets[0]
                    if not targets:
                        break
        return total

    def total(self, dice):
        totals = dict((dice @ self.die(dict.fromkeys(range(1, 21), 1))).items())
        return sum(total * ways for total, ways in totals.items()) / sum(totals.values())

    def weekly_craft(self, craft, price):
        week = Counter(check * 20 * (check >= 20) for check in range(craft + 1, craft + 21))
        return sum(self.going_on(week, price))


def _short_of(target, running):
    return sum(ways for total, ways in running.items() if total < target)
