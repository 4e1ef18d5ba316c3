"""`so101 test`. In a checkout, the ./so101 script runs the checks before this is reached."""

import typer

from so101_bringup.commands.options import Json
from so101_core.errors import BadInputError


def run_tests(as_json: Json = False) -> None:
    """Run the linters and the tests."""
    raise BadInputError("The tests come with the source. Run './so101 test' in a checkout.")


def register(app: typer.Typer) -> None:
    app.command("test", epilog="Example: ./so101 test")(run_tests)
