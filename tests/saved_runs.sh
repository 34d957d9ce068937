# shellcheck shell=bash
# What the tests of report and compare add to the harness. They run in $scratch.
. tests/harness.sh

ln -s "$PWD/tests" "$scratch/tests"
data=$scratch/tests/data
cd "$scratch" || exit 1

has() { check "$1 has '$2'" grep -F -- "$2" "$1"; }
lacks() { check "$1 lacks ${2@Q}" test "$(grep -cF -- "$2" "$1")" = 0; }
fits() { holds "$1: ${2%%$'\n'*}" "$1" "$2"; }

# Leaves what topdown printed, to either stream, in ./said.
# Usage: answers STATUS TEXT ARG...
answers() {
    expect "topdown ${*:3}" "$1" '' "$TOPDOWN" "${@:3}"
    cat out err >said
    has said "$2"
}

# Usage: make_run FILE NAME=VALUE..., as tests/data/make-run.awk lists them.
make_run() {
    local settings=("${@:2}")

    awk "${settings[@]/#/-v}" -f "$data/make-run.awk" >"$1"
}
