#include "cli/analysis/places.h"

#include "cli/analysis/symbols.h"

#include <fnmatch.h>
#include <inttypes.h>

#define MATCHES(text, ...) matches(text, (const char *const[]){__VA_ARGS__, NULL})

static bool matches(const char *text, const char *const *patterns)
{
    while (*patterns && fnmatch(*patterns, text, 0) != 0)
        patterns++;
    return *patterns;
}

static bool is_installed(const char *path)
{
    return MATCHES(path, "/usr/include/*", "/usr/lib*", "/usr/bin/*", "/lib*",
                   "/usr/local/include/*", "/usr/local/lib*", "/usr/local/cuda*", "/opt/intel/*",
                   "/opt/rocm*", "/nix/store/*", "*-packages/*", "*/lib/python3*",
                   "*/include/c++/*", "*/CL/*", "*/_deps/*", "*/third_party/*",
                   "*/vcpkg_installed/*", "*/.cargo/registry/*", "/rustc/*", "*conda*/lib/lib*");
}

/* Python's generated code, such as PyOpenCL's launchers, has a file name in angle brackets. */
static bool is_generated(const struct frame *frame)
{
    return *frame->file == '<' &&
           !MATCHES(frame->file, "<string>", "<stdin>*", "<ipython*", "<python-input*");
}

/* Header libraries are known by their namespaces, wherever they were copied to. */
static bool is_users(const struct frame *frame)
{
    if (is_installed(frame->file) || is_generated(frame))
        return false;
    if (!frame->address)
        return true;
    const char *name = frame->function;
    if (strncmp(name, "_Z", 2) == 0)
        name += 2 + strspn(name + 2, "ZNKL");
    return !is_installed(frame->address->module->key.path) &&
           !MATCHES(name, "St*", "9__gnu_cxx*", "2cl[0-9A-Z]*", "2cv[0-9A-Z]*", "2af[0-9A-Z]*",
                    "3vex[0-9A-Z]*", "4sycl*", "5boost*", "7clblast*", "8viennacl*", "_start");
}

UT_array stack_frames(const struct stack *stack)
{
    UT_array frames = ARRAY_OF(struct frame);
    ARRAY_FOR_EACH (struct address *, address, &stack->native) {
        const struct module *module = (*address)->module;
        if (utarray_len(&stack->python) &&
            MATCHES(basename(module->key.path), "python*", "libpython*"))
            break;
        if (!module_is_plumbing(module))
            utarray_concat(&frames, &(*address)->frames);
    }
    utarray_concat(&frames, &stack->python);
    return frames;
}

char *frame_text(const struct frame *frame)
{
    char *name = name_shortened(frame->function);
    char *text = NULL;
    if (*frame->file || !frame->address)
        text = text_format("%s:%" PRIu64 " (%s)", basename(frame->file), frame->line, name);
    else
        text = text_format("%s%s%s+0x%" PRIx64 "%s", name, *name ? " (" : "",
                           basename(frame->address->module->key.path), frame->address->key,
                           *name ? ")" : "");
    free(name);
    return text;
}

/* Lower is better: a line of the user's, a function of the user's, then what a library offers. */
static int rank_of(const struct frame *frame)
{
    if (is_users(frame))
        return *frame->file ? 0 : 1;
    if (frame->address)
        return 3;
    return is_generated(frame) || strstr(frame->file, "/pyopencl/") ? 4 : 2;
}

/* The innermost of the best rank. */
static const struct frame *best_frame(const struct frame *first, const struct frame *end,
                                      bool needs_name)
{
    const struct frame *best = NULL;
    for (const struct frame *frame = first; frame < end; frame++)
        if ((!needs_name || (*frame->function && strcmp(frame->function, "_start") != 0)) &&
            (!best || rank_of(frame) < rank_of(best)))
            best = frame;
    return best;
}

static const char *interned_text(struct profile *profile, const struct frame *frame)
{
    char *text = frame ? frame_text(frame) : NULL;
    const char *interned = profile_format(profile, "%s", text ? text : "");
    free(text);
    return interned;
}

static void find_place(struct profile *profile, struct stack *stack)
{
    UT_array frames = stack_frames(stack);
    const struct frame *first = utarray_front(&frames);
    const struct frame *end = first ? first + utarray_len(&frames) : NULL;
    const struct frame *own = best_frame(first, end, false);
    if (own) {
        const struct frame *caller = best_frame(own + 1, end, true);
        if (caller && rank_of(caller) > MAX_OF(rank_of(own), 1))
            caller = NULL;
        struct place wanted = {
            {interned_text(profile, own), interned_text(profile, caller), own->file},
            .frame = *own};
        struct place *place = NULL;
        TABLE_FIND_OR_ADD(profile->places, wanted, place);
        stack->place = place;
    }
    array_free(&frames);
}

void places_find(struct profile *profile)
{
    symbols_look_up(profile);
    ARRAY_FOR_EACH (struct process *, process, &profile->processes) {
        ARRAY_FOR_EACH (struct stack *, stack, &(*process)->stacks)
            if (*stack)
                find_place(profile, *stack);
    }
}
