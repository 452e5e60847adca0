#!/usr/bin/env bash
# How many compilers to run at once: one a core, as long as each gets a GiB of memory.
awk -v cores="$(nproc)" '/^MemAvailable/ { gib = int($2 / 2 ^ 20) }
    END { print (gib < 1 ? 1 : gib < cores ? gib : cores) }' /proc/meminfo
