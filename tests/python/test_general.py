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

    def test_a_counted_operand_is_given_as_its_array(self):
        kept = cltick.compress([0, 1, 1], device([4, 5, 6], "i4"))
        with self.assertRaisesRegex(TypeError, r"operands\['z'\] needs .*\.array"):
            cltick.transform(kept, "x + z[i]", operands={"z": kept})
        same(cltick.transform(kept, "x + z[i]", operands={"z": kept.array}), np.int32([10, 12]))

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

    def test_a_sort_with_a_map_and_columns(self):
        table = numbers[:60].reshape(20, 3)
        order = np.argsort(table[:, 1] % 7, kind="stable")
        columns = device(table), device(table[:, 0], "f4"), device(table[:, 2], "u2")
        how = dict(map="x.y % DIVISOR", build_options="-D DIVISOR=7", return_index=True)
        expected = table[order, 1] % 7, *(column.get()[order] for column in columns), order
        for parts in zip(cltick.sort_by_key(columns[0], *columns, **how), expected, strict=True):
            same(*parts)
        self.assertRaisesRegex(TypeError, "dtype=", cltick.sort_by_key, columns[2], map="x * .5f")

    def test_selections_with_columns_bits_and_little_room(self):
        host, halves = numbers[:50], numbers[:50] / np.float32(2)
        source, picks = device(host), np.flatnonzero(host > 500)
        bits = cltick.mask(source, "x > 500", bits=True)
        same(bits[:6], np.packbits(host[:48] > 500, bitorder="little"))
        how = dict(columns=[device(halves)], return_index=True, bits=True, room=4)
        kept = cltick.compact(source, bits, **how)
        for parts in zip(kept, (host[picks[:4]], halves[picks[:4]], picks[:4]), strict=True):
            same(*parts)
        same(kept[0].count, np.uint64([picks.size]))
        others = device(np.zeros_like(host))
        same(cltick.partition(source, "x > 500", rejected=others)[0], host[picks])
        same(others[: 50 - picks.size], host[host <= 500])

    def test_records_as_a_struct(self):
        records = np.array([(1.5, 2), (4, 0.5), (3, 3)], "f4,f4")
        code = dict(preamble="struct box { float w, h; };", item_type="struct box")
        same(cltick.reduce(device(records), map="x.w * x.h", dtype="f4", **code), np.float32([14]))
        same(cltick.compact(device(records), "x.w < 4", **code), records[::2])
        code[
            "preamble"
        ] += """struct box stack(struct box a, struct box b) {
            return (struct box){fmax(a.w, b.w), a.h + b.h};
        }"""
        code |= dict(result_type="struct box", combine="stack(a, b)", identity="(result_t){0, 0}")
        same(cltick.reduce(device(records), **code), np.array([(4, 5.5)], records.dtype))

    def test_an_operator_reads_operands(self):
        how = dict(combine="(a + b) % m", identity="0", map="x % m", operands={"m": 7})
        same(cltick.scan(device(numbers[:50]), **how), np.int32(numbers[:50].cumsum() % 7))

    def test_folds_along_an_axis_and_in_segments(self):
        table = numbers[:60].reshape(4, 15)
        least, where = cltick.reduce(device(table), "min", axis=0, map="x % 9", return_index=True)
        same(least, (table % 9).min(0))
        same(where, (table % 9).argmin(0))
        same(cltick.scan(device(table), "max", axis=1), np.maximum.accumulate(table, 1))
        same(cltick.segmented_reduce(device(table.ravel()), 15, "max"), table.max(1))
        best, tags = cltick.top_k_by_key(device(table.ravel()), 2, device(range(60)), offsets=15)
        same(best, np.sort(table)[:, :-3:-1].ravel())
        same(best, table.ravel()[tags.get()])

    def test_a_merge_with_values_and_a_count(self):
        first, names = cltick.compact(device([1, 0, 6], "i4"), "x", columns=[device([10, 0, 60])])
        keys, values = cltick.merge(first, device([2, 7], "i4"), (names, device([20, 70])))
        same(keys, np.int32([1, 2, 6, 7]))
        same(values, [10, 20, 60, 70])

    def test_bins_of_a_map(self):
        found = cltick.count_bins(device(numbers), 4, (0, 100), map="x * 0.125f", dtype="f4")
        same(found, np.bincount(numbers // 200)[:4])
        self.assertRaisesRegex(TypeError, "dtype=", cltick.count_bins, found, 4, map="x * .5f")

    def test_a_field_of_records_without_padding(self):
        host = np.array([(1, 5), (2, -3), (3, 4)], "u1,i4")
        records = device(host)
        for part in (slice(None), slice(1, 2), 1):
            values = cltick.field(records[part], "f1")
            same(cltick.cumsum(values), np.cumsum(host["f1"][part]))
            same(cltick.sum(values), np.sum(host["f1"][part]))
        same(cltick.sort(records, order="f1"), np.sort(host, order="f1"))
        same(cltick.field(cltick.compress([1, 0, 1], records), "f1"), np.int32([5, 4]))

    def test_an_operand_passes_its_error_to_every_result(self):
        how = dict(map="x + *w", operands={"w": cltick.take(device(numbers), [3000])})
        for result in cltick.reduce(device(numbers), "max", return_index=True, **how):
            self.assertRaises(IndexError, result.get)

    def test_a_column_brings_its_count(self):
        source = device([3, 1, 1, 4, 5], "i4")
        columns = [cltick.Counted(source, device([4], "u8"))]
        same(cltick.compact(source, "x > 2", columns=columns)[1], np.int32([3, 4]))
        same(cltick.partition(source, "x > 2", columns=columns)[1], np.int32([3, 4, 1, 1]))
        same(cltick.unique_consecutive(source, columns=columns)[1], np.int32([3, 1, 4]))

    def test_a_count_of_the_callers_own(self):
        source = device([3, 1], "i4")
        same(cltick.Counted(source, device([-1], "i4")), np.int32([]))
        counted = cltick.Counted(source, cltick.take(source, [2]))
        for result in counted, cltick.sum(counted):
            self.assertRaises(IndexError, result.get)

    def test_errors_of_operands_do_not_pile_up(self):
        source = total = device([3, 1], "i4")
        for step in range(20):
            how = {"w": cltick.take(source, [0 if step else 2])}
            total = cltick.transform(total, "x + *w", operands=how)
        self.assertLess(len(total.checks), 8)
        self.assertRaises(IndexError, total.get)

    def test_refusals(self):
        source, records = device(numbers), device(np.zeros(3, "i4,f4"))
        swapped, counted = device([1], ">i4"), cltick.Counted(source, device([0]))
        matrix = device([[0, 1], [2, 3]], "i4")
        some_rows = cltick.Counted(matrix, counted.count)
        for error, words, call in [
            (ValueError, "one axis", lambda: cltick.gather(some_rows, source)),
            (ValueError, "one axis", lambda: cltick.search(source, some_rows)),
            (ValueError, "one axis", lambda: cltick.searchsorted(source, some_rows)),
            (ValueError, "one axis", lambda: cltick.histogram(matrix, weights=some_rows)),
            (ValueError, "one index", lambda: cltick.scatter(matrix, (source[:2], source.copy()))),
            (ValueError, "total", lambda: cltick.scan(source, total=source[:0])),
            (TypeError, "trim", lambda: cltick.segmented_sort(source, 3, counted)),
            (TypeError, "trim", lambda: cltick.top_k_by_key(source, 1, counted, offsets=3)),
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
            (TypeError, ">i4", lambda: cltick.take(source, swapped, mode="clip")),
            (TypeError, ">i4", lambda: cltick.gather(swapped, source)),
            (TypeError, ">i4", lambda: cltick.bincount(swapped)),
            (TypeError, ">i4", lambda: cltick.search(swapped, 2)),
            (TypeError, ">i4", lambda: cltick.segmented_reduce(source, swapped)),
            (TypeError, ">i4", lambda: cltick.reduce(source, count=swapped)),
            (TypeError, ">i4", lambda: cltick.compact(swapped, "x > 1")),
            (TypeError, ">i4", lambda: cltick.mask(source, "*w", operands={"w": swapped})),
            (TypeError, "strings", lambda: cltick.transform(source, 0)),
            (TypeError, "strings", lambda: cltick.sort_by(source, 1)),
            (TypeError, "strings", lambda: cltick.reduce(source, combine="a + b", identity=0)),
            (TypeError, "CommandQueue", lambda: cltick.sum(source, queue=context)),
            (TypeError, "CommandQueue", lambda: cltick.profile(context).__enter__()),
            (TypeError, "Event", lambda: cltick.sum(source, wait_for=[queue])),
            (TypeError, "Context", lambda: cltick.release_caches(queue)),
            (TypeError, "trim", lambda: bool(counted)),
            (TypeError, "trim", lambda: counted == 0),
            (ValueError, "one integer", lambda: cltick.reduce(source, count=source[:0])),
            (ValueError, "initial=1.5", lambda: cltick.scan(source, initial=1.5)),
            (ValueError, "sorter", lambda: cltick.searchsorted(source, 1, sorter=[0])),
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

    def test_a_pool_never_gets_back_a_block_that_is_still_in_use(self):
        pool = cl.tools.MemoryPool(cl.tools.ImmediateAllocator(queue))
        source, other = cl.array.to_device(queue, numbers, pool), cl.CommandQueue(context)
        same(cltick.cumsum(source[::-1], queue=other), numbers[::-1].cumsum())
        self.assertEqual(pool.held_blocks, 0)
        unordered = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
        if not queue.device.queue_properties & unordered:
            self.skipTest("the device has no out-of-order queues")
        how = dict(queue=cl.CommandQueue(context, properties=unordered), allocator=pool)
        results = cltick.unique(source, return_index=True, **how)
        self.assertEqual(pool.held_blocks, 0)
        same(results[1], np.unique(numbers, return_index=True)[1])

    def test_edges_from_the_host_allocate_as_other_results_do(self):
        source = device(numbers)
        edges = cltick.histogram(source, np.int32([0, 500, 1000]))[1]
        same(cltick.searchsorted(edges, source), np.searchsorted([0, 500, 1000], numbers))

    def test_pyopencls_own_operations_and_an_error(self):
        failed = cltick.take(device([1, 2, 3], "i4"), [3])
        for result in failed.copy(), failed.astype("f4"), failed > 0, failed + failed:
            self.assertRaises(IndexError, result.get)
        cl.array.empty_like(failed).get()
        same(failed.copy().fill(0), np.int32([0]))
        failed.set(np.int32([5]))
        same(failed, np.int32([5]))

    def test_shared_virtual_memory(self):
        if not cl.characterize.has_coarse_grain_buffer_svm(queue.device):
            self.skipTest("the device has no shared virtual memory")
        pool = cl.tools.SVMPool(cl.tools.SVMAllocator(context, queue=queue))
        source = cl.array.to_device(queue, numbers, pool)
        same(cltick.cumsum(source[:4:-1]), numbers[:4:-1].cumsum())
        same(cltick.compress([1, 0, 1], source), numbers[[0, 2]])

    def test_in_place(self):
        source = device(numbers)
        self.assertIs(cltick.sort(source, out=source), source)
        same(source, np.sort(numbers))
