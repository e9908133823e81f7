"""No form ignores a filled field. The forms are found by following links, so a new one is covered.

Each form is sent with each of its buttons. All its fields hold nonsense at first, and those that
the refusal names, or that the result repeats, are done. The rest are then filled one at a time,
and must be refused by name or change the outcome. Of pages that differ only in their subject, such
as two characters' sheets, one is visited.
"""

import random
import re
import sqlite3
from collections import Counter, deque
from contextlib import closing
from dataclasses import dataclass, field
from html import unescape
from html.parser import HTMLParser
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from gearwright.commands import gate
from gearwright.core.rule import Rule
from gearwright.hosting import worker_pool
from gearwright.systems import SYSTEMS, load
from gearwright.web import forms, project_forecasts, rendering, usual_inputs
from gearwright.web.calculator_form import as_typed
from gearwright.web.pages import act

PAGES_OF_A_SHAPE = 1
# What a form needs before it will do anything, by the field's name.
NAMES = ("name", "start", "save", "new_name", "upload")
NEEDED = {"difficulty": "2", "expression": "2d6", "complexity": "5", "size": "1", "amount": "1"}
COMMANDS, RULES = [], []
NOT_PAGES = re.compile(r"^/(static|api|join|as-player)|\.(csv|zip|toml)$|/export$|^[^/]")


@dataclass
class Control:
    name: str
    value: str = ""
    kind: str = "text"
    options: list = field(default_factory=list)
    # The radio button's value that shows it, if its panel is otherwise hidden.
    panel: str = ""


@dataclass
class Form:
    action: str
    method: str
    controls: dict = field(default_factory=dict)
    buttons: list = field(default_factory=list)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.forms, self.links, self._open, self._panels = [], [], None, []
        self.feed(re.sub(r"(?s)<(svg|datalist|pre)\b.*?</\1>", "", html))

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "a":
            self.links.append(given["href"])
        elif tag == "div":
            own = re.findall(r"\bfor-(\w+)", given.get("class") or "")
            self._panels.append(own[0] if own else self._panels[-1] if self._panels else "")
        elif tag == "form":
            self.forms.append(Form(given["action"].partition("#")[0], given.get("method", "get")))
        elif tag == "button" and given.get("type") != "button":
            pressed = {given["name"]: given["value"]} if "name" in given else {}
            button = (given.get("formaction", self.forms[-1].action), pressed)
            self.forms[-1].buttons += [button] * (button not in self.forms[-1].buttons)
        elif tag == "option" and self._open:
            if "selected" in given or not self._open.options:
                self._open.value = given["value"]
            self._open.options.append(given["value"])
        elif tag in ("input", "select", "textarea") and "name" in given:
            self._control(tag, given)

    def _control(self, tag, given):
        name, value = given["name"], given.get("value") or ""
        control = self.forms[-1].controls.setdefault(name, Control(name))
        control.kind, control.panel = given.get("type", tag), (self._panels or [""])[-1]
        if control.kind in ("radio", "checkbox"):
            control.options.append(value)
            control.value = value if "checked" in given else control.value
        else:
            control.value = value
        self._open = None if tag == "input" else control

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self._open = None
        elif tag == "div":
            self._panels.pop()

    def handle_data(self, data):
        if self._open and self._open.kind == "textarea":
            self._open.value += data


@dataclass(frozen=True)
class Outcome:
    refused: bool
    # All that it said or stored, without the form that only repeats what was typed.
    text: str
    marked: frozenset
    # The commands that it ran, which tell two refusals apart.
    commands: tuple


def dotted_names(html):
    """Where a page shows the program's own name for an input."""
    text = unescape(re.sub(r"<[^>]*>", " ", html))
    return re.findall(r"(?i).{0,40}\binputs\.\w.{0,40}", text) if "nputs." in text else []


