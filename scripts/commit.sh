#!/usr/bin/env bash
# Prints commit.h. In a tarball, git archive has filled in the commit below.
# shellcheck disable=SC2016 # for git, not the shell
commit='$Format:%h$'
if [ -e .git ] && commit=$(git describe --always --exclude '*' 2>/dev/null); then
    # Each step of a release rewrites reference results, which leaves the code as it was.
    git diff --quiet HEAD -- . ':!results' || commit+=-dirty
fi
[[ $commit =~ ^[0-9a-f]+(-dirty)?$ ]] || commit=${COMMIT:-}
printf '#define COALESCE_COMMIT "%s"\n' "$commit"
