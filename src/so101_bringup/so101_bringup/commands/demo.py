import typer


def register(app: typer.Typer) -> None:
    app.command("demo")(lambda: None)