def shape(address):
    """What addresses of the same screen share."""
    parts = urlsplit(address)
    query = [(n, v if n in ("kind", "rule") else "") for n, v in parse_qsl(parts.query)]
    return re.sub(r"\d+", "N", parts.path), *(query if len(query) < 4 else ())


class Crawler:
    def __init__(self, workshop, system, who):
        self.system, self.folder = load(system), workshop.site.campaigns.folder
        campaign = workshop.campaign(system)
        self.characters = campaign.names("character")
        self.projects, self.file = campaign.names("project"), campaign.path
        self.client = workshop.client(who or self.characters[0], own_dice=True)
        campaign.close()
        self.saved = self.file.read_bytes()
        self.events = len(self.stored(0))
        self.forms, self.known = deque(), set()
        self.ignored, self.shown, self.bases = [], set(), {}

    def stored(self, after):
        with closing(sqlite3.connect(self.file)) as database:
            rows = database.execute(
                "SELECT body FROM events ORDER BY number LIMIT -1 OFFSET ?", [after]
            )
            return [re.sub(r'"(at|request)": ?"[^"]*"', "", str(body)) for (body,) in rows]

    def crawl(self, start, wanted):
        waiting, seen, shapes = deque([start]), {start}, Counter()
        while waiting:
            with pytest.MonkeyPatch.context() as patch:
                for lane in (worker_pool.CALCULATORS, worker_pool.LAB):
                    patch.setitem(vars(lane), "run", lambda *_, **__: None)
                response = self.client.get(waiting.popleft())
            assert response.status_code < 500
            assert not dotted_names(response.text), response.url
            for link in self.found_on(response.text).links:
                link = link.partition("#")[0]
                if link in seen or NOT_PAGES.search(urlsplit(link).path) or not wanted(link):
                    continue
                seen.add(link)
                shapes[shape(link)] += 1
                waiting += [link] * (shapes[shape(link)] <= PAGES_OF_A_SHAPE)

    def found_on(self, html):
        page = Page(html)
        for form in page.forms:
            names = [re.sub(r"\d+", "N", n) for n, c in form.controls.items() if c.kind != "hidden"]
            names = {n.partition(".")[0] for n in names} if "/edit" in form.action else set(names)
            mark = (
                shape(form.action),
                frozenset(names),
                *(min(b, default="") for _, b in form.buttons),
            )
            if names and mark not in self.known:
                self.known.add(mark)
                self.forms.append(form)
        return page

    def send(self, form, address, values):
        COMMANDS.clear()
        RULES.clear()
        files = {
            n: (f"{v}.csv", f"{v} = 1" if "house" in address else f"Name\n{v}\n")
            for n, v in values.items()
            if v and n in form.controls and form.controls[n].kind == "file"
        }
        values = {n: v for n, v in values.items() if n not in files}
        if form.method == "get":
            response = self.client.get(f"{address}?{urlencode(values)}")
        else:
            response = self.client.post(
                address, data=values, files=files or None, follow_redirects=False
            )
        for _ in range(20):
            if not (asked := re.search(r'for="more">Roll (\d+)d', response.text)):
                break
            again = next(one for one in Page(response.text).forms if ":more" in one.controls)
            kept = {name: control.value for name, control in again.controls.items()}
            kept |= {":more": "2 " * int(asked[1]), **again.buttons[0][1]}
            sent = {"params" if again.method == "get" else "data": kept}
            response = self.client.request(
                again.method, again.action, follow_redirects=False, **sent
            )
        assert response.status_code < 500
        html, stored = response.text, []
        if form.method == "post":
            # Such as the matches of a plan, which no link leads to.
            if response.status_code == 200:
                self.found_on(html)
            stored = self.stored(self.events)
            if stored:
                self.file.write_bytes(self.saved)
            for made in set(self.folder.glob("*.gearwright")) - {self.file}:
                made.unlink()
        assert not dotted_names(html), address
        marked = re.findall(r'name="([^"]*)"[^>]*aria-invalid', html)
        if refused := response.status_code >= 400:
            said = re.findall(
                r'(?s)class="(?:fault">.*?</p>|(?:faults|asking)".*?</div>)', html
            ) or [html]
        else:
            said = [re.sub(r"(?s)<textarea.*?</textarea>|<select.*?</select>|<[^>]*>", "", html)]
        if form.method == "get" and not refused:
            # An input can be right and still move no figure, such as a sword that nobody faces.
            said += [str(one.given) for one in RULES[:1]]
        text = unescape(" ".join([response.headers.get("location", ""), *stored, *said]))
        return Outcome(refused, text, frozenset(map(unescape, marked)), tuple(COMMANDS))

    def ways_to_fill(self, form):
        """Values with which it may go through, likeliest first."""
        blank = {name: control.value for name, control in form.controls.items()}
        plan = f"[X] {(self.projects or ['Rest'])[-1]}"
        needed = dict.fromkeys(NAMES, "Zed") | {"plan": plan}
        needed |= {"by": self.characters[0], "opponent": self.characters[-1]}
        named = blank | {name: value for name, value in needed.items() if blank.get(name) == ""}
        yield from (named, blank)
        last = urlsplit(form.action).path.rpartition("/")[2]
        last = dict(parse_qsl(urlsplit(form.action).query)).get("rule", last)
        kinds = [k for k in (*self.system.rules, *self.system.commands) if k.command == last]
        examples = [as_typed(example) for kind in kinds for example in kind.examples]
        examples += [example | {"using": "mind"} for example in examples[:1]]
        for example in [*examples, NEEDED, {"modifiers": "Luck=+1"}, {"within": "10"}]:
            own = {name: value for name, value in example.items() if name in blank}
            for by in ({}, {"by": ""}) if "by" in blank else ({},):
                yield named | own | by

    def check(self, form):
        controls = [c for c in form.controls.values() if c.kind != "hidden"]
        panels = sorted({c.panel for c in controls} - {""})
        radio = next((c.name for c in controls if panels and {*panels} <= {*c.options}), None)
        for address, pressed in form.buttons or [(form.action, {})]:
            for panel in panels or [""]:
                own = [
                    c for c in controls if c.panel == panel or (not c.panel and panel == panels[0])
                ]
                own = [c for c in own if c.name not in pressed and c.name != radio]
                # The lab's form holds a calculator's, whose fields need not be swept over again.
                twin = address.replace("/lab/", "/calculators/")
                own = [c for c in own if twin == address or (twin, c.name) not in self.shown]
                self.check_button(form, address, pressed | ({radio: panel} if radio else {}), own)

    def check_button(self, form, address, pressed, controls):
        nonsense = {c.name: f"zq{n}x" for n, c in enumerate(controls)}
        ways = list({repr(way): way for way in self.ways_to_fill(form)}.values())
        left = {c.name: c for c in controls}

        def tried(base, values):
            outcome = self.send(form, address, base | pressed | values)
            said = outcome.text.casefold()
            done = [n for n in values if n in outcome.marked or nonsense[n] in said]
            for name in done:
                self.shown.add((shape(address)[0], *pressed, name))
                del left[name]
            return done, outcome

        def together(base):
            while left and tried(base, {name: nonsense[name] for name in left})[0]:
                pass

        together(first := self.bases.get(form.action, ways[0]))
        if not left:
            return
        outcomes = ((way, self.send(form, address, way | pressed)) for way in [first, *ways])
        base, usual = next((one for one in outcomes if not one[1].refused), (first, None))
        # The example game gives some forms nothing to work on, so that they are always refused.
        usual = usual or self.send(form, address, base | pressed)
        self.bases[form.action] = base
        if base != first:
            together(base)
        for control in list(left.values()):
            others = [one for one in control.options if one != base[control.name]][-1:]
            for value in others or [nonsense[control.name], "3"]:
                done, outcome = tried(base, {control.name: value})
                named = re.search(rf"\b{re.escape(control.name)}\b", outcome.text)
                if done or (outcome != usual and (usual.refused or named or not outcome.refused)):
                    self.shown.add((shape(address)[0], *pressed, control.name))
                    break
            else:
                self.ignored.append(f"{address} {pressed} {control.name}: {outcome.text[-150:]!r}")

    def check_all(self):
        with self.client:
            while self.forms:
                self.check(self.forms.popleft())
        assert not self.ignored, "\n".join(self.ignored)


