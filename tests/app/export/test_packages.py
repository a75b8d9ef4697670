"""The site's runtime is checked against its hash, and fetched once."""

import hashlib
import zipfile

import pytest
from nudgelab.app.errors import UserError
from nudgelab.app.export import packages


@pytest.fixture
def wheel(tmp_path, monkeypatch):
    """The only one that pip can find, with an empty cache."""
    with zipfile.ZipFile(path := tmp_path / "sample-1.0-py3-none-any.whl", "w") as archive:
        archive.writestr("sample-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: sample\nVersion: 1.0\n")
        archive.writestr("sample-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\n")
    (cache := tmp_path / "cache").mkdir()
    monkeypatch.setattr(packages, "cache_folder", lambda: cache)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    return path


def test_the_cache_is_used_and_a_damaged_copy_is_not(wheel):
    content = wheel.read_bytes()
    package = packages.Package("sample", "1.0", hashlib.sha256(content).hexdigest())
    assert packages.fetched(package) == content
    wheel.unlink()
    assert packages.fetched(package) == content
    next(packages.cache_folder().iterdir()).write_bytes(content[:-1])
    with pytest.raises(UserError, match=r"^could not fetch sample 1\.0, which needs the network once: .+$"):
        packages.fetched(package)


def test_a_package_with_another_hash_is_refused(wheel):
    with pytest.raises(UserError, match="wrong hash"):
        packages.fetched(packages.Package("sample", "1.0", "0" * 64))
    assert not any(packages.cache_folder().iterdir())
