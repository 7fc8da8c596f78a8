#include "cli/analysis/symbols.h"

#include "runtime/trace/writer.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

bool module_is_plumbing(const struct module *module)
{
    static const char *const names[] = {"libcltick.so*", "libOpenCL[.-]*", "libc.so*", "ld-linux*"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (fnmatch(names[i], basename(module->key.path), 0) == 0)
            return true;
    return false;
}

static void add_frame(struct profile *profile, struct address *address, const char *function,
                      const char *folder, const char *file, uint64_t line)
{
    bool is_relative = folder && file && *file != '/';
    *(struct frame *)array_extend(&address->frames) =
        (struct frame){profile_format(profile, "%s", function ? function : ""),
                       profile_format(profile, "%s%s%s", is_relative ? folder : "",
                                      is_relative ? "/" : "", file ? file : ""),
                       line, address};
}

static const char *text_attribute(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
}

static const char *function_name(Dwarf_Die *entry)
{
    const char *mangled = text_attribute(entry, DW_AT_linkage_name);
    return mangled ? mangled : text_attribute(entry, DW_AT_name);
}

static Dwarf_Word number_attribute(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    return dwarf_formudata(dwarf_attr(entry, name, &attribute), &number) == 0 ? number : 0;
}

/* Clang leaves out the index of addresses that libdw looks in, so the units are searched too. */
static bool find_unit(Dwarf *dwarf, Dwarf_Addr at, Dwarf_Die *unit)
{
    if (dwarf_addrdie(dwarf, at, unit))
        return true;
    for (Dwarf_CU *next = NULL; dwarf_get_units(dwarf, next, &next, NULL, NULL, unit, NULL) == 0;)
        if (dwarf_haspc(unit, at) == 1)
            return true;
    return false;
}

/* The code of one function. libdw's own search for it goes through the whole unit for each address,
 * which takes seconds in C++. */
struct function_range {
    Dwarf_Addr start;
    Dwarf_Addr end;
    Dwarf_Die entry;
};

struct unit_index {
    Dwarf_Off key;
    UT_array ranges;
    UT_hash_handle hh;
};

static int index_function(Dwarf_Die *entry, void *ranges)
{
    struct function_range range = {.entry = *entry};
    Dwarf_Addr base = 0;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(entry, at, &base, &range.start, &range.end)) > 0;)
        utarray_push_back((UT_array *)ranges, &range);
    return DWARF_CB_OK;
}

static Dwarf_Die *find_function(struct unit_index **indices, Dwarf_Die *unit, Dwarf_Addr at)
{
    const struct unit_index wanted = {.key = dwarf_dieoffset(unit),
                                      .ranges = ARRAY_OF(struct function_range)};
    struct unit_index *index = NULL;
    TABLE_FIND_OR_ADD(*indices, wanted, index);
    if (utarray_len(&index->ranges) == 0)
        (void)dwarf_getfuncs(unit, index_function, &index->ranges, 0);
    /* Functions that the linker dropped start at 0. */
    ARRAY_FOR_EACH (struct function_range, range, &index->ranges)
        if (range->start && at >= range->start && at < range->end)
            return &range->entry;
    return NULL;
}

/* An array of Dwarf_Die: the inlined calls around the address, outermost first. */
static UT_array inlined_calls(Dwarf_Die *function, Dwarf_Addr at)
{
    UT_array calls = ARRAY_OF(Dwarf_Die);
    Dwarf_Die scope;
    for (int last = function ? dwarf_child(function, &scope) : 1; !last;) {
        bool holds = dwarf_haspc(&scope, at) == 1;
        if (holds && dwarf_tag(&scope) == DW_TAG_inlined_subroutine)
            utarray_push_back(&calls, &scope);
        last = holds ? dwarf_child(&scope, &scope) : dwarf_siblingof(&scope, &scope);
    }
    return calls;
}

/* Adds a frame for each inlined call, and one for the function that holds them. */
static void add_source_frames(struct profile *profile, struct address *address, Dwarf_Die *unit,
                              Dwarf_Die *function, Dwarf_Addr at, const char *symbol)
{
    Dwarf_Line *source = dwarf_getsrc_die(unit, at);
    int first_line = 0;
    if (!source || dwarf_lineno(source, &first_line) != 0)
        return;
    const char *folder = text_attribute(unit, DW_AT_comp_dir);
    const char *file = dwarf_linesrc(source, NULL, NULL);
    uint64_t line = (unsigned)first_line;
    Dwarf_Files *files = NULL;
    (void)dwarf_getsrcfiles(unit, &files, NULL);
    UT_array calls = inlined_calls(function, at);
    for (unsigned i = utarray_len(&calls); i-- > 0;) {
        Dwarf_Die *call = ARRAY_ITEMS(Dwarf_Die, &calls) + i;
        add_frame(profile, address, function_name(call), folder, file, line);
        file = files ? dwarf_filesrc(files, number_attribute(call, DW_AT_call_file), NULL, NULL)
                     : NULL;
        line = number_attribute(call, DW_AT_call_line);
    }
    /* The symbol may be that of a copy which the compiler made, such as solve.constprop.0. */
    bool is_mangled = symbol && strncmp(symbol, "_Z", 2) == 0;
    add_frame(profile, address, function && !is_mangled ? function_name(function) : symbol, folder,
              file, line);
    array_free(&calls);
}