def _faults_alone(request, template, /, _drawn=rendering.drawn, **context):
    """Most answers are refusals, and drawing the whole page around each would take minutes."""
    held = (getattr(value, "form", value) for value in context.values())
    form = next((one for one in held if isinstance(one, forms.Form) and one.error), None)
    if form is None:
        return _drawn(request, template, **context)
    marked = [
        f'<input name="{one.name}" aria-invalid>' for one in form.fields if form.problems(one)
    ]
    return f'<p class="fault">{form.error}</p>' + "".join(marked)


def _not_yet(*_):
    raise TimeoutError


@pytest.fixture(autouse=True)
def repeatable(monkeypatch):
    """The same dice every time, so that only a field can change an outcome. No other process."""
    monkeypatch.setattr(random, "SystemRandom", lambda: random.Random(1))
    monkeypatch.setattr("secrets.randbelow", lambda _: 1)
    monkeypatch.setattr(
        worker_pool.Lane, "begun", lambda _, work, *a, **k: lambda *_: work(*a, **k)
    )
    monkeypatch.setattr(rendering, "drawn", _faults_alone)
    run, make = gate.run, Rule.__init__
    monkeypatch.setattr(
        gate, "run", lambda c, one, *more: COMMANDS.append(one) or run(c, one, *more)
    )
    monkeypatch.setattr(
        Rule, "__init__", lambda rule, **raw: make(rule, **raw) or RULES.append(rule)
    )
    # The odds beside a form are not what it does.
    monkeypatch.setattr(act, "_preview", lambda *_: act.Preview())
    monkeypatch.setattr(usual_inputs, "usual_inputs", lambda *_: ())
    monkeypatch.setattr(project_forecasts, "begun", lambda *_: _not_yet)


