target_sources(cltick PRIVATE clock.c correlation.c coverage.c device.c known_drivers.c probe.c repair.c
                              survey.c times.c)
