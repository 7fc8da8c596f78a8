"""The functions that have NumPy's names, against NumPy."""

import unittest

import cltick
import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from support import REALS, agree, axis_of, device, same, views

RECORD = np.dtype([("key", "i4"), ("weight", "f4"), ("tag", "u1", 4)])
COMPLEX = [*REALS, "c8"]


class Reductions(unittest.TestCase):
    @given(views("i4", also=COMPLEX), st.data(), st.booleans())
    def test_counting(self, pair, data, keepdims):
        for name in ("sum", "count_nonzero"):
            agree(name, *pair, axis=axis_of(data, pair[0]), keepdims=keepdims)

    @given(views("i1", also=COMPLEX), st.data())
    def test_truth(self, pair, data):
        for name in ("any", "all"):
            agree(name, *pair, axis=axis_of(data, pair[0]))

    @given(views("i4"), st.data(), st.booleans())
    def test_extremes(self, pair, data, keepdims):
        for name in ("min", "max", "argmin", "argmax"):
            agree(name, *pair, axis=axis_of(data, pair[0]), keepdims=keepdims)

    @given(views("i4", also=COMPLEX, values=[1, -1]), st.data())
    def test_products_and_running_results(self, pair, data):
        for name in ("prod", "cumsum", "cumprod"):
            agree(name, *pair, axis=axis_of(data, pair[0]))

    @given(views("i4", also=[], min_dims=3), st.sets(st.integers(0, 2)))
    def test_several_axes(self, pair, axes):
        agree("sum", *pair, axis=tuple(axes))

    def test_complex_product(self):
        values = np.array([1j, 1 - 1j, 2, 3j], np.complex64)
        agree("prod", values, device(values))

    def test_nothing_is_all_true(self):
        self.assertEqual(cltick.all(device([], "i1")).get().view(np.uint8), 1)

    def test_a_device_count_of_zero_has_no_maximum(self):
        nothing = cltick.compress([False, False], device([1, 2], "i4"))
        self.assertRaisesRegex(ValueError, "empty", cltick.max(nothing).get)


class Booleans(unittest.TestCase):
    """Any byte but 0 is true, as in a view of an image's mask."""

    raw = np.uint8([[2, 255, 4, 1, 8], [0, 3, 0, 128, 1], [1, 1, 2, 2, 2]])
    plain, array = raw != 0, device(raw).view(bool)

    def test_reductions(self):
        for name in ("min", "all", "argmin", "sum"):
            agree(name, self.plain, self.array, axis=1)

    def test_distinct_items_and_bins(self):
        plain, array = self.plain.ravel(), self.array.ravel()
        agree("unique", plain, array)
        agree("bincount", plain, array)
        same(cltick.histogram(array, 2)[0], [2, 13])
        same(cltick.count_bins(array, 2, weights=array), [0, 13])
        same(cltick.run_length(array)[1], [5, 1, 1, 1, 7])

    def test_as_numbers(self):
        pair = device([7, 9], "i4")
        agree("take", pair.get(), pair, self.raw.view(bool))
        same(cltick.gather(self.array[1], pair)[0], np.int32([7, 9, 7, 9, 9]))
        same(cltick.searchsorted(device([0, 2], "i4"), self.array[1], "right"), [1] * 5)
        same(cltick.reduce(self.array), self.plain.sum(0, keepdims=True))