@pytest.mark.parametrize("system", [*SYSTEMS, "forge"])
def test_no_form_of_a_campaign_ignores_a_field(workshop, system):
    crawler, home = Crawler(workshop, system, "master"), f"/campaigns/{system}"
    # The editor has a button for every row, and its own tests send each field there and back.
    crawler.crawl(home, lambda link: link.startswith(home) and link != f"{home}/editor")
    crawler.check_all()
    assert (f"{home}/act/rule/roll", ":by-hand", "note") in crawler.shown
    assert system not in SYSTEMS or (f"{home}/house-rules", "use", "house_rules") in crawler.shown
    assert (f"{home}/plan/roll", "seed") in crawler.shown


def test_no_form_of_a_player_ignores_a_field(workshop, monkeypatch):
    # A project's page has its deadline only beside a forecast.
    monkeypatch.setattr(project_forecasts, "begun", lambda work, card: lambda _: work(card))
    crawler, home = Crawler(workshop, "quest", None), "/campaigns/quest"
    crawler.crawl(home, lambda link: link.startswith(home))
    crawler.check_all()
    assert (f"{home}/act/rule/invention", ":start", "dice") in crawler.shown
    assert (f"{home}/show", "within") in crawler.shown


def test_no_form_outside_a_campaign_ignores_a_field(workshop):
    crawler = Crawler(workshop, "quest", "master")
    elsewhere = ("/campaigns", "/editor")
    crawler.crawl("/", lambda link: not link.startswith(elsewhere) and "?" not in link)
    crawler.check_all()
    assert ("/new", "example", "name") in crawler.shown
    assert ("/lab/nwod/craft", "lab.ask", "lab.chance") in crawler.shown
