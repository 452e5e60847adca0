#!/usr/bin/env bash
# Prints commit.h. In a tarball, git archive has filled in the commit below.
# shellcheck disable=SC2016 # for git, not the shell
commit='$Format:%h$'
if [ -e .git ]; then
    commit=$(git describe --always --dirty --exclude '*' 2>/dev/null)
fi
[[ $commit =~ ^[0-9a-f]+(-dirty)?$ ]] || commit=${COMMIT:-}
printf '#define COALESCE_COMMIT "%s"\n' "$commit"
