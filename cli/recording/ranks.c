#include "cli/recording/ranks.h"

#include <dirent.h>

#define ENDING ".cltick"

static int stem_length(const char *path)
{
    size_t length = strlen(path);
    bool has_ending =
        length >= strlen(ENDING) && strcmp(path + length - strlen(ENDING), ENDING) == 0;
    return (int)(has_ending ? length - strlen(ENDING) : length);
}

char *rank_file_name(const char *path, long rank)
{
    return text_format("%.*s.rank%ld%s", stem_length(path), path, rank, path + stem_length(path));
}

static int compare_ranks(const void *a, const void *b)
{
    return ORDER_OF(*(const long *)a, *(const long *)b);
}

UT_array ranks_recorded(const char *path)
{
    UT_array ranks = ARRAY_OF(long);
    const char *name = basename(path);
    size_t digits_at = (size_t)stem_length(name) + strlen(".rank");
    char *folder = text_format("%.*s.", (int)(name - path), path);
    DIR *listing = opendir(folder);
    for (struct dirent *entry = NULL; listing && (entry = readdir(listing));) {
        long rank =
            strlen(entry->d_name) > digits_at ? strtol(entry->d_name + digits_at, NULL, 10) : -1;
        char *expected = rank_file_name(name, rank);
        if (rank >= 0 && strcmp(expected, entry->d_name) == 0)
            utarray_push_back(&ranks, &rank);
        free(expected);
    }
    if (listing)
        (void)closedir(listing);
    free(folder);
    array_sort(&ranks, compare_ranks);
    return ranks;
}
