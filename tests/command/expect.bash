# What the tests of report and compare share. They run in a scratch folder, with $data at hand.
set -uo pipefail

TOPDOWN=$(realpath "${TOPDOWN:-build/topdown}")
data=$PWD/tests/data
scratch=$(mktemp -d)
failures=0
trap 'rm -rf "$scratch"; ((failures == 0)) || exit 1' EXIT
cd "$scratch" || exit 1

complain() {
	echo "FAIL: $*" >&2
	failures=$((failures + 1))
}

# expect STATUS TEXT ARG...: topdown ARG... exits so, and prints TEXT. Its output stays in ./said.
expect() {
	"$TOPDOWN" "${@:3}" >said 2>&1
	local status=$?
	if ((status != $1)) || ! grep -qF -- "$2" said; then
		complain "topdown ${*:3}: wanted status $1 and '$2', got $status and: $(head -c 2000 said)"
	fi
}

has() { grep -qF -- "$2" "$1" || complain "$1 lacks '$2'"; }
lacks() { ! grep -qF -- "$2" "$1" || complain "$1 has '$2'"; }
holds() { jq -e "$2" "$1" >/dev/null || complain "$1 fails $2"; }

# make_run FILE NAME=VALUE...: see tests/data/make-run.awk.
make_run() {
	local settings=("${@:2}")
	awk "${settings[@]/#/-v}" -f "$data/make-run.awk" >"$1"
}