class Sorting(unittest.TestCase):
    @given(views("i4"), st.data())
    def test_sorts(self, pair, data):
        for name in ("sort", "argsort"):
            agree(name, *pair, axis=axis_of(data, pair[0]), kind="stable")

    def test_an_axis_of_one_item(self):
        host = np.float32([[3], [np.nan], [-0.0], [1]])
        for name in ("sort", "argsort", "min", "max", "argmax"):
            agree(name, host[1:], device(host)[1:], axis=1)
            agree(name, host[:0], device(host[:0]), axis=1)
        array = device(host)
        same(cltick.sort(array, out=array), host)
        self.assertRaises(cltick.Error, cltick.argsort, array, dtype="f4")

    @given(views("f4"))
    def test_unique(self, pair):
        host, array = pair
        values, firsts, inverse, counts = np.unique(host, True, True, True)
        expected = values, firsts, inverse.reshape(host.shape), counts
        for result, part in zip(cltick.unique(array, True, True, True), expected, strict=True):
            same(result, part)

    # Among slices, NumPy puts the NaNs of float16 first.
    @given(views("f4", also=sorted({*REALS} - {"f2"}), min_dims=2), st.data())
    def test_unique_slices(self, pair, data):
        host, array = pair
        axis = data.draw(st.integers(-1, host.ndim - 1))
        values, firsts, inverse, counts = np.unique(host, True, True, True, axis)
        expected = values, firsts, inverse.ravel(), counts
        for result, part in zip(
            cltick.unique(array, True, True, True, axis), expected, strict=True
        ):
            same(result, part)

    def test_top_k_fills_a_pair(self):
        out = device([0, 0], "i4"), device([0, 0], "i8")
        cltick.top_k(device([5, 9, 7], "i4"), 2, out=out)
        same(out[0], np.int32([9, 7]))
        same(out[1], np.int64([1, 2]))

    @given(views("i4", min_dims=1), st.data())
    def test_top_k(self, pair, data):
        host, array = pair
        axis = data.draw(st.integers(-1, host.ndim - 1))
        k = data.draw(st.integers(0, host.shape[axis]))
        # A stable descending sort is the mirror image of an ascending one of the mirror image.
        order = host.shape[axis] - 1 - np.flip(np.flip(host, axis).argsort(axis, "stable"), axis)
        order = order.take(range(k), axis)
        values, indices = cltick.top_k(array, k, axis=axis)
        same(indices, order)
        same(values, np.take_along_axis(host, order, axis))

    @given(views("i4", min_dims=1, max_dims=1), views("i4"), st.sampled_from(["left", "right"]))
    def test_searchsorted(self, keys, needles, side):
        found = cltick.searchsorted(cltick.unique(keys[1]), needles[1], side)
        same(found, np.searchsorted(np.unique(keys[0]), needles[0], side))

    def test_searchsorted_compares_in_a_type_that_holds_both(self):
        keys = np.int32([-5, 1, 2, 2**31 - 1])
        for needles in (1.5, [2, -5], 2**31):
            agree("searchsorted", keys, device(keys), needles)

    def test_records_by_a_field(self):
        records = np.array([(3, 0.5, 1), (1, 1.5, 2), (2, 2.5, 3)], RECORD)
        same(cltick.sort(device(records), order="key"), np.sort(records, order="key"))


class Counting(unittest.TestCase):
    integers = "? u1 i1 u2 i2 u4 i8".split()

    @given(
        views("i4", also=integers, values=[0, 3, 100, -1], min_dims=1, max_dims=1),
        st.integers(0, 5),
    )
    def test_bincount(self, pair, minlength):
        if pair[0].max(initial=0) < 65536:
            agree("bincount", *pair, minlength=minlength)

    @given(
        # NumPy 1 works out the edges for float32 in another way.
        views(
            "i4", also=["u1", "i8"] + ["f4"] * (np.__version__ >= "2"), values=[0, 1, 2, 3, 7, 10]
        ),
        st.sampled_from([1, 3, 10, [0.0, 0.5, 3, 3, 7]]),
        st.sampled_from([None, (1, 7), (-0.3, 2.9)]),
        st.booleans(),
    )
    def test_histogram(self, pair, bins, range, density):
        with np.errstate(all="ignore"):
            expected = np.histogram(pair[0], bins, range, density=density)
        for result, part in zip(cltick.histogram(pair[1], bins, range, density), expected):
            same(result, part)

    def test_histogram_needs_items_that_its_bins_can_divide(self):
        for items in [1, np.nan], [1, np.inf], [np.inf], [1e6, 1e6 + 0.25]:
            counts, _ = cltick.histogram(device(items, "f4"))
            self.assertRaisesRegex(ValueError, "finite, or too close", counts.get)

    def test_histogram_of_items_beside_its_edges(self):
        for bins, range in (1000, (-1.3, 2.1)), (7, (1e6, 1e6 + 0.5)), (9, (-3e38, 3e38)):
            edges = cltick.histogram(device([0], "f4"), bins, range)[1].get()
            items = np.float32([np.nextafter(edges, -np.inf), edges, np.nextafter(edges, np.inf)])
            with np.errstate(all="ignore"):
                same(cltick.histogram(device(items), bins, range)[0], np.histogram(items, edges)[0])

    def test_histogram_of_float16_has_the_edges_of_numpy_2(self):
        counts, edges = cltick.histogram(device([-4, -1.602, 0], "f2"), 5)
        same(edges, np.float16([-4, -3.2, -2.4, -1.602, -0.801, 0]))
        same(counts, [1, 0, 0, 1, 1])

    def test_weights(self):
        items, weights = np.int32([2, 0, 2, 5]), np.float64([0.5, 1, 4, -2])
        agree("bincount", items, device(items), weights=weights)
        found, _ = cltick.histogram(device(items), 2, weights=device(weights))
        same(found, np.histogram(items, 2, weights=weights)[0])

    def test_bincount_says_when_it_lacks_room(self):
        items = np.int32([1, 70000])
        self.assertRaisesRegex(ValueError, "minlength=70001", cltick.bincount(device(items)).trim)
        self.assertRaisesRegex(ValueError, "no negative", cltick.bincount(device(-items)).get)
        agree("bincount", items, device(items), minlength=70001)


