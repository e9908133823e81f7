"""A process that upgrades a campaign, and waits to be killed: `upgrader.py FILE STATEMENT`.

It stops before that SQL statement, counted from 1, and says so. Otherwise it prints how many ran.
"""

import itertools
import sqlite3
import sys

from gearwright import Campaign

path, stop = sys.argv[1], int(sys.argv[2])
counter, connect = itertools.count(1), sqlite3.connect


def count(_):
    if next(counter) == stop:
        print("stopped", flush=True)
        sys.stdin.readline()


def counted(*arguments, **options):
    connection = connect(*arguments, **options)
    # With so small a cache the half-done work reaches the file, as that of a long campaign does.
    connection.execute("PRAGMA cache_size = 1")
    connection.set_trace_callback(count)
    return connection


sqlite3.connect = counted
Campaign.open(path).close()
print(next(counter) - 1)
