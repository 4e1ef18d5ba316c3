import typer


def register(app: typer.Typer) -> None:
    app.command("checks")(lambda: None)
