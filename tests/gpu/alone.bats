#!/usr/bin/env bats
# Tests that take all the GPU's memory, so that nothing may run beside them.
# shellcheck source=tests/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"

@test "the policy works with no memory to spare" {
    "$bin/tests/policy" starved
}
