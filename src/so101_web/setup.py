from setuptools import find_packages, setup

NAME = "so101_web"

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(include=[NAME, f"{NAME}.*"]),
    package_data={NAME: ["py.typed", "page/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
    ],
    install_requires=["mujoco>=3.3", "websockets>=15"],
    extras_require={"test": ["playwright", "pytest"]},
)
