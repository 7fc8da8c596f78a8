/* The known answers of the sorts and top-k; see known_answers.c. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_CHECK_SORT_ANSWERS_H
#define CLTICK_RUNTIME_PRIMITIVES_CHECK_SORT_ANSWERS_H

#include "runtime/primitives/check/trial.h"

enum verdict describe_Sort(struct trial *trial);
enum verdict describe_SortRows(struct trial *trial);
enum verdict describe_SortBy(struct trial *trial);
enum verdict describe_TopK(struct trial *trial);
enum verdict describe_TopKRows(struct trial *trial);

#endif
