import io

import numpy as np
import pytest
from PIL import Image

import infotiles as it


def dim_images(rng, shape):
    """Three 16-bit ramps of different slopes, below a tenth of the range."""
    ramp = np.indices(shape)[0] / shape[0]
    return [(2000 + slope * ramp + rng.normal(0, 30, shape)).astype(np.uint16) for slope in (300, 600, 900)]


def spoilt(images, value=65535):
    images = [image.copy() for image in images]
    images[1][5, 7] = value
    return images


@pytest.mark.parametrize("value", [65535, 0])
@pytest.mark.parametrize("shape", [(32, 32), (48, 64, 3), (300, 200)])
@pytest.mark.large
def test_a_saturated_or_dead_pixel_leaves_the_distances(rng, shape, value):
    images = dim_images(rng, shape)
    np.testing.assert_allclose(
        it.image_distances(spoilt(images, value)), it.image_distances(images), rtol=0.01
    )


@pytest.mark.large
def test_a_saturated_pixel_does_not_ring_through_the_gabor_filters(rng):
    images = dim_images(rng, (64, 64))
    found, expected = (it.image_distances(each, "gabor") for each in (spoilt(images), images))
    np.testing.assert_allclose(found, expected, rtol=0.02)


def test_a_hot_pixel_in_a_dim_channel_beside_a_bright_one(rng):
    images = [np.dstack([each * 20, each, each]) for each in dim_images(rng, (16, 16))]
    np.testing.assert_allclose(it.image_distances(spoilt(images)), it.image_distances(images), rtol=0.05)


@pytest.mark.parametrize(("kind", "hot"), [(np.uint8, 255), (np.uint16, 65535)])
def test_a_hot_pixel_is_mended_before_a_file_is_shrunk(rng, kind, hot):
    image, files = rng.integers(10, 14, (600, 600), kind), {}
    for name, value in (("a.png", 12), ("b.png", hot)):
        image[300, 300] = value
        Image.fromarray(image).save(stream := io.BytesIO(), "PNG")
        files[name] = stream.getvalue()
    np.testing.assert_allclose(*it.read_sets(files), rtol=0.01)


@pytest.mark.filterwarnings("ignore:a dimension takes")
@pytest.mark.parametrize("features", ["intensity", "gabor"])
def test_maps_pairs_and_the_transformer_agree_on_strays(rng, features):
    images = spoilt(dim_images(rng, (16, 16)))
    images[0][3, 3] = 2900  # Far out for its own image, but not among the three.
    expected, model = it.image_distances(images, features), it.ImageDistances(features).fit(images)
    np.testing.assert_allclose([model.transform([each])[0] for each in images], expected, atol=1e-6)
    found = it.map_sets(it.Sets(("a", "b", "c"), tuple(images), "images"), dims=1, features=features)
    assert found.pair(0, 1).distances.mean() == pytest.approx(expected[0, 1])


def test_dots_on_a_flat_ground_and_a_bright_image_are_no_strays(rng):
    dots = np.zeros((2, 32, 32))
    dots[0, 3, 3] = dots[1, 25, 25] = 1
    assert it.image_distances(dots)[0, 1] > 0.05
    images = [
        *dim_images(rng, (32, 32)),
        *np.uint16([30_000, 60_000])[:, None, None].repeat(32, 1).repeat(32, 2),
    ]
    assert it.image_distances(images)[3, 4] > 3
