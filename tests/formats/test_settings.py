import pytest

from crosswire.errors import SettingsError
from crosswire.settings import SETTINGS_PATH, load_settings


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("staledays = 3", "stale_days"),
        ('[statuses]\n"in progress" = ["cooking"]', "in_progress"),
        ('[severity]\ncycle = "warn"', "warning"),
    ],
)
def test_a_mistyped_setting_offers_the_right_word(vault, text, meant):
    with pytest.raises(SettingsError, match=f"Did you mean `{meant}`"):
        load_settings(vault.write({SETTINGS_PATH: text}).root)
