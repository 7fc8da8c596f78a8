/* The parts of a page that list the host's calls. */
#include "cli/report/page.h"

enum { LIST_SHOWN = 10, SITES_SHOWN = 15 };

void print_sites(const struct page *page)
{
    const UT_array *sites = &page->analysis->sites;
    unsigned count = MIN_OF(utarray_len(sites), page_limit(page, SITES_SHOWN));
    struct table table = {.alignment = page->is_html ? "emrrl" : "emrr"};
    table_titles(&table, page->is_html ? "Call site|Call|Count|Wall time|Called from"
                                       : "Call site|Call|Count|Wall time");
    for (unsigned i = 0; i < count; i++) {
        const struct usage *site = ARRAY_ITEMS(struct usage, sites) + i;
        table_cell(&table, "%s", place_label(site->place));
        table_cell(&table, "%s", usage_name(site));
        cell_count(&table, site->count);
        cell_duration(&table, false, site->wall_ns);
        const char *caller = site->place->key.caller_text;
        if (page->is_html) {
            table_cell(&table, "%s", caller);
        } else if (*caller) {
            table_cell(&table, "  from %s", caller);
            table_titles(&table, "||");
        }
    }
    page_table(page, "Call sites", &table, utarray_len(sites) - count);
}

void print_builds(const struct page *page)
{
    struct table table = {.alignment = "erre"};
    table_titles(&table, "Build of|Count|Total|At");
    unsigned limit = page_limit(page, LIST_SHOWN);
    unsigned count = 0;
    TABLE_FOR_EACH (const struct build, build, page->analysis->builds.table) {
        if (!build->count || !report_lists_name(page->report, build->kernels) || ++count > limit)
            continue;
        char *first = text_format("%.*s", (int)strcspn(build->kernels, ";"), build->kernels);
        char *name = name_shortened(first);
        unsigned others = 0;
        for (const char *at = build->kernels; (at = strchr(at, ';')); at++)
            others++;
        if (others)
            table_cell(&table, "%s and %u more", name, others);
        else
            table_cell(&table, "%s", *name ? name : build->key.status ? "(failed)" : "(no names)");
        cell_count(&table, build->count);
        cell_duration(&table, false, (double)build->total_ns);
        table_cell(&table, "%s", place_label(build->place));
        free(first);
        free(name);
    }
    page_table(page, "Builds", &table, count - MIN_OF(count, limit));
}

void print_host(const struct page *page)
{
    const UT_array *functions = &page->summary->functions;
    unsigned count = MIN_OF(utarray_len(functions), page_limit(page, LIST_SHOWN));
    struct table table = {.alignment = "mrrr"};
    table_titles(&table, "Host call|Count|Total|Longest");
    for (unsigned i = 0; i < count; i++) {
        const struct function *function = ARRAY_ITEMS(struct function *, functions)[i];
        table_cell(&table, "%s", function->name);
        cell_count(&table, function->count);
        cell_duration(&table, false, (double)function->total_ns);
        cell_duration(&table, false, (double)function->longest_ns);
    }
    page_table(page, "Host calls", &table, utarray_len(functions) - count);
}