class Indexing(unittest.TestCase):
    indices = st.lists(st.integers(-9, 9), max_size=6)
    modes = st.sampled_from(["raise", "wrap", "clip"])

    @given(views("i1", also=COMPLEX))
    def test_flatnonzero(self, pair):
        agree("flatnonzero", *pair)

    @given(views("i4", also=COMPLEX, max_dims=2), st.data())
    def test_compress(self, pair, data):
        host, array = pair
        axis = axis_of(data, host)
        length = host.size if axis is None else host.shape[axis]
        condition = data.draw(st.lists(st.booleans(), max_size=length))
        same(cltick.compress(device(condition, bool), array, axis), host.compress(condition, axis))

    @given(views("i4", also=COMPLEX), indices, modes, st.data())
    def test_take(self, pair, indices, mode, data):
        if pair[0].size:
            agree("take", *pair, np.array(indices, int), axis=axis_of(data, pair[0]), mode=mode)

    @given(views("i4", also=COMPLEX, min_dims=1, max_dims=2), st.data())
    def test_put(self, pair, data):
        host, array = pair
        places = data.draw(st.permutations(range(host.size)))[:5]
        indices = [place - host.size * data.draw(st.booleans()) for place in places]
        values = data.draw(st.lists(st.integers(3, 9), min_size=1, max_size=6))
        cltick.put(array, indices, values)
        if indices:
            np.put(host, indices, values)
        same(cltick.take(array, np.arange(host.size)), host.ravel())

    def test_put_of_its_own_items_and_of_records(self):
        numbers = device([2, 0, 1], "i4")
        same(cltick.put(numbers, numbers, numbers), np.int32([0, 1, 2]))
        host = np.array([(3, 0.5, 1), (1, 1.5, 2), (2, 2.5, 3)], RECORD)
        records = device(host)
        cltick.put(records[::-1], [0, -1], host[1:2])
        same(records, host[[1, 1, 1]])

    def test_an_index_out_of_range_reaches_later_results(self):
        numbers = device([1, 2, 3], "i4")
        taken = cltick.take(numbers, [0, 3])
        for result in (taken, taken[:1], cltick.sum(taken), cltick.put(numbers, [-4], 0)):
            self.assertRaisesRegex(IndexError, "3 items", result.get)
        same(numbers, np.int32([1, 2, 3]))

    def test_every_way_to_read_raises_until_out_is_written_again(self):
        items, out = device([1, 2, 3], "i4"), device([0], "i4")
        self.assertIs(cltick.take(items, [3], out=out), out)
        for read in (out.get, out.get_async, out.map_to_host):
            self.assertRaisesRegex(IndexError, "3 items", read)
        cltick.take(items, [2], out=out)
        same(out, np.int32([3]))

    @given(st.integers(0, 3), indices, modes, st.sampled_from([(4,), (4, 2)]))
    def test_take_from_a_counted_array(self, count, indices, mode, shape):
        host = np.arange(1, 1 + np.prod(shape), dtype=np.int32).reshape(shape)
        counted = cltick.Counted(device(host), device([count], "u8"))
        agree("take", host[:count], counted, np.int64(indices), axis=0, mode=mode)

    def test_a_sorter_with_a_count(self):
        items = cltick.compress([1, 0, 1, 1], device([7, 0, 2, 5], "i4"))
        same(cltick.searchsorted(items, [3, 9], sorter=cltick.argsort(items)), [1, 3])

    def test_a_strided_slice_of_one_item(self):
        one = device([7, 8, 9], "i4")[1::2]
        same(cltick.take(one, [0]), np.int32([8]))
        same(cltick.take(cltick.put(one, [0], 3), [0]), np.int32([3]))

    def test_indices_with_swapped_bytes(self):
        host = np.int32([1, 2, 3])
        agree("take", host, device(host), np.array([1], ">i8"), mode="clip")

    def test_an_error_outlives_a_long_chain_that_stays_small(self):
        for first, raises in (0, False), (3, True):
            items = cltick.take(device([1, 2, 3], "i4"), [first, 1])
            for _ in range(20):
                items = cltick.take(items, [1, 0])
            self.assertLess(len(items.checks), 8)
            if raises:
                self.assertRaisesRegex(IndexError, "3 items", items.get)
            else:
                same(items, np.int32([1, 2]))

    def test_a_counted_result_feeds_the_next_call(self):
        host = np.int32([5, 0, 9, 0, 2, 7])
        array = device(host)
        picked = cltick.take(array, cltick.flatnonzero(array != 0))
        same(cltick.cumsum(cltick.sort(picked)), np.sort(host[host != 0]).cumsum())
        same(picked.trim(), host[host != 0])
