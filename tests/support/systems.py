"""What differs between Linux, macOS and Windows for a test."""

import sys

import pytest

WINDOWS = sys.platform == "win32"
posix_only = pytest.mark.skipif(WINDOWS, reason="needs what only Linux and macOS have")


def user_folders_in(folder):
    """The environment variables that keep a test's saved classes and logs out of the user's own folders."""
    return dict.fromkeys(("XDG_STATE_HOME", "XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), str(folder))
