"""The `gearwright` program: the command line, in a process that is tuned to start quickly."""

import gc
import os
import sys


def main() -> int:
    # The solver's matrices are small: more threads would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Pydantic's search for plug-ins, of which none is used, reads every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # Imports make many objects and no garbage. Searching them costs a fifth of a command's time.
    gc.set_threshold(100_000)
    from gearwright import cli

    status = cli.main()
    gc.freeze()
    return status


if __name__ == "__main__":
    sys.exit(main())
