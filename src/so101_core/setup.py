from setuptools import find_packages, setup

NAME = "so101_core"

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(include=[NAME, f"{NAME}.*"]),
    package_data={NAME: ["py.typed"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
    ],
    install_requires=[
        "filelock>=3.30",
        "huggingface-hub>=1.0",
        "pydantic>=2.7,<3",
        "safetensors>=0.4.3",
    ],
    extras_require={"test": ["hypothesis", "pytest"]},
)
