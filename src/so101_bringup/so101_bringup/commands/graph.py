import typer


def register(app: typer.Typer) -> None:
    app.command("graph")(lambda: None)
