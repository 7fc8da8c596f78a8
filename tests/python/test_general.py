"""The general forms, and what every call promises about queues, memory and errors."""

import unittest

import cltick
import numpy as np
import pyopencl as cl
import pyopencl.characterize
import pyopencl.cltypes
import pyopencl.tools
from support import context, device, queue, same

numbers = np.random.default_rng(2).integers(0, 1000, 3000, dtype=np.int32)


class Forms(unittest.TestCase):
    def test_slices_and_rows(self):
        source = device(numbers)
        for part in (slice(7, None), slice(None, None, -1), slice(0, 0)):
            same(cltick.scan(source[part], "max"), np.maximum.accumulate(numbers[part]))
        rows = numbers.reshape(-1, 4)
        same(cltick.reduce(device(rows), "max"), rows.max(0, keepdims=True))
        vectors = rows.view(cl.cltypes.int4).ravel()
        same(cltick.max(device(vectors)), rows.max(0).view(vectors.dtype).reshape(()))

    def test_a_map_is_never_truncated_unasked(self):
        source = device(numbers)
        self.assertRaisesRegex(TypeError, "dtype=", cltick.reduce, source, map="x * 0.001f")
        self.assertRaisesRegex(TypeError, "dtype=", cltick.reduce, source, map="(long)x << 40")
        self.assertRaisesRegex(cltick.Error, "unheard_of", cltick.reduce, source, map="unheard_of")

    def test_operands_of_any_layout(self):
        table = numbers.reshape(50, 60)
        operands = {"other": device(table).T, "shift": -3}
        dot = cltick.reduce(device(numbers), map="x * other[i] + shift", operands=operands)
        same(dot, [(numbers * table.T.ravel() - 3).sum(dtype=np.int32)])

    def test_booleans_hold_only_0_and_1(self):
        running = cltick.scan(device([True, False, True]), "min", exclusive=True)
        same(running.view(np.uint8), np.uint8([1, 1, 0]))

    def test_own_operator_with_initial_and_total(self):
        total = device([0], "i4")
        last = dict(combine="latest(a, b)", identity="0", initial=9, total=total)
        preamble = "int latest(int a, int b) { return b ? b : a; }"
        running = cltick.scan(device([0, 4, 0, 6, 0], "i4"), preamble=preamble, **last)
        same(running, np.int32([9, 4, 4, 6, 6]))
        same(total, np.int32([6]))

    def test_compact_gives_a_pair_whose_count_shortens_a_sort(self):
        kept, count = cltick.compact(device(numbers), device(numbers > 500))
        ranked = cltick.sort(kept, descending=True, count=count)
        same(ranked[: count.get().item()], np.sort(numbers[numbers > 500])[::-1])

    def test_a_statement_writes_and_its_array_waits(self):
        starts = device([0, 0, 0], "i4")
        sums = cltick.scan(
            device([2, 3, 4], "i4"), statement="to[i] = before;", writes={"to": starts}
        )
        self.assertEqual(starts.events, sums.events)
        same(starts, np.int32([0, 2, 5]))

    def test_refusals(self):
        source, records = device(numbers), device(np.zeros(3, "i4,f4"))
        for error, words, call in [
            (ValueError, "mask has 5", lambda: cltick.compact(source, source[:5])),
            (ValueError, "3000 items", lambda: cltick.sort_by_key(source, source[:5])),
            (ValueError, "out must be", lambda: cltick.cumsum(source, out=source[1:])),
            (ValueError, "forward", lambda: cltick.sort(source, out=source[::-1])),
            (ValueError, "op is one of", lambda: cltick.reduce(source, "mean")),
            (ValueError, "axis 1", lambda: cltick.sum(source, 1)),
            (ValueError, "queue=", lambda: cltick.sum(source.with_queue(None))),
            (ValueError, "null", lambda: cltick.compact(source, "x\0 > 1")),
            (TypeError, "to_device", lambda: cltick.sum(numbers)),
            (TypeError, "cltick.field", lambda: cltick.sum(records)),
            (TypeError, "real numbers", lambda: cltick.sort(device([1j], "c8"))),
            (TypeError, "cannot compute", lambda: cltick.sum(device([1], ">i4"))),
            (TypeError, "axes", lambda: cltick.sum(source, axes=0)),
            (cltick.Error, "overlap", lambda: cltick.sort(source[1:], out=source[:-1])),
        ]:
            with self.subTest(words):
                self.assertRaisesRegex(error, words, call)


class Calls(unittest.TestCase):
    def test_nothing_blocks_and_all_waits_for_its_events(self):
        unordered = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
        other = cl.CommandQueue(context, properties=unordered & queue.device.queue_properties)
        source, total, gate = device(np.zeros_like(numbers)), device(0, "i8"), cl.UserEvent(context)
        written = cl.enqueue_copy(other, source.data, numbers, wait_for=[gate], is_blocking=False)
        try:
            ranked = cltick.sort(source, queue=other, wait_for=[written])
            for _ in range(20):
                cltick.sum(cltick.take(ranked[::-1], [0, 1]), out=total)
            self.assertGreater(total.events[-1].command_execution_status, 0)
        finally:
            gate.set_status(cl.command_execution_status.COMPLETE)
        same(total, np.sort(numbers)[-2:].sum())

    def test_results_come_from_the_allocator(self):
        pool = cl.tools.MemoryPool(cl.tools.ImmediateAllocator(queue))
        running = cltick.cumsum(device(numbers), allocator=pool)
        ranked = cltick.take(running, [0], mode="clip")
        self.assertEqual((ranked.allocator, pool.active_blocks), (pool, 2))
        same(running, numbers.cumsum())

    def test_shared_virtual_memory(self):
        if not cl.characterize.has_coarse_grain_buffer_svm(queue.device):
            self.skipTest("the device has no shared virtual memory")
        pool = cl.tools.SVMPool(cl.tools.SVMAllocator(context, queue=queue))
        source = cl.array.to_device(queue, numbers, pool)
        same(cltick.cumsum(source[:4:-1]), numbers[:4:-1].cumsum())

    def test_in_place(self):
        source = device(numbers)
        self.assertIs(cltick.sort(source, out=source), source)
        same(source, np.sort(numbers))
