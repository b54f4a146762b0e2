"""The program `sqlrules`. Unlike the library, it has its process to itself."""

import atexit
import gc

from sqlrules.cli import main

# Nearly all objects come from imports, and last. Searching them for garbage takes a sixth of a small command's time.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def run() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    main(prog_name="sqlrules")


if __name__ == "__main__":
    run()
