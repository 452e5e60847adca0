#!/usr/bin/env bash
# release.sh CARD [STEP...]: measures this commit on an idle GPU, into results/reference. The steps are
# tests, suite, library and counters. By default an H100 gets all, and another card all but the counters.
set -euo pipefail
cd "$(dirname "$0")/.."
card=${1:?name the card, as in: scripts/release.sh h100}
steps=("${@:2}")
if [ ${#steps[@]} = 0 ]; then
    steps=(tests suite library)
    [ "$card" != h100 ] || steps+=(counters)
fi
if ! git diff --quiet HEAD -- . ':!results'; then
    echo "release: commit your changes first, as each result names its commit" >&2
    exit 2
fi

# A step that fails leaves its reference files as they were.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
keep() { install -D -m 644 "$scratch/$1" "results/reference/$2"; }

for step in "${steps[@]}"; do
    case $step in
    tests) make test-gpu ;;
    suite)
        make bench ARGS="-o $scratch/suite.csv"
        keep suite.csv "$card.csv"
        ;;
    library)
        make bench-library ARGS="-o $scratch/library.csv"
        keep library.csv "library/$card.csv"
        ;;
    counters)
        make counters ARGS="$scratch/counters.csv"
        scripts/profile.sh >"$scratch/profile.csv"
        keep counters.csv "counters/$card.csv"
        keep profile.csv "counters/$card-profile.csv"
        ;;
    *)
        echo "release: there is no step '$step'" >&2
        exit 2
        ;;
    esac
done
