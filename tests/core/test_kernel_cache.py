"""A kernel gives its own result, whatever has become of its cache."""

import errno
import importlib.util
import sys

import pytest
from numba.core import caching

from infotiles._support import compiling

pytestmark = pytest.mark.large


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Imports, as a new start would, a kernel that adds a number."""
    monkeypatch.setattr(compiling, "_has_advised", False)
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))

    def adding(number):
        source = f"from {compiling.__name__} import kernel\n@kernel\ndef add(x):\n    return x + {number}\n"
        if not (file := tmp_path / "adding.py").exists() or file.read_text() != source:
            file.write_text(source)
        spec = importlib.util.spec_from_file_location("adding", file)
        monkeypatch.setitem(sys.modules, "adding", module := importlib.util.module_from_spec(spec))
        spec.loader.exec_module(module)
        return module.add

    return adding


def failing(number):
    def fail(*_):
        raise OSError(number, "It failed")

    return fail


def test_with_no_folder_it_runs_uncached_and_advises_once(load, monkeypatch, caplog):
    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", failing(errno.EROFS))
    assert (load(1)(1), load(1)(0.5), compiling.cache_folder()) == (2, 1.5, None)
    assert caplog.text.count("NUMBA_CACHE_DIR") == 1


def test_a_full_disk_never_leaves_older_code_in_use(load, monkeypatch, caplog):
    assert load(1)(1) == 2
    with monkeypatch.context() as full:
        full.setattr(caching.IndexDataCacheFile, "_save_data", failing(errno.ENOSPC))
        assert load(100)(1) == 101
    assert "It failed" in caplog.text
    assert load(100)(1) == 101


def test_a_damaged_cache_is_made_again(load, tmp_path):
    load(1)(1)
    for file in tmp_path.rglob("*.nbi"):
        file.write_bytes(b"")
    assert load(1)(1) == (again := load(1))(1) == 2
    assert sum(again.stats.cache_hits.values()) == 1
