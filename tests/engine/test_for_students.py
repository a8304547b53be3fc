"""The named data, the tables, the plain methods and the notebook, against figures done by hand."""

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from numpy.testing import assert_allclose

import recommender
from recommender import Film, datasets, textbook
from recommender.tables import rating_table, tables
from tests.engine.frames import frame_of

NEWCOMER = np.array([np.nan, np.nan, 5, 2, 3, np.nan])


def test_the_demo_data_loads_by_name(demo):
    assert (len(demo.ratings), len(demo.films)) == (100_004, 9066)
    assert Film(2, ("Adventure", "Children", "Fantasy"), 1995, title="Jumanji (1995)") in demo.films
    assert demo.titles[162376] == "Stranger Things"
    assert demo.ratings_of(1)[31] == 2.5
    with pytest.raises(ValueError, match="no user 0"):
        demo.ratings_of(0)
    with pytest.raises(ValueError, match="choose from worked-example, demo"):
        datasets.load("ml-32m")


def test_the_plain_methods_give_the_worked_examples_figures(worked_example):
    stars = rating_table(worked_example).to_numpy()
    scores = textbook.binary_scores(textbook.binary_similarities(stars), NEWCOMER)
    assert_allclose(scores[[0, 5, 1]], [1.333, 0.316, -0.092], atol=5e-4)
    w, means = textbook.centered_similarities(stars), textbook.film_means(stars)
    predictions = textbook.centered_predictions(w, means, NEWCOMER)
    assert_allclose(predictions[[1, 0, 5]], [5.209, 4.647, 1.657], atol=5e-4)
    # M2's nearest film is M4, which the newcomer rated one star under its mean.
    assert textbook.centered_predictions(w, means, NEWCOMER, k=1)[1] == 4.5 - 1


def test_the_worked_examples_tables(worked_example):
    steps = tables(worked_example)
    assert steps.binarized["M1"].to_dict() == {"U1": -1, "U2": 1, "U3": 1, "U4": 0}
    assert steps.centered["M1"].tolist() == [-2, 2, 0, 0]
    assert_allclose(steps.means, [3, 4.5, 7 / 3, 3, 11 / 3, 2])
    assert_allclose(steps.binary_similarities["M1"], [1, 0.41, 0.67, 0, 0.67, 0.82], atol=5e-3)
    assert_allclose(steps.centered_similarities.loc["M1", ["M3", "M4"]], [0.655, -0.5], atol=5e-4)
    assert "-0.000" not in str(steps) and "nan" not in str(steps).lower()


def test_tables_of_chosen_films_hold_the_whole_models_similarities(demo):
    steps = tables(demo.ratings, [1196, 260, 1196])
    assert steps.ratings.columns.tolist() == [1196, 260]
    [pick] = recommender.train(demo.ratings, "binary").similar([260], candidates=[1196])
    assert steps.binary_similarities.loc[260, 1196] == pytest.approx(pick.score)
    text = steps.to_text(users=3, titles=demo.titles)
    raters = demo.ratings[demo.ratings.item.isin([260, 1196])].user.nunique()
    assert "260: Star Wars" in text and f"3 of the {raters} users" in text
    assert len(text.splitlines()) < 40


def test_a_film_with_equal_ratings_has_centred_cosines_of_zero():
    frame = frame_of([(u, "flat", 3.3) for u in range(7)] + [(0, 1, 5), (1, 1, 2)])
    assert tables(frame).centered_similarities["flat"].tolist() == [0, 0]


@pytest.mark.parametrize(
    ("films", "cause"), [(None, "not 9,066"), ([], "not 0"), ([1, -5], "rated the film -5")]
)
def test_tables_name_what_is_wrong_with_the_films(demo, films, cause):
    with pytest.raises(ValueError, match=cause):
        tables(demo.ratings, films)


@pytest.mark.slow
def test_the_notebook_runs_and_shows_what_its_text_says(pytestconfig, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.read(pytestconfig.rootpath / "docs" / "item-item.ipynb", as_version=4)
    claims = """
assert top["ratings"].median() == 2
assert best.score > 5 and votes["share"].max() > 0.8
assert (counts <= 3).mean() > 0.8
assert steadier["ratings"].min() >= 20
"""
    notebook.cells.append(nbformat.v4.new_code_cell(claims))
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)
