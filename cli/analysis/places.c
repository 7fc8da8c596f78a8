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

static bool is_interpreter(const struct module *module)
{
    return MATCHES(basename(module->key.path), "python", "python[0-9]*", "libpython*");
}

static bool is_installed(const char *path)
{
    return MATCHES(path, "/usr/include/*", "/usr/lib*", "/usr/bin/*", "/lib/*", "/lib64/*",
                   "/usr/local/include/*", "/usr/local/lib*", "/usr/local/cuda*", "/opt/intel/*",
                   "/opt/rocm*", "/nix/store/*", "*-packages/*", "*/lib/python3*",
                   "*/include/c++/*", "*/CL/*", "*/_deps/*", "*/third_party/*",
                   "*/vcpkg_installed/*", "*/.cargo/registry/*", "/rustc/*", "*conda*/lib/lib*");
}

/* Wherever they were installed. A folder further up that is named cltick is a checkout. */
static bool is_known_package(const char *path)
{
    size_t folder_length = (size_t)(basename(path) - path), length = strlen("/cltick/");
    return MATCHES(path, "*/pyopencl/*", "*/pytools/*", "*/tinygrad/*") ||
           (folder_length >= length && MATCHES(path + folder_length - length, "/cltick/*"));
}

/* Header libraries are known by their namespaces, wherever they were copied to. */
static bool is_library_function(const char *name)
{
    return strncmp(name, "_Z", 2) == 0 &&
           MATCHES(name + 2 + strspn(name + 2, "ZNKL"), "St*", "9__gnu_cxx*", "2cl[0-9A-Z]*",
                   "2cv[0-9A-Z]*", "2af[0-9A-Z]*", "3vex[0-9A-Z]*", "4sycl*", "5boost*",
                   "7clblast*", "8viennacl*");
}

/* Stands for the interpreter's C code where it frees what is left, which no line asked for. */
static const struct frame python_exit = {.function = "Python's exit", .file = ""};

UT_array stack_frames(const struct stack *stack)
{
    UT_array frames = ARRAY_OF(struct frame);
    /* From 3.13 on, the function that ends Python has no symbol. But it evaluates no code. */
    bool may_be_exit = true;
    ARRAY_FOR_EACH (struct address *, address, &stack->native) {
        const struct module *module = (*address)->module;
        if (!is_interpreter(module)) {
            if (!module_is_plumbing(module))
                utarray_concat(&frames, &(*address)->frames);
        } else if (utarray_len(&stack->python)) {
            break;
        } else if (may_be_exit && utarray_len(&(*address)->frames)) {
            const char *name = ((struct frame *)utarray_back(&(*address)->frames))->function;
            bool is_exit = MATCHES(name, "Py_FinalizeEx*", "Py_RunMain*");
            if (is_exit)
                utarray_push_back(&frames, &python_exit);
            may_be_exit = !is_exit && !MATCHES(name, "*PyEval_*");
        }
    }
    /* The interpreter's own frames have no line. */
    ARRAY_FOR_EACH (struct frame, frame, &stack->python)
        if (frame->line)
            utarray_push_back(&frames, frame);
    return frames;
}

char *frame_text(const struct frame *frame)
{
    char *name = name_shortened(frame->function);
    char *text = NULL;
    if (frame->function == python_exit.function)
        text = text_format("%s", frame->function);
    else if (*frame->file || !frame->address)
        text = text_format("%s:%" PRIu64 " (%s)", basename(frame->file), frame->line, name);
    else
        text = text_format("%s%s%s+0x%" PRIx64 "%s", name, *name ? " (" : "",
                           basename(frame->address->module->key.path), frame->address->key,
                           *name ? ")" : "");
    free(name);
    return text;
}

/* Better ones first. */
enum rank { USERS_LINE, USERS_FUNCTION, PYTHON_LIBRARY, NATIVE_LIBRARY, BINDING };

static enum rank rank_of(const struct frame *frame, const struct frame *outermost)
{
    const char *file = frame->file;
    if (frame->address) {
        if (is_installed(file) || is_installed(frame->address->module->key.path) ||
            is_library_function(frame->function) || strcmp(frame->function, "_start") == 0)
            return NATIVE_LIBRARY;
        return *file ? USERS_LINE : USERS_FUNCTION;
    }
    /* Code that was typed in or generated has a name in angle brackets. */
    if (*file == '<')
        return MATCHES(file, "<stdin>*", "<ipython*", "<python-input*")              ? USERS_LINE
               : strcmp(file, "<string>") == 0 && strcmp(outermost->file, file) == 0 ? USERS_LINE
                                                                                     : BINDING;
    size_t folder_length = (size_t)(basename(file) - file);
    bool is_beside_script = strncmp(file, outermost->file, folder_length) == 0 &&
                            basename(outermost->file) == outermost->file + folder_length;
    if (!is_installed(file) && (is_beside_script || !is_known_package(file)))
        return USERS_LINE;
    return strstr(file, "/pyopencl/") ? BINDING : PYTHON_LIBRARY;
}

/* The innermost of the best rank, which is no worse than `worst`. */
static const struct frame *best_frame(const struct frame *first, const struct frame *end,
                                      bool needs_name, enum rank worst)
{
    const struct frame *best = NULL;
    for (ptrdiff_t i = end - first; i-- > 0;) {
        const struct frame *frame = first + i;
        bool has_name = *frame->function && strcmp(frame->function, "_start") != 0;
        if ((has_name || !needs_name) && rank_of(frame, end - 1) <= worst) {
            worst = rank_of(frame, end - 1);
            best = frame;
        }
    }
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
    const struct frame *own = first ? best_frame(first, end, false, BINDING) : NULL;
    if (own) {
        const struct frame *caller =
            best_frame(own + 1, end, true, MAX_OF(rank_of(own, end - 1), USERS_FUNCTION));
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
