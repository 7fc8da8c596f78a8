target_sources(cltick PRIVATE call.c callback.c context.c group.c launch.c lock.c query.c queue.c
                              range.c record.c resolve.c sighting.c tables.c timers.c timestamps.c
                              timestamps_read.c user_events.c)
