from pathlib import Path

from setuptools import find_packages, setup

NAME = "so101_bringup"

# share/ links to the repository's top-level folders. Paths that climb out with ".." would not do:
# colcon's --symlink-install repeats them under build/, where they can land on the originals.
SHARED = [
    (f"share/{NAME}/{path.parent.relative_to('share')}", [str(path)])
    for folder in sorted(Path("share").iterdir())
    for path in sorted(folder.rglob("*"))
    if path.is_file() and not path.name.startswith(".") and path.suffix != ".pyc"
]

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(include=[NAME, f"{NAME}.*"]),
    package_data={NAME: ["py.typed"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        *SHARED,
    ],
    install_requires=["av>=12", "rich>=13.7", "typer>=0.16"],
    extras_require={"test": ["hypothesis", "pytest"]},
    entry_points={
        "console_scripts": [
            "so101 = so101_bringup.cli:main",
        ],
    },
)
