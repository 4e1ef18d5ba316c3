"""`so101 camera` and `so101 tags`."""

import typer


def register(app: typer.Typer) -> None:
    del app
