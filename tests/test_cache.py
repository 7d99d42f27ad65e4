from concurrent.futures import ThreadPoolExecutor

import pytest

from nativegap.cache import Cache
from nativegap.models.conversion import converted
from nativegap.models.pretrained import Pretrained
from nativegap.storage import replacing, write_text

KEYS = [f"key {n}" for n in range(200)]
EXPECTED = {key: key.upper() for key in KEYS}


def fill(folder, fail_at=None):
    def compute(missing):
        for key in missing:
            if key == fail_at:
                raise KeyboardInterrupt
            yield {key: key.upper()}

    cache = Cache(folder)
    assert cache.fill("stage", {}, KEYS, compute) == EXPECTED
    return cache.usage["stage"].computed


def test_an_interrupted_stage_keeps_its_finished_batches(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        fill(tmp_path, fail_at=KEYS[150])
    assert (fill(tmp_path), fill(tmp_path)) == (50, 0)


@pytest.mark.parametrize("damage", [lambda data: b"junk" * 999, lambda data: data[:5000]])
def test_a_damaged_cache_is_set_aside(tmp_path, caplog, damage):
    fill(tmp_path)
    path = Cache(tmp_path).path
    path.write_bytes(damage(path.read_bytes()))
    assert (fill(tmp_path), fill(tmp_path)) == (200, 0)
    assert "damaged" in caplog.text


def test_a_changed_value_is_not_believed(tmp_path):
    fill(tmp_path)
    path = Cache(tmp_path).path
    path.write_bytes(path.read_bytes().replace(b"KEY 199", b"KEY 666"))
    assert fill(tmp_path) == 1


def test_work_goes_on_where_the_cache_cannot_be_written(tmp_path, caplog, tiny_encoder):
    (tmp_path / "file").touch()
    assert fill(tmp_path / "file" / "cache") == 200
    assert caplog.text.count("pass cache_dir=") == 1
    folder = converted(Pretrained(str(tiny_encoder)), "int8", str(tmp_path / "file" / "cache"), 1)
    assert (folder / "model.bin").is_file()


def test_jobs_share_the_cache_and_one_conversion(tmp_path, tiny_encoder, caplog):
    caplog.set_level("INFO", "nativegap")

    def job(_):
        fill(tmp_path)
        return converted(Pretrained(str(tiny_encoder)), "int8", str(tmp_path), 1)

    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(job, range(3)))) == 1
    assert (caplog.text.count("Converting"), fill(tmp_path)) == (1, 0)


def test_a_damaged_conversion_is_made_again(tmp_path, tiny_encoder):
    def weights():
        return converted(Pretrained(str(tiny_encoder)), "int8", str(tmp_path), 1) / "model.bin"

    whole = weights().read_bytes()
    weights().write_bytes(whole[:-9] + b"corrupted")
    assert weights().read_bytes() == whole


def test_a_failed_write_leaves_the_old_file(tmp_path):
    write_text(tmp_path / "a", "old")
    with pytest.raises(OSError, match="full"), replacing(tmp_path / "a") as scratch:
        scratch.write_text("half")
        raise OSError("full")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
