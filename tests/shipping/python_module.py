"""The example's Python module against NumPy, on the arrays that a user would hand it."""

import unittest

import cltick
import numpy as np
import pyopencl as cl
from numpy.testing import assert_array_equal
from pyopencl.array import to_device

queue = cl.CommandQueue(cl.create_some_context(interactive=False))
numbers = np.random.default_rng(2).integers(0, 1000, 3000, dtype=np.uint32)


class Module(unittest.TestCase):
    def test_slices(self):
        for part in (slice(7, None), slice(5, 2000, 3)):
            result = cltick.scan(to_device(queue, numbers)[part])
            assert_array_equal(result.get(), numbers[part].cumsum())

    def test_rows(self):
        rows = numbers.reshape(-1, 3)
        assert_array_equal(cltick.reduce(to_device(queue, rows), "max").get()[0], rows.max(0))

    def test_empty(self):
        nothing = to_device(queue, numbers[:0])
        self.assertEqual(len(cltick.scan(nothing)), 0)
        self.assertEqual(cltick.reduce(nothing).get()[0], 0)
        dot = cltick.reduce(nothing, map="x * other[i]", operands={"other": nothing})
        self.assertEqual(dot.get()[0], 0)

    def test_booleans_are_counted(self):
        large = numbers > 500
        self.assertEqual(cltick.reduce(to_device(queue, large)).get()[0], large.sum())

    def test_mask(self):
        kept, count = cltick.compact(to_device(queue, numbers), to_device(queue, numbers > 500))
        assert_array_equal(kept.get()[: count.get()[0]], numbers[numbers > 500])

    def test_array_operand(self):
        source = to_device(queue, numbers)
        dot = cltick.reduce(source[1:], map="x * other[i]", operands={"other": source})
        self.assertEqual(dot.get()[0], numbers[1:] @ numbers[:-1])

    def test_argsort(self):
        order = cltick.argsort(to_device(queue, numbers))
        assert_array_equal(order.get(), np.argsort(numbers, kind="stable"))

    def test_a_result_keeps_its_own_event(self):
        first = cltick.scan(to_device(queue, numbers))
        event = first.events[-1]
        self.assertNotEqual(cltick.scan(first).events[-1], event)
        self.assertEqual(first.events[-1], event)

    def test_refusals(self):
        source = to_device(queue, numbers)
        self.assertRaisesRegex(cltick.Error, "unheard_of", cltick.compact, source, "unheard_of")
        self.assertRaisesRegex(ValueError, "forward", cltick.scan, source[::-1])
        self.assertRaisesRegex(ValueError, "mask has 5", cltick.compact, source, source[:5])
        self.assertRaisesRegex(TypeError, "float32", cltick.scan, source, operands={"k": 1.5})


unittest.main()
