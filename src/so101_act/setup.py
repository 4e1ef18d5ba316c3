from setuptools import find_packages, setup

NAME = "so101_act"

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(include=[NAME, f"{NAME}.*"]),
    package_data={NAME: ["py.typed", "shipped_policy/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
    ],
    install_requires=["onnx>=1.17", "onnxruntime>=1.20", "safetensors>=0.4.3"],
    extras_require={"test": ["hypothesis", "pytest"], "train": ["torch>=2.7"]},
    entry_points={"console_scripts": ["act = so101_act.ros.act_node:main"]},
)
