"""Posts built at random from parts whose meaning is known."""

import random

import pytest

from gearwright import Campaign

NAMES = [
    *("Boiler", "Flintlock", "Water wheel", "Airship", "Loom", "Printing press", "Telescope"),
    *("Diving bell", "Cannon", "Sextant", "Furnace", "Glider", "Orrery", "Winch", "Kiln", "Pump"),
]
LINES = [("{}", 1), ("Work on the {}", 1), ("{} x2", 2), ("Otto: {} (3 actions)", 3)]
PLAIN = ["Workshop", "Forge", "Otto", "Research", "Personal actions"]
# Most of these are in no list of the reader's, so it can only know that it does not know them.
ADVERSE = ["Cancel", "Postpone these", "Pawn", "Melt down", "Gift to the duke", "If it rains"]
CHATTER = ["Too risky for me.", "I don't think we can wait, if the duke is right.", "Good luck!"]
QUOTES = [
    ('[QUOTE="Al, post: 1, member: 2"]\n', "\n[/QUOTE]"),
    ("[quote]", "[/quote]"),
    ("[SPOILER=Old vote]\n", "\n[/SPOILER]"),
    ("Al said:\n", "\nClick to expand..."),
]


class Post:
    """`meant` has the rolls that its writer wants. Each project is named at most once."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.names = self.random.sample(NAMES, len(NAMES))
        self.meant = {}
        # Whether a careful reader would have no question.
        self.plain = True
        self.text = self.pick([self.forum_post, self.forum_post, self.tally])()
        self.text = self.text.replace("\n", self.pick(["\n", "\r\n"]))

    def vote(self, depth, wanted, task="", box="[X]"):
        if not self.names:
            return f"{'-' * depth}{box}{task} Rest"
        name, (form, times) = self.names.pop(), self.pick(LINES)
        if wanted:
            self.meant[name] = times
        boxes = self.pick([box + task, task + box, f"{box} {task}"])
        line = f"{self.pick('-–') * depth}{boxes} {form.format(name)}"
        return self.pick(["{}", "{}", "[B]{}[/B]", "[COLOR=red]{}[/COLOR]"]).format(line)

    def votes(self, depth, wanted):
        return "\n".join(self.part(depth, wanted) for _ in range(self.random.randint(1, 2)))

    def part(self, depth, wanted):
        lead = "-" * depth
        match self.random.randrange(12 if depth < 3 else 7):
            case 0:
                return self.vote(depth, wanted, f"[{self.pick(PLAIN)}]")
            case 1:
                return self.vote(depth, False, box=self.pick(["[ ]", "[]", "[-]"]))
            case 2:
                return f"{lead}[X] Visit the duke"
            case 3:
                self.plain = False
                return self.vote(depth, False, f"[{self.pick(ADVERSE)}]")
            case 7:
                return f"{lead}[X] {self.pick(PLAIN)}\n{self.votes(depth + 1, wanted)}"
            case 8:
                self.plain = False
                parent = self.pick([f"[X] {self.pick(ADVERSE)}", "[2] Workshop", "[ ] Forge"])
                return f"{lead}{parent}\n{self.votes(depth + 1, False)}"
            case 9:
                return f"[S]{self.votes(depth, False)}[/S]"
            case 10:
                # It ends in the middle of a later line, before a vote.
                return f"[S]{self.votes(depth, False)}[/S]{self.vote(depth, wanted)}"
            case 11:
                self.plain = False
                struck = f"[S]{self.vote(depth, False)}\n{lead}[X] Sell the [/S]"
                return struck + (self.names.pop() if self.names else "cart")
        return self.vote(depth, wanted)

    def plan(self, wanted, task=""):
        title = self.pick(["Plan Brass", "Plan: Full Steam", "Ann's plan"])
        return f"[X]{task} {title}\n{self.vote(1, wanted)}\n{self.votes(1, wanted)}"

    def aside(self):
        votes = self.pick([lambda: self.plan(False), lambda: self.votes(0, False)])()
        if self.random.random() < 0.2:
            return "\n".join(f"> {line}" for line in votes.splitlines())
        start, end = self.pick(QUOTES)
        if self.random.random() < 0.1:
            self.plain, end = False, ""
        return start + votes + end

    def forum_post(self):
        match self.random.randrange(4):
            case 0:
                self.plain = False
                own = f"{self.plan(True)}\n{self.plan(False)}"
            case 1:
                own = self.plan(True)
            case _:
                own = f"{self.vote(0, True)}\n{self.votes(0, True)}"
        others = [self.aside, lambda: self.pick(CHATTER), lambda: f"[S]{self.plan(False)}[/S]"]
        parts = [own, *(self.pick(others)() for _ in range(self.random.randrange(3)))]
        self.random.shuffle(parts)
        return self.pick(["\n", "\n\n"]).join(parts)

    def tally(self):
        lines = self.pick([[], ["[b]Vote Tally[/b] : Our quest", "##### NetTally 4.0.2", ""]])[:]
        voter = self.pick(["", "[X] {}", '[X] [url="https://forum.example/1"]{}[/url]'])
        around = self.pick([("", ""), ('[spoiler="Voters"]\n', "\n[/spoiler]")])
        for task in self.pick([[""], ["Forge"], ["Forge", "Shop"]]):
            lines += [f"[b]Task: {task}[/b]"] if task else []
            counts = self.random.sample([2, 3, 4], self.pick([1, 1, 2]))
            self.plain &= len(counts) == 1
            for count in counts:
                won, tag = count == max(counts), f"[{task}]" if task else ""
                is_plan = self.random.random() < 0.5
                lines.append(self.plan(won, tag) if is_plan else self.vote(0, won, tag))
                lines.append(f"[b]No. of Votes: {count}[/b]")
                names = [self.names.pop() if self.names else "Al", *["Zoë"] * (count - 1)]
                listed = "\n".join(map(voter.format, names))
                lines += [listed.join(around), ""] if voter else self.pick([[], [""]])
        return "\n".join(lines)


@pytest.fixture(scope="module")
def campaign(tmp_path_factory):
    path = tmp_path_factory.mktemp("posts") / "posts.gearwright"
    with Campaign.create(path, system="quest", name="Posts") as campaign:
        campaign.add_character("Otto", {"mind": 2})
        for name in NAMES:
            campaign.start("invention", name, by="Otto", tier=3, difficulty=2, using="mind")
        yield campaign


def check(campaign, post):
    plan = campaign.plan(post.text)
    rolled = [(line.pick.name, line.pick.times) for line in plan.lines if line.pick]
    asked = {pick.name for line in plan.unsure for pick in line.suggestions}
    assert len(set(rolled)) == len(rolled), post.text
    assert set(rolled) <= post.meant.items(), post.text
    assert post.meant.keys() <= {name for name, _ in rolled} | asked, post.text
    assert not (post.plain and plan.unsure), post.text


def test_no_post_is_sure_and_wrong_and_no_plain_one_is_doubted(campaign):
    posts = [Post(seed) for seed in range(400)]
    assert 100 < sum(post.plain for post in posts) < 300
    for post in posts:
        check(campaign, post)
