/* Arrays in shared virtual memory, and in Intel's unified shared memory. */
#include "tests/primitives/contract/sample.h"
#include "tests/primitives/properties/properties.h"

#include <CL/cl_ext.h>

/* The arrays begin inside their allocations, and are aligned to no more than 8 bytes. */
enum { INSET = 8 };

static void *extension(const char *name)
{
    cl_platform_id platform = NULL;
    ck_assert_cl(
        clGetDeviceInfo(shared.device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));
    return clGetExtensionFunctionAddressForPlatform(platform, name);
}
#define EXTENSION(name) ((name##_fn)extension(#name))

static void *svm_allocate(size_t size)
{
    char *start = clSVMAlloc(shared.context, CL_MEM_READ_WRITE, INSET + size + 1, 0);
    ck_assert_ptr_nonnull(start);
    return start + INSET;
}

static cl_int svm_copy(void *to, const void *from, size_t size)
{
    return clEnqueueSVMMemcpy(shared.queue, CL_TRUE, to, from, size, 0, NULL, NULL);
}

static void svm_release(void *pointer)
{
    clSVMFree(shared.context, (char *)pointer - INSET);
}

static void *usm_allocate(size_t size)
{
    char *start = EXTENSION(clDeviceMemAllocINTEL)(shared.context, shared.device, NULL,
                                                   INSET + size, 0, NULL);
    ck_assert_ptr_nonnull(start);
    return start + INSET;
}

static cl_int usm_copy(void *to, const void *from, size_t size)
{
    return EXTENSION(clEnqueueMemcpyINTEL)(shared.queue, CL_TRUE, to, from, size, 0, NULL, NULL);
}

static void usm_release(void *pointer)
{
    ck_assert_cl(EXTENSION(clMemBlockingFreeINTEL)(shared.context, (char *)pointer - INSET));
}

static bool device_has(cl_device_info capabilities)
{
    cl_bitfield bits = 0;
    return !clGetDeviceInfo(shared.device, capabilities, sizeof bits, &bits, NULL) && bits;
}

static bool device_offers(cl_device_info capabilities, const char *kind)
{
    if (!device_has(capabilities))
        harness_note_skip(kind, "the device has none");
    return device_has(capabilities);
}

static void try_pointers(enum primitive_id primitive, const struct pointer_memory *pointers)
{
    struct trial trial = plain_trial(primitive, shared.context, shared.queue, 5003);
    trial.mode = TRIAL_POINTERS;
    trial.pointers = pointers;
    ck_assert_msg(property_holds(&trial), "%s: %s", primitives[primitive].name, trial.failure);
    /* Buffers still work afterwards. */
    expect_property(primitive, shared.context, shared.queue, 100);
}

START_TEST(svm_goes_wherever_a_buffer_does)
{
    if (device_offers(CL_DEVICE_SVM_CAPABILITIES, "SVM"))
        try_pointers((enum primitive_id)_i,
                     &(struct pointer_memory){svm_allocate, svm_copy, svm_release});
}
END_TEST

START_TEST(usm_goes_wherever_a_buffer_does)
{
    if (device_offers(CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL, "USM"))
        try_pointers((enum primitive_id)_i,
                     &(struct pointer_memory){usm_allocate, usm_copy, usm_release});
}
END_TEST

static void expect_bad_scan(const char *input, const char *output, cl_int code, const char *word)
{
    cltick_scan_desc desc = {4, .input = {.pointer = input, .type = CLTICK_U32},
                             .output = {.pointer = output}};
    expect_refusal(PRIMITIVE_Scan, &desc, code, word, word);
}

START_TEST(bad_pointers_are_refused)
{
    static const cl_uint plain[8];
    cltick_scan_desc homeless = {1, .input = {.pointer = plain, .type = CLTICK_U32}};
    ck_assert_int_eq(cltickScan(NULL, &homeless), CL_INVALID_CONTEXT);
    if (!device_has(CL_DEVICE_SVM_CAPABILITIES)) {
        expect_bad_scan((const char *)plain, (const char *)plain, CL_INVALID_OPERATION, "no SVM");
        return;
    }
    char *svm = svm_allocate(64);
    cltick_scan_desc good = {4, .input = {.pointer = svm, .type = CLTICK_U32},
                             .output = {.pointer = svm}};
    ck_assert_cltick(cltickReserveScan(shared.queue, &good, NULL));
    expect_bad_scan(svm, svm + 4, CL_MEM_COPY_OVERLAP, "overlaps");
    expect_bad_scan(svm, svm + 33, CL_INVALID_VALUE, "output.pointer: is not aligned");
    cltick_gather_desc endless = {
        1, .indices = {.pointer = svm, .type = CLTICK_U32}, .column_count = 1,
        .columns =
            &(cltick_column){{.pointer = svm + 8, .type = CLTICK_U32}, {.pointer = svm + 4}}};
    expect_refusal(PRIMITIVE_Gather, &endless, CL_INVALID_VALUE, "pointer: has no end", "no limit");
    cltick_scan_rows_desc endless_rows = {1, .rows = {.offsets = {.pointer = svm + 32}},
                                          .input = good.input, .output = good.output};
    expect_refusal(PRIMITIVE_ScanRows, &endless_rows, CL_INVALID_VALUE, "rows.item_limit",
                   "no limit");
    if (device_offers(CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL, "USM")) {
        char *usm = usm_allocate(12);
        expect_bad_scan(svm, usm, CL_INVALID_VALUE, "holds 3");
        usm_release(usm);
    }
    svm_release(svm);
}
END_TEST

Suite *pointers_suite(void)
{
    Suite *suite = suite_create("pointers");
    suite_add_for_each_primitive(suite, "contract", svm_goes_wherever_a_buffer_does);
    suite_add_for_each_primitive(suite, "contract", usm_goes_wherever_a_buffer_does);
    suite_add(suite, "once", bad_pointers_are_refused);
    return suite;
}
