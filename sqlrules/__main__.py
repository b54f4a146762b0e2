"""The entry point of the command `sqlrules`. Unlike the library, it owns its process and may tune the collector."""

import atexit
import gc

from sqlrules.cli import main

# Nearly all objects come from imports and live until the end. Searching them for garbage would take a sixth of a small
# command's time.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def run() -> None:
    """Run the command line, with less garbage collection than usual so that short commands finish sooner."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    main(prog_name="sqlrules")


if __name__ == "__main__":
    run()
