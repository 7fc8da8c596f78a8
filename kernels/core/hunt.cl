/* A search in global memory, which waits for its loads and little else. So each step tries three
 * places at once: the middle one, and the two between which the answer would lie if the values
 * changed evenly. Fairly even values take about five steps, and none take more than bisection. */

#ifndef CORE_HUNT_CL
#define CORE_HUNT_CL

#define HUNT_TRIES 3
#define FOR_TRIES(t) FOR_UNROLLED (uint t = 0; t < HUNT_TRIES; t++)

/* The answer is the first place whose value does not fall short. It lies from `low` through `high`.
 * The gaps say how far off the values are just before `low` and at `high`; 0 if that is unknown. */
typedef struct {
    ulong low, high;
    float low_gap, high_gap;
} hunt_t;

#define hunt_is_open(hunt) ((hunt).low < (hunt).high)

INLINE void hunt_aim(hunt_t hunt, ulong *tries)
{
    ulong last = hunt.high - hunt.low - 1, below = 0, above = last;
    if (hunt.low_gap > 0 && hunt.high_gap > 0) {
        float share = hunt.low_gap / (hunt.low_gap + hunt.high_gap);
        above = min((ulong)((float)(last + 2) * share), last);
        below = above - (above != 0);
    }
    tries[0] = hunt.low + last / 2;
    tries[1] = hunt.low + below;
    tries[2] = hunt.low + above;
}

/* Values that are out of order give some place within the first bounds. */
INLINE void hunt_learn(hunt_t *hunt, ulong place, bool falls_short, ulong gap)
{
    bool is_news = (place >= hunt->low) & (place < hunt->high);
    bool raises = is_news & falls_short, lowers = is_news & !falls_short;
    hunt->low = raises ? place + 1 : hunt->low;
    hunt->low_gap = raises ? (float)gap + 0.5f : hunt->low_gap;
    hunt->high = lowers ? place : hunt->high;
    hunt->high_gap = lowers ? (float)gap + 0.5f : hunt->high_gap;
}

/* Closes the hunt. `value` and `goal` are expressions of `place`, and the value falls short if it
 * stands in the relation SHORT, < or <=, to the goal. */
#define HUNT(hunt, place, value, SHORT, goal)                                                      \
    while (hunt_is_open(hunt)) {                                                                   \
        ulong tries[HUNT_TRIES], values[HUNT_TRIES], goals[HUNT_TRIES];                            \
        hunt_aim(hunt, tries);                                                                     \
        FOR_TRIES (t) {                                                                            \
            ulong place = tries[t];                                                                \
            values[t] = value;                                                                     \
            goals[t] = goal;                                                                       \
        }                                                                                          \
        FOR_TRIES (t)                                                                              \
            hunt_learn(&hunt, tries[t], values[t] SHORT goals[t], abs_diff(values[t], goals[t]));  \
    }

#endif
