from pathlib import Path
from types import SimpleNamespace

from serial.tools import list_ports

from so101_core import port_names
from so101_core.config import config_text, load_config
from so101_core.setups import found_config, remember_setup


def set_up(folder, name):
    port, config = folder / name, folder / f"{name}.yaml"
    port.touch()
    config.touch()
    remember_setup(port, config)
    return port, config


def test_each_arm_finds_its_own_also_through_a_link(tmp_path):
    (left, one), (right, other) = set_up(tmp_path, "left"), set_up(tmp_path, "right")
    (tmp_path / "link").symlink_to(left)
    assert [found_config(p) for p in (left, right, tmp_path / "link")] == [one, other, one]
    assert found_config(tmp_path / "third") is None
    assert found_config() is None


def test_the_only_one_serves_another_port_only_once_its_own_has_gone(tmp_path):
    port, config = set_up(tmp_path, "arm")
    assert found_config(tmp_path / "other") is None
    port.unlink()
    assert found_config(tmp_path / "other") == config
    config.unlink()
    assert found_config(port) is None


def test_on_windows_a_port_is_there_if_the_system_lists_it(tmp_path, monkeypatch):
    """COM10 and higher are no files there."""
    listed = [SimpleNamespace(device="COM10")]
    monkeypatch.setattr(port_names, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(list_ports, "comports", lambda: listed)
    (config := tmp_path / "arm.yaml").touch()
    remember_setup(Path("COM10"), config)
    assert (found_config(Path("com10")), found_config(Path("COM11"))) == (config, None)
    listed.clear()
    assert found_config(Path("COM11")) == config


def test_a_short_configuration_reads_back_as_the_whole(config, tmp_path):
    own = config.changed("table", corner_tags=False).changed("arm", speed=1.5)
    own = own.model_copy(update={"cameras": own.cameras.only(["wrist"])})
    (file := tmp_path / "mine.yaml").write_text(config_text(own, whole=False))
    assert load_config(file) == own
    assert "p_gain" not in file.read_text()
