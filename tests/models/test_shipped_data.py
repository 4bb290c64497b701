import numpy as np
import pytest

from labcore import film_titles, load_data, load_labels


@pytest.mark.parametrize(
    ("name", "shape", "top", "binary"),
    [
        ("toy", (2, 3), 1, True),
        ("digits", (1797, 64), 1, True),
        ("digits_grey", (1797, 64), 1, False),
        ("mnist", (5000, 784), 1, True),
        ("mnist_grey", (5000, 784), 1, False),
        ("movielens", (670, 500), 5, False),
        ("photograph", (512, 512), 1, False),
        ("patches", (7225, 64), 1, False),
    ],
)
def test_each_set_has_its_documented_shape_and_range(name, shape, top, binary):
    data = load_data(name)
    assert (data.shape, data.dtype, data.min(), data.max()) == (shape, float, 0, top)
    assert np.isin(data, (0, 1)).all() == binary


@pytest.mark.parametrize("name", ["digits", "mnist"])
def test_labels_belong_to_their_rows_and_the_last_fifth_is_a_fair_test_set(name):
    data, labels = load_data(name), load_labels(name)
    split = len(data) * 4 // 5
    means = np.array([data[:split][labels[:split] == digit].mean(axis=0) for digit in range(10)])
    nearest = (data[split:] @ means.T - (means**2).sum(axis=1) / 2).argmax(axis=1)
    assert (nearest == labels[split:]).mean() > 0.7
    assert np.bincount(labels[split:], minlength=10).min() > 0.07 * len(nearest)


def test_every_film_has_a_title():
    titles = film_titles()
    assert len(titles) == 500
    assert "Forrest Gump" in titles[(load_data("movielens") > 0).sum(axis=0).argmax()]
