from setuptools import find_packages, setup

NAME = "so101_hardware"

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(include=[NAME, f"{NAME}.*"]),
    package_data={NAME: ["py.typed"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
    ],
    install_requires=["feetech-servo-sdk>=1.0"],
    extras_require={"test": ["hypothesis", "pytest"]},
    entry_points={
        "console_scripts": [
            "servo_driver = so101_hardware.ros.driver_node:main",
            "controller_starter = so101_hardware.ros.starter_node:main",
        ],
    },
)
