# shellcheck shell=bash
# What the command and hardware tests are written with. They run from the top of the tree.

BUILD=$(readlink -f "${BUILD:-build}")
TOPDOWN=$(readlink -f "${TOPDOWN:-$BUILD/topdown}")
PROGRAMS=$BUILD/tests/programs
scratch=$(mktemp -d)
chmod 1777 "$scratch"
export PROGRAMS XDG_CACHE_HOME=$scratch/cache
failures=0

finish() {
    local status=$?

    rm -rf "$scratch"
    exit $((status || failures))
}
trap finish EXIT

failed() {
    echo "FAIL $*"
    failures=$((failures + 1))
}

# Usage: check NAME COMMAND...
check() {
    if "${@:2}" >"$scratch/check" 2>&1; then
        echo "ok   $1"
    else
        failed "$1: $(head -c 3000 "$scratch/check")"
    fi
}

# Runs a command, and leaves its streams in $scratch/out and $scratch/err.
# Usage: expect NAME STATUS PATTERN_IN_STDERR COMMAND...
expect() {
    local status=0

    "${@:4}" >"$scratch/out" 2>"$scratch/err" || status=$?
    if [[ $status == "$2" ]] && { [[ -z $3 ]] || grep -qE -- "$3" "$scratch/err"; }; then
        echo "ok   $1"
    else
        failed "$1: status $status, $(head -c 3000 "$scratch/err")"
    fi
}

# Checks a saved run with jq, and the definitions in tests/harness.jq.
# Usage: holds NAME FILE CONDITION
holds() {
    if jq -e -L tests "include \"harness\"; $3" "$2" >/dev/null; then
        echo "ok   $1"
    else
        failed "$1: $(jq -c 'del(.counts, .runs, .machine)' "$2" | head -c 3000)"
    fi
}

# An ordinary user, as far as the tests can make one.
as_user() {
    if ((EUID == 0)); then
        setpriv --reuid 65534 --regid 65534 --clear-groups "$@"
    else
        "$@"
    fi
}
