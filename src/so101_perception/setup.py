from setuptools import find_packages, setup

NAME = "so101_perception"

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
        "av>=12",
        "cv2-enumerate-cameras>=1.4; sys_platform != 'linux'",
        "linuxpy>=0.25; sys_platform == 'linux'",
        "pyapriltags>=3.4",
    ],
    extras_require={
        "test": ["hypothesis", "pytest"],
        "words": ["torch>=2.7", "transformers>=5.2"],
    },
    entry_points={
        "console_scripts": [
            "camera = so101_perception.ros.camera_node:main",
            "tag_detector = so101_perception.ros.detector_node:main",
            "rectifier = so101_perception.ros.rectifier_node:main",
            "scene = so101_perception.ros.scene_node:main",
        ],
    },
)
