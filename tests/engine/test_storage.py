import pytest

import recommender
from recommender import storage
from tests.engine.frames import random_frame


@pytest.fixture
def saved(worked_example, tmp_path):
    recommender.save(recommender.train(worked_example, "centered", 2), tmp_path / "model")
    return tmp_path / "model"


@pytest.mark.parametrize("neighbors", [None, 5])
def test_a_loaded_model_answers_as_the_trained_one(method, neighbors, tmp_path):
    model = recommender.train(random_frame(0, users=50, films=80), method, neighbors)
    recommender.save(model, tmp_path / "model")
    loaded = recommender.load(tmp_path / "model")
    member = dict.fromkeys(model.items[:30].tolist(), 4.5)
    assert (loaded.method, loaded.info) == (method, model.info)
    assert loaded.recommend(member) == model.recommend(member) != []
    assert loaded.recommend(member)[0].parts == model.recommend(member)[0].parts
    assert not any(array.flags.writeable for array in loaded.arrays.values())


def test_a_file_cut_or_changed_anywhere_is_refused(saved):
    whole = saved.read_bytes()
    for at in range(len(whole)):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :]):
            saved.unlink()
            saved.write_bytes(damaged)
            with pytest.raises(recommender.FormatError):
                recommender.load(saved)


def test_a_short_file_is_refused_even_unverified(saved):
    saved.write_bytes(saved.read_bytes()[:-10])
    with pytest.raises(recommender.FormatError, match="cut short"):
        recommender.load(saved, verify=False)


def test_another_format_says_to_build_again(saved, monkeypatch):
    monkeypatch.setattr(storage, "FORMAT", recommender.FORMAT + 1)
    with pytest.raises(recommender.FormatError, match="build the model again"):
        recommender.load(saved)


def test_another_kind_of_file_is_named(saved):
    saved.write_text("user,item,rating\n1,1,5\n1,2,4\n")
    with pytest.raises(recommender.FormatError, match="not a model file"):
        recommender.load(saved)


def test_a_failed_save_leaves_nothing_behind(saved):
    folder = saved.with_name("taken")
    folder.mkdir()
    with pytest.raises(OSError):
        recommender.save(recommender.load(saved), folder)
    assert set(saved.parent.iterdir()) == {saved, folder}
