import typer


def register(app: typer.Typer) -> None:
    app.command("twin")(lambda: None)
