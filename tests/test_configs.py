"""The configs have one source for the values that they share."""

import pytest

from scripts.sync_configs import OWN_SETTINGS, ROOT, SOURCE, named_lines, synced


@pytest.mark.parametrize("name", OWN_SETTINGS)
def test_a_config_is_current(name):
    assert (ROOT / name).read_text(encoding="utf-8") == synced(name), "run scripts/sync_configs.py"


@pytest.mark.parametrize("name", ["configs/small.cfg", "configs/ready.cfg"])
def test_a_whole_config_has_every_setting_of_the_source(name):
    assert dict(named_lines(SOURCE)).keys() <= dict(named_lines(ROOT / name)).keys()


@pytest.mark.parametrize("name", OWN_SETTINGS)
def test_only_shared_values_are_copied(name, tmp_path):
    def changed(text):
        return text.replace("\ndropout = 0.1\n", "\ndropout = 0.3\n")

    source, before = tmp_path / "base.cfg", (ROOT / name).read_text(encoding="utf-8")
    source.write_text(changed(SOURCE.read_text(encoding="utf-8")), encoding="utf-8")
    assert synced(name, source) == changed(before) != before
