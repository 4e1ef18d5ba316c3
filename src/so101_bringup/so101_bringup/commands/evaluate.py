import typer


def register(app: typer.Typer) -> None:
    app.command("evaluate")(lambda: None)
