"""Each package declares what it imports and what it starts, so that rosdep installs enough."""

import ast
import re
import sys
from graphlib import TopologicalSorter
from pathlib import Path
from xml.etree import ElementTree

import pytest

from so101_bringup.graph.nodes import nodes
from so101_bringup.graph.options import GraphOptions, TwinOptions
from so101_ros.parts import CHOICES, Parts

ROOT = Path(__file__).resolve().parents[3]
PACKAGES = {path.parent.name: path.parent for path in sorted(ROOT.glob("src/*/package.xml"))}
# Any other module is taken for a ROS package of the same name.
ROSDEP_KEYS = {
    "PIL": "python3-pil",
    "cv2": "python3-opencv",
    "hypothesis": "python3-hypothesis",
    "matplotlib": "python3-matplotlib",
    "moveit": "moveit_py",
    "numpy": "python3-numpy",
    "pytest": "python3-pytest",
    "scipy": "python3-scipy",
    "serial": "python3-serial",
    "yaml": "python3-yaml",
}
FROM_PYPI = {
    "OpenGL": "mujoco",
    "av": "av",
    "click": "typer",
    "cv2_enumerate_cameras": "cv2-enumerate-cameras",
    "huggingface_hub": "huggingface-hub",
    "linuxpy": "linuxpy",
    "mujoco": "mujoco",
    "pyapriltags": "pyapriltags",
    "pyarrow": "pyarrow",
    "pydantic": "pydantic",
    "pydantic_core": "pydantic",
    "rich": "rich",
    "scservo_sdk": "feetech-servo-sdk",
    "typer": "typer",
}


def declared(package, kinds=("depend", "exec_depend")):
    manifest = ElementTree.parse(PACKAGES[package] / "package.xml").getroot()
    return {element.text for element in manifest if element.tag in kinds}


def setup_argument(package, name, default):
    path = PACKAGES[package] / "setup.py"
    for node in ast.walk(ast.parse(path.read_text() if path.exists() else "")):
        if isinstance(node, ast.keyword) and node.arg == name:
            return ast.literal_eval(node.value)
    return default


def from_pypi(package):
    return {
        re.match(r"[\w-]+", line)[0] for line in setup_argument(package, "install_requires", [])
    }


def extra(package, name="train"):
    lines = setup_argument(package, "extras_require", {}).get(name, [])
    return {re.match(r"[\w-]+", line)[0] for line in lines}


def imported(*folders):
    modules = set()
    paths = [path for folder in folders for path in folder.rglob("*.py")]
    for node in (node for path in paths for node in ast.walk(ast.parse(path.read_text()))):
        if isinstance(node, ast.Import):
            modules |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            modules.add(node.module)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith("import_module"):
            modules |= {arg.value for arg in node.args[:1] if isinstance(arg, ast.Constant)}
    ours = (*ROOT.glob("src/*/test/**/*.py"), *ROOT.glob("benchmarks/*.py"))
    helpers = {"harness", *(path.stem for path in ours)}
    return {name.partition(".")[0] for name in modules} - sys.stdlib_module_names - helpers


def undeclared(modules, in_manifest, in_setup):
    return (
        {FROM_PYPI.get(module) or ROSDEP_KEYS.get(module, module) for module in modules}
        - in_manifest
        - in_setup
    )


@pytest.mark.parametrize("package", PACKAGES)
def test_what_a_package_imports_is_declared(package):
    folder = PACKAGES[package]
    modules = imported(folder / package, folder / "share/launch") - {package}
    in_setup = (
        from_pypi(package) | from_pypi("so101_core") | extra(package) | extra(package, "words")
    )
    assert undeclared(modules, declared(package), in_setup) == set()


@pytest.mark.parametrize("package", [p for p in PACKAGES if (PACKAGES[p] / "setup.py").exists()])
def test_what_its_tests_import_is_declared(package):
    """They run in the whole workspace: the twin depends on the packages that are tested on it."""
    modules = imported(PACKAGES[package] / "test") - set(PACKAGES)
    in_manifest = declared(package, ("depend", "exec_depend", "test_depend"))
    in_setup = set().union(*map(from_pypi, PACKAGES), *map(extra, PACKAGES), extra(package, "test"))
    assert undeclared(modules, in_manifest, in_setup) == set()


def test_the_packages_can_be_built_in_order():
    kinds = ("depend", "build_depend", "exec_depend", "test_depend")
    needs = {name: declared(name, kinds) for name in PACKAGES}
    order = [name for name in TopologicalSorter(needs).static_order() if name.startswith("so101")]
    assert sorted(order) == list(PACKAGES)


def test_rosdep_is_never_sent_to_pip():
    """Ubuntu 24.04 refuses that, and pip would be free to upgrade NumPy."""
    assert [key for name in PACKAGES for key in declared(name) if key.endswith("-pip")] == []


def test_the_lock_for_an_installed_ros_has_our_pypi_packages_and_no_numpy():
    lock = (ROOT / "requirements/system-ros.txt").read_text()
    locked = set(re.findall(r"^([\w-]+)==", lock, re.MULTILINE))
    assert set().union(*map(from_pypi, PACKAGES)) <= locked
    assert "numpy" not in locked


@pytest.mark.parametrize("theirs", [False, True])
def test_every_node_can_start_with_only_what_is_declared(theirs, tmp_path, monkeypatch):
    own = declared("so101_bringup")
    index = tmp_path / "share/ament_index/resource_index/packages"
    index.mkdir(parents=True)
    for name in own.union(*(declared(package) for package in own & set(PACKAGES))):
        (index / name).touch()
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path))
    parts = Parts(**{name: choices[theirs] for name, choices in CHOICES.items()}, rviz=theirs)

    specs = nodes(GraphOptions(tmp_path / "bus", TwinOptions(), parts=parts))

    assert "robot_state_publisher" in {spec.package for spec in specs}
    assert {spec.package for spec in specs} <= own
    for spec in (spec for spec in specs if spec.module):
        scripts = setup_argument(spec.package, "entry_points", {})["console_scripts"]
        assert f"{spec.executable} = {spec.module}:main" in scripts
