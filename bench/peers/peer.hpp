// What the C++ peers share: a job's work as a function object, and its arrays' types as C++ types.
#ifndef CLTICK_BENCH_PEERS_PEER_HPP
#define CLTICK_BENCH_PEERS_PEER_HPP

extern "C" {
#include "bench/contender.h"
}

#include <cstring>
#include <exception>
#include <functional>
#include <string>
#include <type_traits>

template <typename T> constexpr cltick_type type_code()
{
    constexpr cltick_type size_rank = (sizeof(T) > 1) + (sizeof(T) > 2) + (sizeof(T) > 4);
    return std::is_floating_point_v<T> ? CLTICK_F16 + size_rank - 1
                                       : CLTICK_U8 + 2 * size_rank + std::is_signed_v<T>;
}

// Gives make(T{}) for the one of Types that `type` names, or an empty result.
template <typename... Types, typename Make> auto with_type(cltick_type type, Make make)
{
    std::common_type_t<decltype(make(Types{}))...> result{};
    ((type == type_code<Types>() ? void(result = make(Types{})) : void()), ...);
    return result;
}

template <typename Make> auto with_any_type(cltick_type type, Make make)
{
    return with_type<uint8_t, int8_t, uint16_t, int16_t, uint32_t, int32_t, uint64_t, int64_t,
                     float, double>(type, make);
}

// Fewer types, where all of them would take minutes to compile.
template <typename Make> auto with_common_type(cltick_type type, Make make)
{
    return with_type<uint32_t, uint64_t, float>(type, make);
}

template <typename T> T limit_of(const job &job)
{
    T limit;
    std::memcpy(&limit, &job.limit, sizeof limit);
    return limit;
}

// The peers' drivers take packed scalars only.
inline bool is_packed(const workload &w)
{
    return w.width == 1 && w.stride == 1 && w.value_width == 1;
}

inline bool is_plain(const workload &w)
{
    return is_packed(w) && w.type == w.output_type;
}

inline bool is_sum(const workload &w)
{
    return w.op == OP_SUM || w.op == OP_CUSTOM;
}

template <typename T> T *on_host(const job &job, role which)
{
    return static_cast<T *>(job.arrays[which].host) + job.arrays[which].view.first;
}

template <typename Body> const char *failure_of(Body body)
{
    static std::string message;
    try {
        body();
        return nullptr;
    } catch (const std::exception &error) {
        message = error.what();
        return message.c_str();
    }
}

using Work = std::function<void()>;

// A contender whose `plan` gives a job's work, or an empty one where it has no counterpart.
template <Work (*plan)(job &), bool takes_less = false>
constexpr contender make_peer(const char *name, contender_kind kind)
{
    return {name,
            kind,
            [](job *job) -> void * {
                if (job->workload.row_length || job->workload.top_k ||
                    (job->workload.by_less && !takes_less))
                    return nullptr;
                Work work = plan(*job);
                return work ? new Work(std::move(work)) : nullptr;
            },
            [](void *work, double *) { return failure_of(std::ref(*static_cast<Work *>(work))); },
            [](void *work) { delete static_cast<Work *>(work); },
            nullptr,
            nullptr};
}

#endif
