/* cltick for C++17: typed arrays, owning events, scoped ranges and exceptions, over cltick.h.
 * It includes no other binding, and takes the objects of CL/opencl.hpp and Boost.Compute.
 *
 * SPDX-License-Identifier: MIT */
#ifndef CLTICK_HPP
#define CLTICK_HPP

#if __cplusplus < 201703L
#error cltick.hpp needs C++17; cltick.h serves older standards
#endif

#include "cltick.h"

#include <initializer_list>
#include <iterator>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

namespace cltick
{

/* A refused call. what() names the field and the cause. */
class error : public std::runtime_error
{
  public:
    error(cl_int status, const char *message) : std::runtime_error(message), code_(status)
    {
    }
    cl_int code() const noexcept
    {
        return code_;
    }

  private:
    cl_int code_;
};

inline void check(cl_int status)
{
    if (status != CL_SUCCESS)
        throw error(status, cltickGetLastError());
}

namespace detail
{

template <template <class> class Probe, class T, class = void> inline constexpr bool has = false;
template <template <class> class Probe, class T>
inline constexpr bool has<Probe, T, std::void_t<Probe<T>>> = true;

template <class T> using buffer_t = decltype(std::declval<const T &>().get_buffer());
template <class T> using position_t = decltype(std::declval<const T &>().get_index());
template <class T> using data_t = decltype(std::data(std::declval<T &>()));
template <class T> using lanes_t = decltype(T::s);
template <class T> using element_t = typename T::value_type;
template <class T> using scalar_t = typename T::scalar_type;

/* The OpenCL handle of a binding's object, or the handle itself. */
template <class Handle, class T> Handle handle(const T &object)
{
    if constexpr (std::is_convertible_v<T, Handle>)
        return object;
    else
        return object.get();
}

/* The numbers of which T is made: T itself, or those of cl_float4, std::array, std::complex and
 * their like. Any other type is a record, and has void. */
template <class T> constexpr auto *component()
{
    if constexpr (std::is_arithmetic_v<T>)
        return static_cast<T *>(nullptr);
    else if constexpr (std::is_enum_v<T>)
        return component<std::underlying_type_t<T>>();
    else if constexpr (std::is_array_v<T>)
        return component<std::remove_extent_t<T>>();
    else if constexpr (std::is_union_v<T> && has<lanes_t, T>)
        return component<lanes_t<T>>();
    else if constexpr (has<scalar_t, T>)
        return component<scalar_t<T>>();
    else if constexpr (has<element_t, T>)
        return component<element_t<T>>();
    else
        return static_cast<void *>(nullptr);
}

template <class T> constexpr cltick_type number_type()
{
    static_assert(sizeof(T) <= 8, "OpenCL has no number of this size");
    constexpr cltick_type by_size[][3] = {{CLTICK_U8, CLTICK_I8, 0},
                                          {CLTICK_U16, CLTICK_I16, CLTICK_F16},
                                          {CLTICK_U32, CLTICK_I32, CLTICK_F32},
                                          {CLTICK_U64, CLTICK_I64, CLTICK_F64}};
    return by_size[sizeof(T) == 8 ? 3 : sizeof(T) / 2]
                  [std::is_floating_point_v<T> ? 2 : int{std::is_signed_v<T>}];
}

/* An array of T with no memory yet. A record is a row of bytes, which can only be moved. */
template <class T> cltick_array typed(size_t offset)
{
    using item = std::remove_cv_t<T>;
    static_assert(!std::is_pointer_v<item> && std::is_standard_layout_v<item> &&
                      std::is_trivially_destructible_v<item>,
                  "items must be plain data");
    using found = std::remove_pointer_t<decltype(component<item>())>;
    using number = std::conditional_t<std::is_void_v<found>, cl_uchar, found>;
    constexpr size_t number_size = sizeof(number);
    static_assert(sizeof(item) % number_size == 0, "an item must be whole numbers of one type");
    cltick_array array{};
    array.type = number_type<number>();
    array.width = sizeof(item) / number_size;
    array.offset = offset;
    return array;
}

} // namespace detail

/* ---- Arrays and operands --------------------------------------------------------------------- */

/* A cl_mem, cl::Buffer or boost::compute::buffer of T, from item `offset` on. */
template <class T, class Buffer> cltick_array buffer(const Buffer &memory, size_t offset = 0)
{
    cltick_array array = detail::typed<T>(offset);
    array.buffer = detail::handle<cl_mem>(memory);
    return array;
}

/* A boost::compute::vector or its iterator; or host memory, as a pointer or any contiguous range.
 */
template <class Items> cltick_array array(Items &&items, size_t offset = 0)
{
    using plain = std::decay_t<Items>;
    if constexpr (detail::has<detail::buffer_t, plain>) {
        if constexpr (detail::has<detail::position_t, plain>)
            offset += items.get_index();
        return buffer<typename plain::value_type>(items.get_buffer(), offset);
    } else if constexpr (std::is_pointer_v<plain>) {
        static_assert(!std::is_same_v<plain, cl_mem>, "a buffer has no type: use buffer<T>");
        cltick_array described = detail::typed<std::remove_pointer_t<plain>>(offset);
        described.host = items;
        return described;
    } else {
        static_assert(detail::has<detail::data_t, plain>, "a buffer has no type: use buffer<T>");
        return array(std::data(items), offset);
    }
}

/* One field of an array of records: field(array(particles), &particle::mass). */
template <class Record, class T> cltick_array field(cltick_array records, T Record::*member)
{
    const Record sample{};
    const cltick_array of_field = detail::typed<T>(0);
    records.type = of_field.type;
    records.width = of_field.width;
    records.stride = records.stride ? records.stride : sizeof(Record);
    records.field_offset += static_cast<size_t>(reinterpret_cast<const char *>(&(sample.*member)) -
                                                reinterpret_cast<const char *>(&sample));
    return records;
}

/* A number that a snippet reads by name. It is not copied, so it cannot be a temporary. */
template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
cltick_operand operand(const char *name, T &value)
{
    cltick_operand made{};
    made.name = name;
    made.type = detail::number_type<T>();
    made.value = &value;
    return made;
}

inline cltick_operand operand(const char *name, const cltick_array &items, cltick_limit limit = {})
{
    cltick_operand made{};
    made.name = name;
    made.array = items;
    made.array_limit = limit;
    return made;
}

/* ---- Events and ranges ----------------------------------------------------------------------- */

/* Owns one reference to a cl_event. */
class event
{
  public:
    event() = default;
    explicit event(cl_event owned) noexcept : handle_(owned)
    {
    }
    event(const event &other) noexcept : handle_(other.handle_)
    {
        if (handle_)
            clRetainEvent(handle_);
    }
    event(event &&other) noexcept : handle_(other.release())
    {
    }
    event &operator=(event other) noexcept
    {
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~event()
    {
        if (handle_)
            clReleaseEvent(handle_);
    }

    cl_event get() const noexcept
    {
        return handle_;
    }
    /* Gives the reference away: cl::Event(done.release()). */
    cl_event release() noexcept
    {
        return std::exchange(handle_, nullptr);
    }

    void wait() const
    {
        if (cl_int status = clWaitForEvents(1, &handle_))
            throw error(status, "the event is empty, or its command failed");
    }

    /* These two wait for the event. The spans' labels live as long as it does. */
    cltick_event_times times() const
    {
        wait();
        cltick_event_times found{};
        check(cltickGetEventTimes(handle_, &found));
        return found;
    }
    std::vector<cltick_span> spans() const
    {
        wait();
        size_t count = 0;
        check(cltickGetEventSpans(handle_, 0, nullptr, &count));
        std::vector<cltick_span> found(count);
        check(cltickGetEventSpans(handle_, count, found.data(), nullptr));
        return found;
    }

  private:
    cl_event handle_ = nullptr;
};

/* Any binding's events, in braces or in a container, for the length of one call. */
class wait_list
{
    struct any_event {
        template <class Event> any_event(const Event &one) : handle(detail::handle<cl_event>(one))
        {
        }
        cl_event handle;
    };