static void look_up(struct profile *profile, struct address *address, Dwfl_Module *file,
                    struct unit_index **indices)
{
    GElf_Off offset = 0;
    GElf_Sym found;
    const char *symbol =
        file ? dwfl_module_addrinfo(file, address->key, &offset, &found, NULL, NULL, NULL) : NULL;
    if (symbol && offset >= found.st_size)
        symbol = NULL;
    Dwarf_Addr bias = 0;
    Dwarf *dwarf = file ? dwfl_module_getdwarf(file, &bias) : NULL;
    Dwarf_Die unit;
    if (dwarf && find_unit(dwarf, address->key - bias, &unit))
        add_source_frames(profile, address, &unit,
                          find_function(indices, &unit, address->key - bias), address->key - bias,
                          symbol);
    if (utarray_len(&address->frames) == 0)
        add_frame(profile, address, symbol, NULL, NULL, 0);
}

/* NULL if the file is gone, or is no longer the one that ran. */
static Dwfl_Module *open_module(Dwfl *session, const struct module *module)
{
    const char *path = module->key.path;
    struct stat status;
    int descriptor =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return NULL;
    Dwfl_Module *file = dwfl_report_elf(session, path, path, descriptor, 0, true);
    (void)dwfl_report_end(session, NULL, NULL);
    if (!file) {
        (void)close(descriptor);
        return NULL;
    }
    const unsigned char *id = NULL;
    GElf_Addr unused = 0;
    int size = dwfl_module_build_id(file, &id, &unused);
    return strcmp(trace_build_id(id, (size_t)MAX_OF(size, 0)).text, module->key.build_id) == 0
               ? file
               : NULL;
}

void symbols_look_up(struct profile *profile)
{
    static const Dwfl_Callbacks callbacks = {.find_elf = dwfl_build_id_find_elf,
                                             .find_debuginfo = dwfl_standard_find_debuginfo,
                                             .section_address = dwfl_offline_section_address};
    /* libdw would otherwise ask servers for debug information. */
    (void)unsetenv("DEBUGINFOD_URLS");
    TABLE_FOR_EACH (struct module, module, profile->modules) {
        Dwfl *session = NULL;
        Dwfl_Module *file = NULL;
        struct unit_index *indices = NULL;
        TABLE_FOR_EACH (struct address, address, module->addresses) {
            if (utarray_len(&address->frames))
                continue;
            if (!session && !module_is_plumbing(module) && (session = dwfl_begin(&callbacks)))
                file = open_module(session, module);
            look_up(profile, address, file, &indices);
        }
        TABLE_FREE(indices, array_free(&element->ranges));
        dwfl_end(session);
    }
}

static void store_symbol(struct trace_writer *writer, const struct address *address)
{
    const struct module *module = address->module;
    size_t size = strlen(module->key.path) + strlen(module->key.build_id);
    ARRAY_FOR_EACH (struct frame, frame, &address->frames)
        size += strlen(frame->file) + strlen(frame->function);
    uint8_t *at = trace_writer_begin(writer, 4 + 3 * utarray_len(&address->frames), size);
    if (!at)
        return;
    at = trace_put_text(trace_put_text(at, module->key.path), module->key.build_id);
    at = trace_put(trace_put(at, address->key), utarray_len(&address->frames));
    ARRAY_FOR_EACH (struct frame, frame, &address->frames)
        at = trace_put(trace_put_text(trace_put_text(at, frame->file), frame->function),
                       frame->line);
    trace_writer_commit(writer, TRACE_SYMBOL, at);
}

void symbols_store(const struct profile *profile, const char *path)
{
    struct trace_writer writer;
    trace_writer_init(&writer, path, false);
    TABLE_FOR_EACH (struct module, module, profile->modules) {
        if (module_is_plumbing(module))
            continue;
        TABLE_FOR_EACH (struct address, address, module->addresses)
            store_symbol(&writer, address);
    }
    trace_writer_finish(&writer);
}
