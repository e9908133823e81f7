"""Real processes on one file. GEARWRIGHT_LONG_TESTS=1 runs the long versions."""

import os
import random
import re
import shutil
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import httpx
import pytest

from gearwright import Campaign

LONG = bool(os.environ.get("GEARWRIGHT_LONG_TESTS"))
KILLS, ACTIONS = (200, 50) if LONG else (4, 5)
WRITER = Path(__file__).with_name("writer.py")
UPGRADER = Path(__file__).with_name("upgrader.py")
RELEASED = Path(__file__).parents[1] / "fixtures" / "format-1" / "quest.gearwright"


@pytest.fixture
def path(new_campaign):
    campaign = new_campaign()
    campaign.add_character("Greta", {"mind": 6})
    campaign.add_character("Tally", {"mind": 0})
    campaign.add("design", "Nail", {"difficulty": 1})
    campaign.close()
    return campaign.path


@contextmanager
def python(*arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, *map(str, arguments)], text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def set_off(*writers):
    for writer in writers:
        assert writer.stdout.readline() == "ready\n", writer.stderr.read()
    for writer in writers:
        print(file=writer.stdin, flush=True)


def whole_actions(path, *, verify=True):
    """The notes of the writers' actions, after checking that each is there once and whole."""
    with Campaign.open(path) as campaign:
        events = campaign.log().events
        notes = Counter(entry.note for entry in events if entry.note.startswith("writer"))
        assert set(notes.values()) <= {2}
        assert campaign.show("Tally").stats["mind"] == len(notes) % 1000
        assert not verify or campaign.verify().faults == ()
    return set(notes)


def test_a_killed_writer_loses_nothing_that_it_acknowledged(path):
    generator, kept, mid_write = random.Random(8), set(), 0
    journal = Path(f"{path}-journal")
    for kill in range(KILLS):
        with python(WRITER, path, f"writer{kill}", 10**6) as writer:
            set_off(writer)
            first = writer.stdout.readline()
            time.sleep(generator.uniform(0, 0.02))
            writer.kill()
            acknowledged = (first + writer.stdout.read()).split()
            assert writer.stderr.read() == ""
        mid_write += journal.exists()
        now = whole_actions(path, verify=kill % 20 == 0)
        in_flight = f"writer{kill}-{len(acknowledged)}"
        assert now - {in_flight} == kept | set(acknowledged)
        kept = now
    assert len(whole_actions(path)) >= KILLS
    print(f"{KILLS} kills, {mid_write} of them in the middle of a write; {len(kept)} actions kept")


def contents(path):
    with closing(sqlite3.connect(path)) as connection:
        return [*connection.execute("PRAGMA user_version"), *connection.iterdump()]


def test_a_kill_during_the_upgrade_of_a_released_file_loses_nothing():
    original = contents(shutil.copy(RELEASED, "original"))
    with python(UPGRADER, shutil.copy(RELEASED, "whole.gearwright"), 0) as upgrader:
        statements = int(upgrader.stdout.read())
    with Campaign.open("whole.gearwright") as campaign:
        upgraded = campaign.export()
    stops = range(1, statements, 1 if LONG else statements // 3)
    half_written = 0
    for stop in sorted({*stops, 12, statements - 12}):
        Path(folder := f"at{stop}").mkdir()
        path = Path(shutil.copy(RELEASED, folder))
        with python(UPGRADER, path, stop) as upgrader:
            assert upgrader.stdout.readline() == "stopped\n", upgrader.stderr.read()
        backups = list(Path(folder).glob("quest.format-1*.gearwright"))
        touched = path.read_bytes() != RELEASED.read_bytes()
        assert backups or not touched
        assert all(contents(backup) == original for backup in backups)
        if Path(f"{path}-journal").exists():
            half_written += touched
            assert contents(path) == original
        with Campaign.open(path) as campaign:
            assert campaign.export() == upgraded
            assert campaign.verify().sound
    assert half_written >= 2


@contextmanager
def served(path):
    """A client of the real server, as the game master."""
    flags = ("--no-browser", "--port", 0, "--folder", "workshop", "--campaign", path)
    with python("-m", "gearwright", "serve", *flags) as server:
        link = re.search(r"(http://[^/]+)/join/(\S+)", server.stdout.readline())
        assert link, server.stderr.read()
        with httpx.Client(
            base_url=f"{link[1]}/api/v1/campaigns/{path.stem}",
            headers={"authorization": f"Bearer {link[2]}"},
            timeout=90,
            trust_env=False,
        ) as client:
            assert client.get("/log").status_code == 200
            yield client


def test_eight_writers_and_the_web_server_at_once_while_backups_are_made(path):
    def posted(note):
        body = {"by": "Greta", "note": note, "inputs": {"item": "Nail", "using": "mind"}}
        answer = client.post("/rules/craft/roll", json=body, headers={"idempotency-key": note})
        assert answer.status_code == 200, answer.text
        return answer.json()["event"]

    notes = [f"web-{action}" for action in range(ACTIONS)]
    with ExitStack() as stack:
        writers = [
            stack.enter_context(python(WRITER, path, f"writer{n}", ACTIONS)) for n in range(8)
        ]
        client = stack.enter_context(served(path))
        pool = stack.enter_context(ThreadPoolExecutor(4))
        set_off(*writers)
        # Each request is sent twice at once, as a double tap would send it.
        answers = pool.map(posted, sorted(notes * 2))
        backups = []
        for writer in writers[:3]:
            assert writer.stdout.readline()
            with Campaign.open(path) as campaign:
                backups.append(campaign.backup())
        for writer in writers:
            assert (writer.stderr.read(), writer.wait()) == ("", 0)
        events = set(answers)
    done = whole_actions(path)
    assert done == {f"writer{n}-{action}" for n in range(8) for action in range(ACTIONS)}
    with Campaign.open(path) as campaign:
        web = {e.event: e.note for e in campaign.log().events if e.note.startswith("web")}
    assert (set(web), sorted(web.values())) == (events, sorted(notes))
    assert set() < whole_actions(backups[0]) <= whole_actions(backups[-1]) <= done
    assert set(path.parent.glob("*.*")) == {path, *backups}