  public:
    wait_list() = default;
    wait_list(std::initializer_list<any_event> events)
    {
        add(events);
    }
    template <class Events, class = decltype(std::begin(std::declval<const Events &>()))>
    wait_list(const Events &events)
    {
        add(events);
    }

    cl_uint size() const
    {
        return static_cast<cl_uint>(handles_.size());
    }
    const cl_event *data() const
    {
        return handles_.empty() ? nullptr : handles_.data();
    }

  private:
    template <class Events> void add(const Events &events)
    {
        for (const any_event one : events)
            handles_.push_back(one.handle);
    }
    std::vector<cl_event> handles_;
};

/* A named range on a queue, which must outlive it. It closes at end() or with its scope. */
class range
{
  public:
    template <class Queue>
    range(const Queue &queue, const char *name) : queue_(detail::handle<cl_command_queue>(queue))
    {
        check(cltickBeginRange(queue_, name));
    }
    range(const range &) = delete;
    range &operator=(const range &) = delete;
    ~range()
    {
        if (queue_)
            cltickEndRange(queue_, nullptr);
    }

    event end()
    {
        if (!queue_)
            throw error(CL_INVALID_OPERATION, "the range has ended already");
        cl_event covering = nullptr;
        check(cltickEndRange(std::exchange(queue_, nullptr), &covering));
        return event(covering);
    }

  private:
    cl_command_queue queue_;
};

/* ---- Primitives ------------------------------------------------------------------------------
 *
 * cltick::Scan and its kin are the descriptors of cltick.h, zeroed, with three functions each:
 *
 *   enqueue(queue, wait list)  cltickEnqueueX; gives its event.
 *   reserve(queue)             cltickReserveX; gives the scratch bytes.
 *   run(queue), run()          cltickX.
 */
namespace detail
{

template <class Desc, auto Enqueue, auto Reserve, auto Run> struct call : Desc {
    call() noexcept : Desc{}
    {
    }
    call(const Desc &desc) noexcept : Desc(desc)
    {
    }

    template <class Queue> event enqueue(const Queue &queue, const wait_list &after = {}) const
    {
        cl_event done = nullptr;
        check(Enqueue(handle<cl_command_queue>(queue), this, after.size(), after.data(), &done));
        return event(done);
    }
    template <class Queue> size_t reserve(const Queue &queue) const
    {
        size_t bytes = 0;
        check(Reserve(handle<cl_command_queue>(queue), this, &bytes));
        return bytes;
    }
    template <class Queue = cl_command_queue> void run(const Queue &queue = nullptr) const
    {
        check(Run(handle<cl_command_queue>(queue), this));
    }
};

} // namespace detail

#define CLTICK_DECLARE_CALL(Name, desc_type)                                                       \
    using Name = detail::call<desc_type, cltickEnqueue##Name, cltickReserve##Name, cltick##Name>;
CLTICK_FOR_EACH_PRIMITIVE(CLTICK_DECLARE_CALL)
#undef CLTICK_DECLARE_CALL

} // namespace cltick

#endif
